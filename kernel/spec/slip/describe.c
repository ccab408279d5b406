#include "kernel/spec/slip/describe.h"

#include "base/sort.h"
#include "model/date.h"

enum { LONGEST_QUOTE = 72 /* characters */, MOST_LINES_NAMED = 10 };

const char *slip_class_name(slip_class class) {
  static const char *const names[SLIP_CLASSES] = {
      [SLIP_STUCK] = "stuck-at faults",        [SLIP_CONSTANT] = "moved constants",
      [SLIP_COMPARISON] = "wrong comparisons", [SLIP_VALUE] = "wrong values",
      [SLIP_ARITHMETIC] = "wrong arithmetic",  [SLIP_INPUT] = "wrong inputs",
      [SLIP_LOST_RULE] = "lost rules",         [SLIP_ORDER] = "wrong orders",
      [SLIP_ROUNDING] = "wrong roundings",     [SLIP_UNAPPLIED] = "rules applied",
      [SLIP_OPERATOR] = "wrong operators",     [SLIP_NEGATED] = "negated operands",
      [SLIP_REPLACED] = "replaced causes",     [SLIP_EXTRA] = "extra causes"};
  return names[class];
}

static const char *spelling(term_op op) {
  static const char *const spellings[] = {
      [TERM_AND] = "AND",    [TERM_OR] = "OR",     [TERM_ADD] = "+",      [TERM_SUBTRACT] = "-",
      [TERM_MULTIPLY] = "*", [TERM_DIVIDE] = "/",  [TERM_LESS] = "<",     [TERM_EQUAL] = "=",
      [TERM_AT_MOST] = "<=", [TERM_GREATER] = ">", [TERM_UNEQUAL] = "!=", [TERM_AT_LEAST] = ">=",
      [TERM_MIN] = "min",    [TERM_MAX] = "max"};
  return spellings[op];
}

static void put_constant(buffer *out, const slip_list *list, const operation *constant) {
  rational value = constant->constant;
  if (constant->type == TYPE_TEXT)
    buffer_text(out, list->flow.symbols.items[value.numerator]);
  else if (constant->type == TYPE_DATE)
    buffer_text(out, date_text((int64_t)MIN(MAX(value.numerator, FIRST_DAY), LAST_DAY)).text);
  else if (constant->type == TYPE_BOOLEAN)
    buffer_text(out, value_holds(value) ? "true" : "false");
  else if (!rational_failed(value))
    buffer_text(out, rational_text(value, rational_decimals(value)).text);
}

/* A node as it was typed, or a constant that a slip brings in. */
static void put_node(buffer *out, const slip_list *list, uint32_t node) {
  slice text = slice_of(node_text(&list->flow, node)), rest = text;
  if (!text.size) {
    put_constant(out, list, node_at(list, node));
    return;
  }
  for (size_t i = 0; i < LONGEST_QUOTE; i++)
    slice_next(&rest);
  const char *quote = strchr(text.start, ' ') ? "'" : "";
  buffer_format(out, "%s%.*s%s%s", quote, (int)(text.size - rest.size), text.start,
                rest.size ? "..." : "", quote);
}

/* A lone name or constant says little without what it is part of. */
static void put_site(buffer *out, const slip_list *list, uint32_t site) {
  uint32_t node = site_node(list, site);
  index_list users = list->users[node];
  put_node(out, list, node);
  if (site >= list->node_count) {
    buffer_text(out, " in all its uses");
  } else if (users.count == 1 && node_at(list, users.items[0])->origin != FROM_READER &&
             node_at(list, users.items[0])->op != TERM_NAME &&
             (is_leaf(node_at(list, node)->op) || node_at(list, node)->op == TERM_NOT ||
              node_at(list, node)->origin == FROM_TARGET)) {
    bool in_formula = node_at(list, users.items[0])->origin != FROM_TARGET;
    buffer_text(out, in_formula ? " in " : " as a condition of ");
    put_node(out, list, users.items[0]);
  }
}

static void put_exchange(buffer *out, const slip_list *list, uint32_t right, uint32_t wrong) {
  const operation *was = node_at(list, right), *is = node_at(list, wrong);
  const char *joint = " with ";
  if (was->op != is->op) {
    buffer_format(out, " with %s for %s", spelling(is->op), spelling(was->op));
    joint = " and ";
  }
  for (size_t i = 0; i < was->count; i++) {
    uint32_t old = node_operands(&list->flow, right)[i], new = node_operands(&list->flow, wrong)[i];
    if (old == new || (node_at(list, old)->op == TERM_DECIMAL &&
                       values_equal(node_at(list, old)->constant, node_at(list, new)->constant)))
      continue;
    buffer_text(out, joint);
    put_node(out, list, new);
    buffer_text(out, " for ");
    /* A table's constant carries the text of its whole entry. */
    if (was->op != TERM_NAME && node_at(list, old)->op == TERM_DECIMAL &&
        !strcmp(node_text(&list->flow, old), node_text(&list->flow, right)))
      put_constant(out, list, node_at(list, old));
    else
      put_node(out, list, was->op == TERM_NAME ? right : old);
  }
}

static const dataflow_rule *rule_of(const slip_list *list, size_t fault) {
  const dataflow_rule *rule = list->flow.rules.items;
  uint32_t site = slip_site(list, fault);
  if (slip_class_of(list, fault) == SLIP_UNAPPLIED)
    return rule + list->flow.rules.count - (list->node_count - site);
  while (rule->condition != site)
    rule++;
  return rule;
}

static void put_slip(buffer *out, const slip_list *list, slip told) {
  uint32_t node = site_node(list, told.site);
  const operation *wrong = node_at(list, told.wrong);
  put_site(out, list, told.site);
  if (told.class == SLIP_NEGATED) {
    buffer_text(out, " negated");
  } else if (told.class == SLIP_ROUNDING) {
    buffer_text(out, wrong->op == TERM_SELECT  ? " with halves rounded to even"
                     : wrong->op == TERM_FLOOR ? " cut to a whole number"
                                               : " rounded down");
  } else if (wrong->op == TERM_XOR) {
    uint32_t taken = node_operands(&list->flow, told.wrong)[1];
    buffer_text(out, " wrong for ");
    put_node(out, list, node_operands(&list->flow, taken)[1]);
  } else if (told.wrong < list->node_count || !wrong->count) {
    buffer_text(out, told.class == SLIP_STUCK ? " stuck at " : " replaced by ");
    put_node(out, list, told.wrong);
  } else {
    put_exchange(out, list, node, told.wrong);
  }
}

/* A rounding is the reader's own node, and stands for what it rounds. */
static const operation *written_at(const slip_list *list, uint32_t site) {
  uint32_t node = site_node(list, site);
  return node_at(list, node_at(list, node)->op == TERM_ROUND ? node_operands(&list->flow, node)[0]
                                                             : node);
}

static bool is_rule_slip(const slip_list *list, size_t fault) {
  slip_class class = slip_class_of(list, fault);
  return class == SLIP_LOST_RULE || class == SLIP_ORDER || class == SLIP_UNAPPLIED;
}

location slip_location(const slip_list *list, size_t fault) {
  return is_rule_slip(list, fault) ? rule_of(list, fault)->where
                                   : written_at(list, slip_site(list, fault))->where;
}

void describe_slip(buffer *out, const slip_list *list, size_t fault) {
  uint32_t site = slip_site(list, fault), line = slip_location(list, fault).line;
  const char *label = written_at(list, site)->label;
  if (is_rule_slip(list, fault)) {
    const dataflow_rule *rule = rule_of(list, fault);
    buffer_format(out, "%s (line %u) ", rule->label, line);
    if (slip_class_of(list, fault) == SLIP_LOST_RULE)
      buffer_text(out, "lost");
    else if (slip_class_of(list, fault) == SLIP_UNAPPLIED)
      buffer_text(out, "never applied");
    else
      buffer_format(out, "put after %s (line %u)", rule[1].label, rule[1].where.line);
    return;
  }
  if (is_stand_in(list, fault)) {
    stand_in kind = list->rows.items[stand_in_row_of(list, fault)].kind;
    put_site(out, list, site);
    buffer_text(out, kind == STAND_IN_REPLACES ? " replaced by " : " with the extra operand ");
    buffer_text(out, kind == STAND_IN_EXTRA_NEGATED ? "not " : "");
    put_node(out, list, list->causes.items[stand_in_cause_of(list, fault)]);
  } else {
    put_slip(out, list, list->slips.items[fault]);
  }
  if (label && site < list->node_count)
    buffer_format(out, " (%s, line %u)", label, line);
}

bool slip_repeats_another(const slip_list *list, size_t fault) {
  uint32_t site = slip_site(list, fault);
  if (slip_class_of(list, fault) != SLIP_STUCK || site >= list->node_count)
    return false;
  index_list users = list->users[site];
  const operation *user = users.count == 1 ? node_at(list, users.items[0]) : NULL;
  return user && user->count == 1 && user->origin != FROM_READER && !list->is_result[site];
}

cm_status report_unsettled(job *job, const slip_list *list, const uint64_t *unsettled) {
  LIST(uint64_t) lines = {0};
  buffer words = {.arena = job->arena};
  FOR_EACH_FAULT (fault, list, unsettled) {
    words.size = 0;
    describe_slip(&words, list, fault);
    NEED(buffer_string(&words));
    warn(job, "unsettled", slip_location(list, fault),
         "no test was found that reveals %s, and no proof that there is none", words.bytes);
    PUSH(job->arena, lines, slip_location(list, fault).line);
  }
  if (!lines.count)
    return CM_OK;
  sort_words(lines.items, lines.count);
  size_t distinct = 0;
  words.size = 0;
  for (size_t i = 0; i < lines.count; i++)
    if (lines.items[i] != (i ? lines.items[i - 1] : 0) && distinct++ < MOST_LINES_NAMED)
      buffer_format(&words, "%s%u", words.size ? ", " : "", (unsigned)lines.items[i]);
  NEED(buffer_string(&words));
  summarize(job, "%s fault%s neither revealed nor proven harmless%s%s%s", grouped(lines.count).text,
            lines.count == 1 ? " is" : "s are",
            distinct > 1 ? ", on lines "
            : distinct   ? ", on line "
                         : "",
            words.bytes, distinct > MOST_LINES_NAMED ? " and others" : "");
  return CM_OK;
}
