#include "io/read/machine/diagram/formulas.h"

#include "base/limits.h"
#include "io/read/machine/set_by_test.h"
#include "io/read/machine/term.h"
#include "io/syntax/fsm_words.h"
#include "io/syntax/javascript_words.h"

typedef struct data_name {
  const char *text;
  location where;     /* of its first assignment, or of what keeps it from being followed */
  bool declared;      /* it has a first value */
  bool named_in_code; /* by a text that is not understood */
  bool lost;          /* something changes it in a way that is not understood */
  bool boolean, numeric, raised, lowered, told;
  size_t constants; /* 0, 1, or 2 for several different ones */
  int64_t constant;
  index_list assignments, dependents; /* to it; the names that are worked out from it */
  uint32_t counter;
} data_name;

/* A guard, or an assignment. `tree` is NULL if the text is no expression. */
typedef struct pending_formula {
  const char *text;
  location where;
  expression *tree;
  chart_guard *guard;
  chart_action *action;
} pending_formula;

struct formula_set {
  job *job;
  arena *scratch;
  statechart *chart;
  bool scripted;
  grammar syntax;
  map numbers;
  LIST(data_name) names;
  LIST(pending_formula) formulas;
  location unread_code; /* or NOWHERE */
  index_list counted;   /* for each counter, its name */
};

bool scan_dotted_name(scanner *text, slice *name) {
  scanner start = *text, next = *text;
  slice part;
  if (scan_number(&next, &part) || !scan_word(text, &part))
    return false;
  for (next = *text; scanner_take(&next) == '.' && next.rest.size && *next.rest.start != ' ' &&
                     scan_word(&next, &part);)
    *text = next;
  *name = scanner_between(&start, text);
  return true;
}

static cm_status find_name(formula_set *set, slice text, uint32_t *index) {
  *index = (uint32_t)set->names.count;
  TRY(map_intern(&set->numbers, text, index));
  if (*index < set->names.count)
    return CM_OK;
  data_name added = {text_copy(set->chart->arena, text), .counter = NO_INDEX};
  NEED(added.text);
  PUSH(set->scratch, set->names, added);
  return CM_OK;
}

/* ---- Parsing ------------------------------------------------------------------------------- */

/* Takes a word, a quoted text, all within a pair of brackets, or one character. */
static void take_piece(scanner *text) {
  slice word;
  if (scan_word(text, &word))
    return;
  size_t depth = 0;
  do {
    int32_t character = scanner_take(text);
    depth += character == '(' || character == '[';
    depth -= depth && (character == ')' || character == ']');
    if (character == '"' || character == '\'')
      while (text->rest.size && scanner_take(text) != character) {
      }
  } while (depth && text->rest.size);
}

/* An operand is whatever stands between two operators: a constant, a name, or else words, which
   are a name without an index. */
static cm_status read_operand(parser *in, const expression *left, expression *read) {
  (void)left;
  formula_set *set = in->reader;
  scanner start = *in->text;
  slice number, name;
  if (scan_end(in->text) || scan_peek(in->text) == ')')
    return CM_INVALID;
  if (!scan_number(in->text, &number)) {
    if (peek_infix(in))
      return CM_INVALID;
    take_piece(in->text);
  }
  while (!scan_end(in->text) && scan_peek(in->text) != ')' && !peek_infix(in))
    take_piece(in->text);
  scanner own = {.rest = scanner_between(&start, in->text)};
  *read = (expression){TERM_NAME, NO_INDEX, .text = syntax_copy(set->chart->arena, own.rest)};
  NEED(read->text);
  if (!datum_of(read->text).text)
    read->op = TERM_INTEGER;
  else if (scan_dotted_name(&own, &name) && scan_end(&own))
    TRY(find_name(set, name, &read->index));
  return CM_OK;
}

static parser parser_on(formula_set *set, scanner *text) {
  return (parser){&set->syntax, set->job, set->scratch, text, set, .remedy = "split it"};
}

/* A `?` would bind more loosely than any of our operators. */
static cm_status add_formula(formula_set *set, pending_formula added) {
  scanner text = {slice_of(added.text), {added.where.source, added.where.line, 0}};
  parser parse = parser_on(set, &text);
  set->job->muted++;
  cm_status status = parse_expression(&parse, &added.tree);
  set->job->muted--;
  if (status == CM_OVER_LIMIT)
    return refuse_nesting(&parse, added.where);
  TRY(status == CM_INVALID ? CM_OK : status);
  if (status != CM_OK || !scan_end(&text) || strchr(added.text, '?'))
    added.tree = NULL;
  PUSH(set->scratch, set->formulas, added);
  return CM_OK;
}

cm_status formulas_open(job *job, arena *scratch, statechart *chart, bool scripted,
                        formula_set **opened) {
  ALLOC(scratch, *opened, 1);
  **opened = (formula_set){job, scratch, chart, scripted, .numbers.arena = scratch};
  (*opened)->syntax =
      (grammar){scripted ? SCRIPT_OPERATORS : FSM_OPERATORS, read_operand, .after_operand = ""};
  return CM_OK;
}

/* The text between the quotes, if that is all that `text` is. */
static bool is_quoted(slice text, slice *inside) {
  if (text.size < 2 || !strchr("'\"", *text.start) || text.start[text.size - 1] != *text.start)
    return false;
  *inside = (slice){text.start + 1, text.size - 2};
  return !memchr(inside->start, *text.start, inside->size);
}

static bool asks_for_event(const expression *tree, slice *name) {
  const expression *left = is_equality(tree->op) ? tree->first : NULL;
  return left && !left->next->next &&
         ((slice_is(left->span, "_event.name") && is_quoted(left->next->span, name)) ||
          (slice_is(left->next->span, "_event.name") && is_quoted(left->span, name)));
}

/* An event that a guard asks for by name is one that tests can send, as to a descriptor `*`. */
static cm_status add_named_events(formula_set *set, const expression *tree) {
  slice name;
  if (asks_for_event(tree, &name) && name.size) {
    const char *copy = text_copy(set->scratch, name);
    NEED(copy);
    return statechart_event(set->chart, copy, &(uint32_t){0});
  }
  for (const expression *each = is_leaf(tree->op) ? NULL : tree->first; each; each = each->next)
    TRY(add_named_events(set, each));
  return CM_OK;
}

cm_status formulas_add_guard(formula_set *set, const char *text, location where,
                             const chart_guard **guard) {
  pending_formula added = {text, .where = where};
  ALLOC(set->chart->arena, added.guard, 1);
  *guard = added.guard;
  TRY(add_formula(set, added));
  const expression *tree = set->formulas.items[set->formulas.count - 1].tree;
  return tree ? add_named_events(set, tree) : CM_OK;
}

/* ---- Which names are followed -------------------------------------------------------------- */

static uint64_t bit_of(uint32_t name) { return (uint64_t)1 << name % 64; }

static void lose(data_name *name, location where) {
  name->where = name->lost ? name->where : where;
  name->lost = true;
}

void formulas_lose_all(formula_set *set, location where) { set->unread_code = where; }

static bool ends_in_sign(slice before) {
  before = slice_trim(before);
  const char *end = before.start + before.size;
  return before.size >= 2 && (!memcmp(end - 2, "++", 2) || !memcmp(end - 2, "--", 2));
}

static bool starts_with_sign(scanner after) {
  if (scan_symbol(&after, "++") || scan_symbol(&after, "--"))
    return true;
  if (scan_peek(&after) && scan_peek(&after) < 0x80 && strchr("+-*/%&|^:", scan_peek(&after)))
    scanner_take(&after);
  bool equals = scanner_take(&after) == '=';
  return equals && scanner_take(&after) != '=';
}

cm_status formulas_add_opaque(formula_set *set, const char *text, location where,
                              text_reach reach) {
  for (scanner rest = scanner_on(text); !scan_end(&rest);) {
    slice name, head, before = {text, (size_t)(rest.rest.start - text)};
    uint32_t index;
    if (!scan_dotted_name(&rest, &name)) {
      scanner_take(&rest);
      continue;
    }
    before = (slice){text + before.size - MIN(before.size, 4), MIN(before.size, 4)};
    bool changed = reach == CHANGES_NAMED || ends_in_sign(before) || starts_with_sign(rest);
    slice_split(&(slice){name.start, name.size}, '.', &head);
    for (int whole = 0; whole < 2; whole++) {
      TRY(find_name(set, whole ? name : head, &index));
      set->names.items[index].named_in_code = true;
      if (changed)
        lose(&set->names.items[index], where);
    }
  }
  return CM_OK;
}

cm_status formulas_add_script(formula_set *set, const char *code, location where,
                              chart_action *action) {
  for (scanner rest = scanner_on(code); !scan_end(&rest);) {
    slice name;
    uint32_t index;
    if (!scan_dotted_name(&rest, &name)) {
      scanner_take(&rest);
    } else if (starts_with_sign(rest)) {
      TRY(find_name(set, name, &index));
      action->writes |= bit_of(index);
    }
  }
  return formulas_add_opaque(set, code, where, CHANGES_NAMED);
}

/* Files the target under each name that the tree reads. It is lost with any words there. */
static cm_status note_sources(formula_set *set, const expression *tree, uint32_t target,
                              location where) {
  if (tree->op == TERM_NAME && tree->index == NO_INDEX)
    lose(&set->names.items[target], where);
  else if (tree->op == TERM_NAME)
    PUSH(set->scratch, set->names.items[tree->index].dependents, target);
  for (const expression *each = is_leaf(tree->op) ? NULL : tree->first; each; each = each->next)
    TRY(note_sources(set, each, target, where));
  return CM_OK;
}

static void note_value(data_name *name, uint32_t index, const expression *value) {
  term_type type =
      term_type_of(&(term){value->op, .text = is_leaf(value->op) ? value->text : NULL});
  name->boolean |= type == TYPE_BOOLEAN;
  name->numeric |= type == TYPE_NUMBER;
  if (value->op == TERM_INTEGER) {
    int64_t number = datum_of(value->text).number;
    name->constants = !name->constants ? 1 : name->constant != number ? 2 : name->constants;
    name->constant = number;
    name->raised |= type == TYPE_BOOLEAN && number;
  } else if (value->op == TERM_SUBTRACT && value->first->op == TERM_NAME &&
             value->first->index == index) {
    name->lowered = true;
  } else {
    name->raised = true;
  }
}

cm_status formulas_add_assignment(formula_set *set, data_assignment added, chart_action *action) {
  scanner target = scanner_on(added.target);
  slice text;
  uint32_t index, place = (uint32_t)set->formulas.count;
  if (!scan_dotted_name(&target, &text) || !scan_end(&target))
    return formulas_add_opaque(set, added.target, added.where, CHANGES_NAMED);
  TRY(find_name(set, text, &index));
  TRY(add_formula(set, (pending_formula){added.value, added.where, .action = action}));
  const expression *value = set->formulas.items[place].tree;
  data_name *name = &set->names.items[index];
  name->where = name->where.source ? name->where : added.where;
  name->declared |= added.declares;
  action->writes = bit_of(index);
  PUSH(set->scratch, name->assignments, place);
  if (value)
    note_value(name, index, value);
  if (!value || (name->boolean && name->numeric))
    lose(name, added.where);
  TRY(value ? note_sources(set, value, index, added.where) : CM_OK);
  return formulas_add_opaque(set, added.value, added.where, CHANGES_ASSIGNED);
}

/* What a drawing only ever resets, or only counts down from nowhere, is changed out of sight. */
static bool is_accounted_for(const formula_set *set, const data_name *name) {
  if (set->scripted)
    return name->declared;
  return name->raised || name->constants > 1 || (name->lowered && name->constants) ||
         (name->declared && !name->named_in_code);
}

static cm_status spread_losses(formula_set *set, const char *set_by_test) {
  data_name *names = set->names.items;
  index_list queue = {0};
  for (uint32_t i = 0; i < set->names.count; i++) {
    if (set->unread_code.source)
      lose(&names[i], set->unread_code);
    bool outside = is_set_by_test(set_by_test, names[i].text);
    names[i].told = outside || !names[i].assignments.count ||
                    (!names[i].lost && !is_accounted_for(set, &names[i]));
    names[i].lost |= names[i].told;
    if (names[i].lost)
      PUSH(set->scratch, queue, i);
  }
  for (size_t head = 0; head < queue.count; head++) {
    const index_list *dependents = &names[queue.items[head]].dependents;
    for (size_t i = 0; i < dependents->count; i++)
      if (!names[dependents->items[i]].lost) {
        names[dependents->items[i]].lost = true;
        PUSH(set->scratch, queue, dependents->items[i]);
      }
  }
  return CM_OK;
}

/* ---- Terms and guards ---------------------------------------------------------------------- */

typedef struct tree_survey {
  bool words;    /* it has some, or a name that is not followed */
  bool followed; /* it reads a followed name, or asks about the chart's state or event */
} tree_survey;

/* The state in "In('name')", or in UML's "in name"; else NO_INDEX. */
static uint32_t state_asked_for(const formula_set *set, const expression *tree) {
  scanner text = {.rest = tree->span};
  if (tree->op != TERM_NAME || !scan_keyword(&text, "in"))
    return NO_INDEX;
  slice name = scan_rest(&text);
  if (name.size >= 2 && *name.start == '(' && name.start[name.size - 1] == ')')
    name = slice_trim((slice){name.start + 1, name.size - 2});
  is_quoted(name, &name);
  return map_find(&set->chart->state_names, name);
}

static tree_survey survey_tree(const formula_set *set, const expression *tree) {
  slice event;
  if (state_asked_for(set, tree) != NO_INDEX || asks_for_event(tree, &event))
    return (tree_survey){true, true};
  if (is_leaf(tree->op)) {
    bool named = tree->op == TERM_NAME;
    bool lost = named && (tree->index == NO_INDEX || set->names.items[tree->index].lost);
    return (tree_survey){lost, named && !lost};
  }
  tree_survey all = {false, false};
  for (const expression *each = tree->first; each; each = each->next) {
    tree_survey own = survey_tree(set, each);
    all = (tree_survey){all.words || own.words, all.followed || own.followed};
  }
  return (tree_survey){all.words, all.followed && (!all.words || is_connective(tree->op))};
}

static cm_status count_name(formula_set *set, uint32_t index) {
  data_name *name = &set->names.items[index];
  if (name->counter != NO_INDEX)
    return CM_OK;
  name->counter = (uint32_t)set->chart->counters.count;
  PUSH(set->chart->arena, set->chart->counters,
       (counter){name->text, name->where, .boolean = name->boolean});
  PUSH(set->scratch, set->counted, index);
  return CM_OK;
}

static cm_status resolve_names(formula_set *set, expression *tree) {
  if (tree->op == TERM_NAME) {
    TRY(count_name(set, tree->index));
    *tree = (expression){TERM_COUNTER, set->names.items[tree->index].counter, .next = tree->next,
                         .infix = tree->infix, .where = tree->where};
  }
  for (expression *each = is_leaf(tree->op) ? NULL : tree->first; each; each = each->next)
    TRY(resolve_names(set, each));
  return CM_OK;
}

static cm_status make_formula(formula_set *set, expression *tree, const term **formula) {
  parser parse = parser_on(set, NULL);
  term *made;
  TRY(resolve_names(set, tree));
  TRY(term_of_expression(&parse, set->chart->arena, tree, &made));
  *formula = made;
  return CM_OK;
}

/* Words are for what a test can bring about, which the chart's own doings are not. */
static cm_status make_words(formula_set *set, slice words, location where, chart_guard *guard) {
  *guard = (chart_guard){GUARD_WORDS, .text = text_copy(set->chart->arena, slice_trim(words))};
  NEED(guard->text);
  if (set->scripted && (strstr(guard->text, "_event.name") || !strncmp(guard->text, "In(", 3)))
    return invalid(set->job, where,
                   "the condition '%.200s' cannot be followed; compare _event.name only with a "
                   "quoted text, and give In() only the quoted id of a state in this file",
                   guard->text);
  for (scanner rest = scanner_on(guard->text); !scan_end(&rest);) {
    slice text;
    if (!scan_dotted_name(&rest, &text)) {
      take_piece(&rest);
      continue;
    }
    uint32_t index = map_find(&set->numbers, text);
    data_name *name = index == NO_INDEX ? NULL : &set->names.items[index];
    guard->reads |= name && name->lost ? bit_of(index) : 0;
    if (name && name->lost && !name->told)
      warn(set->job, "unfollowed-data", name->where,
           "the value of '%s' cannot be followed past this line, so a guard that reads it is a "
           "condition for the test to bring about",
           name->text);
    else if (name && !name->told)
      note(set->job, "unfollowed-data", where,
           "'%s' is worked out by the diagram, but this guard does more with it than can be "
           "followed, and is a condition for the test to bring about",
           name->text);
    if (name)
      name->told = true;
  }
  return CM_OK;
}

/* So that no test is asked to make both "a = b" and "a != b" false. */
static cm_status name_topic(formula_set *set, const expression *tree, chart_guard *guard) {
  if (!is_comparison(tree->op) || tree->first->next->next)
    return CM_OK;
  guard->denies = comparison_accepts(tree->op, 1);
  term_op plain = guard->denies ? comparison_negation(tree->op) : tree->op;
  NEED(guard->topic = text_format(
           set->chart->arena, "%.*s\n%s\n%.*s", SLICE_ARGS(slice_trim(tree->first->span)),
           comparison_symbol(plain), SLICE_ARGS(slice_trim(tree->first->next->span))));
  return CM_OK;
}

static cm_status make_guard(formula_set *set, expression *tree, location where, bool whole,
                            chart_guard *guard);

static cm_status make_operands(formula_set *set, expression *tree, location where,
                               chart_guard *guard) {
  guard->kind = tree->op == TERM_NOT ? GUARD_NOT : tree->op == TERM_AND ? GUARD_AND : GUARD_OR;
  chart_guard **link = &guard->first;
  for (expression *each = tree->first; each; each = each->next, link = &(*link)->next) {
    ALLOC(set->chart->arena, *link, 1);
    TRY(make_guard(set, each, where, false, *link));
  }
  return CM_OK;
}

/* A constant is a formula only as the `whole` guard: it may be part of "between 1 and 5". */
static cm_status make_guard(formula_set *set, expression *tree, location where, bool whole,
                            chart_guard *guard) {
  tree_survey found = survey_tree(set, tree);
  slice event;
  if ((guard->state = state_asked_for(set, tree)) != NO_INDEX) {
    guard->kind = GUARD_ACTIVE;
    return CM_OK;
  }
  if (asks_for_event(tree, &event)) {
    if (tree->op == TERM_UNEQUAL) {
      guard->kind = GUARD_NOT;
      ALLOC(set->chart->arena, guard->first, 1);
      guard = guard->first;
    }
    *guard = (chart_guard){GUARD_EVENT, .text = text_copy(set->chart->arena, event)};
    return guard->text ? CM_OK : CM_NO_MEMORY;
  }
  if (!found.words && (found.followed || whole || set->scripted))
    return make_formula(set, tree, &guard->formula);
  bool plain_denial = tree->op == TERM_NOT && found.words;
  if (found.followed || plain_denial)
    return make_operands(set, tree, where, guard);
  TRY(make_words(set, tree->span, where, guard));
  return name_topic(set, tree, guard);
}

cm_status formulas_finish(formula_set *set, const char *set_by_test) {
  TRY(spread_losses(set, set_by_test));
  for (size_t i = 0; i < set->formulas.count; i++) {
    const pending_formula *each = &set->formulas.items[i];
    if (each->guard)
      TRY(each->tree ? make_guard(set, each->tree, each->where, true, each->guard)
                     : make_words(set, slice_of(each->text), each->where, each->guard));
    TRY(job_poll(set->job));
  }
  for (uint32_t i = 0; i < set->names.count && !set->scripted; i++)
    if (set->names.items[i].declared && !set->names.items[i].lost)
      TRY(count_name(set, i));
  for (uint32_t c = 0; c < set->counted.count; c++) {
    const index_list *assignments = &set->names.items[set->counted.items[c]].assignments;
    for (size_t i = 0; i < assignments->count; i++) {
      const pending_formula *each = &set->formulas.items[assignments->items[i]];
      each->action->kind = ACTION_UPDATE;
      each->action->index = c;
      TRY(make_formula(set, each->tree, &each->action->value));
    }
  }
  return check_set_by_test(set->job, set_by_test, &set->numbers);
}
