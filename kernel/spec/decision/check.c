/* The gaps of a table, and the rules and entries that it could do without. */
#include "kernel/spec/computed/strategies.h"
#include "kernel/spec/decision/conflicts.h"
#include "kernel/spec/decision/describe.h"
#include "kernel/spec/decision/strategies.h"
#include "model/test_values.h"
#include "partition/workers.h"

enum { MOST_TABLE_GAPS = 10, MOST_HIDING_RULES = 32 };

typedef struct table_inspection {
  table_tester tester;
  job *job;
  arena *scratch; /* for one finding */
  box_search *searches;
  /* What is true of each rule, and then of each of its entries. */
  bool *applies, *needed, *entry_needed;
} table_inspection;

static cm_status ask(table_inspection *look, bool *found) {
  return explain_refusal(look->tester.request, find_test(&look->tester.search, NULL, found));
}

static cm_status tell_gap(table_inspection *look) {
  box_search *search = &look->tester.search;
  arena *arena = look->tester.arena;
  buffer text = {.arena = arena};
  input_entry *told;
  subject_list about = {0};
  TRY(widen_example(search, arena));
  describe_box(&text, &look->tester.request->model->spec, search->box, search->steps);
  NEED(buffer_string(&text));
  TRY(add_box_subjects(arena, &look->tester.request->model->spec, search->box, search->steps,
                       &about));
  warn_about(look->job, "gap", search->index->table->where, about, "no rule applies %s; add one",
             text.bytes);
  ALLOC(arena, told, search->index->inputs);
  for (size_t i = 0; i < search->index->inputs; i++)
    told[i] = (input_entry){"", .steps = search->box[i]};
  PUSH(search->arena, search->excluded, told);
  return CM_OK;
}

static cm_status check_table_gaps(table_inspection *look) {
  box_search *search = &look->tester.search;
  bool found = true;
  ask_to_avoid(search, search->index->rules);
  while (found) {
    search_within(search, search->index->rules);
    TRY(ask(look, &found));
    if (found && search->excluded.count == MOST_TABLE_GAPS) {
      note(look->job, "gap", NOWHERE, "there are more gaps than these");
      break;
    }
    if (found)
      TRY(tell_gap(look));
  }
  search->excluded.count = 0;
  return CM_OK;
}

/* ---- What each rule is needed for ---------------------------------------------------------- */

/* Whether a dash in its place would change an output, fill a gap or make a conflict. */
static cm_status find_entry_needed(box_search *search, uint32_t rule, size_t input, rng *random,
                                   step_set *outside, bool *needed) {
  const decision_table *table = search->index->table;
  search_within(search, rule);
  TRY(step_set_split(search->arena, &table->inputs.items[input].allowed, &search->box[input], NULL,
                     outside));
  search->box[input] = *outside;
  *needed = outside->count == 0; /* it is as good as a dash already */
  return *needed ? CM_OK : find_test(search, random, needed);
}

static cm_status inspect_rule(void *context, size_t item, size_t worker) {
  table_inspection *look = context;
  box_search *search = &look->searches[worker];
  const rule_index *index = search->index;
  uint32_t rule = (uint32_t)item;
  rng random = rng_stream(0, rule);
  step_set outside = {0};
  search->conflict_allowed = true;
  search_within(search, rule);
  ask_to_avoid(search, rank_start(index, rule));
  TRY(find_test(search, &random, &look->applies[rule]));
  if (!look->applies[rule])
    return CM_OK;
  ask_to_matter(search, rule);
  search->gap_wanted = true;
  TRY(find_test(search, &random, &look->needed[rule]));
  if (index->table->policy == HIT_UNIQUE)
    ask_to_avoid(search, rank_start(index, rule));
  for (size_t i = 0; i < index->inputs; i++)
    if (entry_of(index->table, rule, i)->text)
      TRY(find_entry_needed(search, rule, i, &random, &outside,
                            &look->entry_needed[item * index->inputs + i]));
  return CM_OK;
}

static cm_status inspect_rules(table_inspection *look) {
  const rule_index *index = &look->tester.index;
  arena *arena = look->tester.arena;
  size_t workers;
  TRY(open_box_searches(look->tester.request, arena, index, &look->searches, &workers));
  ALLOC(arena, look->applies, index->rules);
  ALLOC(arena, look->needed, index->rules);
  ALLOC(arena, look->entry_needed, (size_t)index->rules * index->inputs);
  return explain_refusal(look->tester.request,
                         parallel_for(look->job, workers, index->rules, inspect_rule, look));
}

/* ---- Rules that never apply ---------------------------------------------------------------- */

static uint32_t find_containing_rule(const rule_index *index, uint32_t hidden) {
  for (uint32_t rule = 0; rule < rank_start(index, hidden); rule++) {
    size_t i = 0;
    while (i < index->inputs && step_set_within(&entry_of(index->table, hidden, i)->steps,
                                                &entry_of(index->table, rule, i)->steps))
      i++;
    if (i == index->inputs)
      return rule;
  }
  return NO_INDEX;
}

/* Gathers the rules that decide what is left of the box, and then drops those that the others make
   up for. `*whole` is false if there are too many to gather. */
static cm_status find_hiding_rules(table_inspection *look, uint32_t hidden, index_list *hiding,
                                   bool *whole) {
  box_search *search = &look->tester.search;
  uint32_t containing = find_containing_rule(search->index, hidden);
  bool left;
  search_within(search, hidden);
  ask_to_avoid(search, 0);
  for (size_t count = 0;; count++) {
    TRY(ask(look, &left));
    if (!left || count == MOST_HIDING_RULES)
      break;
    bit_set(search->unwanted, containing == NO_INDEX ? search->match.first : containing);
  }
  *whole = !left;
  FOR_EACH_RULE(rule, search->index, search->unwanted) {
    bit_clear(search->unwanted, rule);
    if (*whole)
      TRY(ask(look, &left));
    if (left) {
      bit_set(search->unwanted, rule);
      PUSH(look->scratch, *hiding, rule);
    }
  }
  return CM_OK;
}

static cm_status tell_hidden_rule(table_inspection *look, uint32_t rule) {
  const rule_index *index = &look->tester.index;
  const rule_head *head = &index->table->rules.items[rule].head;
  index_list hiding = {0};
  const char *names;
  bool whole;
  arena_clear(look->scratch);
  TRY(find_hiding_rules(look, rule, &hiding, &whole));
  NEED(names = name_rules(look->scratch, index, hiding.items, hiding.count));
  if (hiding.count == 0)
    warn_about(look->job, "dead-relation", head->where, ABOUT({"rule", head->label, NULL}),
               "%s never applies: no allowed values match its entries; change it, or remove it",
               head->label);
  else
    warn_about(
        look->job, "dead-relation", head->where, ABOUT({"rule", head->label, NULL}),
        "%s never applies: it is hidden by %s%s, which take%s all of its inputs; %s, or remove it",
        head->label, names, whole ? "" : " at least", hiding.count == 1 ? "s" : "",
        hiding.count == 1 ? "narrow that rule" : "narrow one of those");
  point_at_rules(look->job, "dead-relation", index, rule, hiding.items, hiding.count);
  return CM_OK;
}

/* ---- What changes nothing ------------------------------------------------------------------ */

static cm_status tell_redundant_rule(table_inspection *look, uint32_t rule) {
  box_search *search = &look->tester.search;
  const rule_index *index = search->index;
  buffer example = {.arena = look->scratch};
  bool found;
  arena_clear(look->scratch);
  search_within(search, rule);
  ask_to_avoid(search, rank_start(index, rule));
  TRY(ask(look, &found));
  uint32_t other = search->match.first;
  other = other == rule ? next_rule(index, search->match.matching, rule + 1) : other;
  put_steps(&example, look->tester.request->model->spec.flow, search->steps, NULL);
  NEED(buffer_string(&example));
  note_about(look->job, "redundant-relation", index->table->rules.items[rule].head.where,
             ABOUT({"rule", label_of(index, rule), NULL}),
             "no output changes without %s: other rules give the same, as %s does for %s",
             label_of(index, rule), label_of(index, other), example.bytes);
  return CM_OK;
}

static void tell_redundant_entries(const table_inspection *look, uint32_t rule) {
  const decision_table *table = look->tester.index.table;
  for (size_t i = 0; i < table->inputs.count; i++) {
    const input_entry *entry = entry_of(table, rule, i);
    if (entry->text && !look->entry_needed[rule * table->inputs.count + i])
      note_about(look->job, "redundant-operand", (location){table->where.source, entry->line, 0},
                 ABOUT({"rule", label_of(&look->tester.index, rule), NULL},
                       {"condition", table->inputs.items[i].name, entry->text}),
                 "no output changes if %s has a dash for %s, in place of '%s'",
                 table->rules.items[rule].head.label, table->inputs.items[i].name, entry->text);
  }
}

static void tell_idle_columns(const table_inspection *look) {
  const decision_table *table = look->tester.index.table;
  for (size_t i = 0; i < table->inputs.count; i++) {
    size_t rule = 0;
    while (rule < table->rules.count && !entry_of(table, rule, i)->text)
      rule++;
    if (rule == table->rules.count)
      warn_about(look->job, "idle-cause", table->inputs.items[i].where,
                 ABOUT({"condition", table->inputs.items[i].name, NULL}),
                 "%s changes no output: no rule asks about it; use it, or remove it",
                 table->inputs.items[i].name);
  }
  for (size_t i = 0; i < table->outputs.count; i++) {
    const output_clause *output = &table->outputs.items[i];
    uint32_t rule = 0;
    while (rule < table->rules.count && values_equal(output_of(table, rule, i), output->fallback))
      rule++;
    if (rule == table->rules.count)
      warn_about(look->job, "impossible-effect", output->where,
                 ABOUT({"action", output->name, NULL}),
                 "%s never happens: no rule gives it; add one, or remove it", output->name);
  }
}

/* Tells the rules that never apply; or else, those that change nothing. */
static cm_status tell_rules(table_inspection *look, bool hidden, size_t *count) {
  size_t shown = most_shown(look->job);
  *count = 0;
  for (uint32_t rule = 0; rule < look->tester.index.rules; rule++) {
    if (!hidden && look->needed[rule])
      tell_redundant_entries(look, rule);
    else if ((!hidden || !look->applies[rule]) && ++*count <= shown)
      TRY(hidden ? tell_hidden_rule(look, rule) : tell_redundant_rule(look, rule));
  }
  count_unshown(look->job, hidden ? "dead-relation" : "redundant-relation",
                *count - MIN(*count, shown));
  return CM_OK;
}

cm_status table_check(const request *request) {
  table_inspection look = {.job = request->job};
  size_t conflicts, hidden, redundant;
  TRY(tester_open(request, &look.tester));
  NEED(look.scratch = arena_child(look.tester.arena));
  TRY(note_assumed_values(request));
  TRY(tell_rule_conflicts(&look.tester, false, &conflicts));
  look.tester.search.conflict_allowed = true;
  TRY(inspect_rules(&look));
  TRY(tell_rules(&look, true, &hidden));
  TRY(check_table_gaps(&look));
  /* The other findings would mostly follow from a rule that has been named. */
  if (conflicts + hidden == 0) {
    tell_idle_columns(&look);
    TRY(tell_rules(&look, false, &redundant));
  }
  arena_free(look.tester.arena);
  return CM_OK;
}
