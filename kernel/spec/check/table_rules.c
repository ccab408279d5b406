/* The rules of a decision table that contradict or hide each other, told in the table's words. Each
   rule is a node, whose condition denies the rules that come before it. */

#include <assert.h>

#include "kernel/logic/conflict.h"
#include "kernel/spec/check/inspection.h"

enum { MOST_RULES_NAMED = 5 };

typedef struct table_search {
  spec_inspection *look;
  uint32_t *rule_of; /* for each gate, or NO_INDEX */
} table_search;

static cm_status search_open(spec_inspection *look, table_search *search) {
  const spec *spec = look->spec;
  *search = (table_search){.look = look};
  ALLOC(look->arena, search->rule_of, spec->logic.gates.count);
  memset(search->rule_of, 0xFF, spec->logic.gates.count * sizeof *search->rule_of);
  for (uint32_t i = 0; i < spec->nodes.count; i++)
    search->rule_of[wire_gate(spec->nodes.items[i].value)] = i;
  return CM_OK;
}

static const target *table_rule_at(const table_search *search, size_t index) {
  return &search->look->spec->nodes.items[index];
}

/* "A", "A and B", or "A, B, C, D, E and 7 more". */
static const char *name_rules(const table_search *search, const index_list *rules) {
  buffer names = {.arena = search->look->arena};
  for (size_t i = 0; i < MIN(rules->count, MOST_RULES_NAMED); i++)
    buffer_format(&names, "%s%s",
                  i == 0                  ? ""
                  : i + 1 == rules->count ? " and "
                                          : ", ",
                  table_rule_at(search, rules->items[i])->name);
  if (rules->count > MOST_RULES_NAMED)
    buffer_format(&names, " and %s more", grouped(rules->count - MOST_RULES_NAMED).text);
  return buffer_string(&names);
}

/* Where the rules are columns, they all share one line. */
static void show_rules(const table_search *search, const char *kind, const target *subject,
                       const index_list *rules) {
  for (size_t i = 0; i < MIN(rules->count, MOST_RULES_NAMED); i++) {
    const target *shown = table_rule_at(search, rules->items[i]);
    if (shown->where.line != subject->where.line)
      note(search->look->job, kind, shown->where, "this is %s", shown->name);
  }
}

/* ---- Conflicts ----------------------------------------------------------------------------- */

static cm_status list_rules_read(const table_search *search, wire signal, index_list *rules) {
  const circuit *logic = &search->look->spec->logic;
  const gate *gate = &logic->gates.items[wire_gate(signal)];
  if (search->rule_of[wire_gate(signal)] != NO_INDEX) {
    PUSH(search->look->arena, *rules, search->rule_of[wire_gate(signal)]);
    return CM_OK;
  }
  for (size_t i = 0; i < gate->count; i++)
    TRY(list_rules_read(search, gate_operands(logic, gate)[i], rules));
  return CM_OK;
}

/* Gives each pair in conflict to the rule that is in more of them, as the likelier mistake. */
static cm_status list_rivals(const table_search *search, index_list **rivals) {
  const spec_inspection *look = search->look;
  const spec *spec = look->spec;
  index_list pairs = {0};
  size_t *degrees;
  ALLOC(look->arena, degrees, spec->nodes.count);
  ALLOC(look->arena, *rivals, spec->nodes.count);
  for (size_t i = 0; i < spec->conflicts.count; i++)
    TRY(list_rules_read(search, spec->constraints.items[spec->conflicts.items[i]].holds, &pairs));
  assert(pairs.count == 2 * spec->conflicts.count);
  for (size_t i = 0; i < pairs.count; i++)
    degrees[pairs.items[i]]++;
  for (size_t i = 0; i < pairs.count; i += 2) {
    uint32_t earlier = MIN(pairs.items[i], pairs.items[i + 1]);
    uint32_t later = MAX(pairs.items[i], pairs.items[i + 1]);
    bool blame_earlier = degrees[earlier] > degrees[later];
    PUSH(look->arena, (*rivals)[blame_earlier ? earlier : later], blame_earlier ? later : earlier);
  }
  return CM_OK;
}

static cm_status describe_conflict(const table_search *search, const target *rule,
                                   const index_list *rivals, const char **text) {
  spec_inspection *look = search->look;
  const target *first = table_rule_at(search, rivals->items[0]);
  wire both = circuit_and(&look->miter.logic, rule->value, first->value);
  bool found;
  situation example;
  *text = NULL;
  /* Two closing rules have no conflict where the others leave them nothing. */
  TRY(find_example(look, look->possible, both, &found));
  if (!found)
    return CM_OK;
  TRY(generalize_example(look, look->possible, both, &example));
  const char *names = name_rules(search, rivals);
  NEED(names);
  *text = rivals->count == 1
              ? text_format(look->arena, "%s and %s conflict: both apply %s; narrow one",
                            MIN(rule, first)->name, MAX(rule, first)->name, example.text)
              : text_format(look->arena, "%s conflicts with %s: it and %s both apply %s; narrow it",
                            rule->name, names, first->name, example.text);
  return *text ? CM_OK : CM_NO_MEMORY;
}

static cm_status tell_conflicts(const table_search *search, bool as_errors, size_t *count) {
  spec_inspection *look = search->look;
  index_list *rivals;
  TRY(list_rivals(search, &rivals));
  for (size_t i = 0; i < look->spec->nodes.count; i++) {
    const target *rule = table_rule_at(search, i);
    const char *text = "";
    if (rivals[i].count > 0 && *count < MOST_FINDINGS)
      TRY(describe_conflict(search, rule, &rivals[i], &text));
    if (rivals[i].count == 0 || !text || !is_told(count))
      continue;
    if (as_errors)
      send_error_of_kind(look->job, "conflict", rule->where, "%s", text);
    else
      warn(look->job, "conflict", rule->where, "%s", text);
    show_rules(search, "conflict", rule, &rivals[i]);
  }
  note_untold(look, "conflict", *count);
  return CM_OK;
}

cm_status table_require_no_conflict(const request *request) {
  job *job = request->job;
  if (!is_decision_table(request->model) || request->model->spec.conflicts.count == 0)
    return CM_OK;
  arena *scratch;
  spec_inspection look;
  table_search search;
  size_t count = 0;
  bool others_left;
  NEED(scratch = arena_child(job->arena));
  TRY(inspection_open(request, scratch, &look));
  TRY(search_open(&look, &search));
  TRY(solver_solve(look.sat, &look.spec->valid, 1, &others_left));
  bool allowed = others_left && job_allows(job, "conflict");
  if (allowed)
    summarize(job, "the inputs on which rules conflict have no test");
  else
    TRY(tell_conflicts(&search, true, &count));
  arena_free(scratch);
  if (count == 0)
    return CM_OK;
  if (!others_left)
    return invalid(job, NOWHERE,
                   "rules conflict on every input, so not even --allow conflict leaves a test");
  return invalid(job, NOWHERE,
                 "the table does not say what to expect where its rules conflict; mend them, or "
                 "add --allow conflict to leave those inputs without a test");
}

/* ---- Rules that never apply ---------------------------------------------------------------- */

/* Splits a rule's condition into what its entries ask, and the rules that it gives way to. */
static cm_status split_condition(const table_search *search, wire condition, wire_list *entries,
                                 constraint_list *denials) {
  const spec_inspection *look = search->look;
  const circuit *logic = &look->spec->logic;
  const gate *gate = &logic->gates.items[wire_gate(condition)];
  if (search->rule_of[wire_gate(condition)] != NO_INDEX) {
    PUSH(look->arena, *denials, (constraint){.holds = condition});
  } else if (gate->op != GATE_AND || gate->count == 0 || wire_negated(condition)) {
    PUSH(look->arena, *entries, condition);
  } else {
    for (size_t i = 0; i < gate->count; i++)
      TRY(split_condition(search, gate_operands(logic, gate)[i], entries, denials));
  }
  return CM_OK;
}

static cm_status tell_dead_rule(const table_search *search, const target *dead) {
  spec_inspection *look = search->look;
  wire_list entries = {0};
  constraint_list denials = {0};
  index_list hiding = {0};
  const char *names;
  PUSH(look->arena, entries, look->possible);
  TRY(split_condition(search, look->spec->relations.items[dead->relations.items[0]].condition,
                      &entries, &denials));
  if (denials.count > 0)
    TRY(find_conflict(look->arena, look->sat, &denials, entries.items, entries.count, &hiding));
  for (size_t i = 0; i < hiding.count; i++)
    hiding.items[i] = search->rule_of[wire_gate(denials.items[hiding.items[i]].holds)];
  NEED(names = name_rules(search, &hiding));
  if (hiding.count == 0)
    warn(look->job, "dead-relation", dead->where,
         "%s never applies: no allowed values match its entries; change it, or remove it",
         dead->name);
  else
    warn(look->job, "dead-relation", dead->where,
         "%s never applies: it is hidden by %s, which take%s all of its inputs; %s, or remove it",
         dead->name, names, hiding.count == 1 ? "s" : "",
         hiding.count == 1 ? "narrow that rule" : "narrow one of those");
  show_rules(search, "dead-relation", dead, &hiding);
  return CM_OK;
}

cm_status check_table_rules(spec_inspection *look, bool *sound) {
  table_search search;
  size_t conflicts = 0, dead = 0;
  TRY(search_open(look, &search));
  TRY(tell_conflicts(&search, false, &conflicts));
  for (size_t i = 0; i < look->spec->nodes.count; i++) {
    const target *rule = table_rule_at(&search, i);
    bool applies;
    TRY(solver_solve(look->sat, (wire[]){look->possible, rule->value}, 2, &applies));
    if (!applies && is_told(&dead))
      TRY(tell_dead_rule(&search, rule));
  }
  note_untold(look, "dead-relation", dead);
  *sound = conflicts + dead == 0;
  return CM_OK;
}
