/* Inputs for which the spec says nothing, and inputs for which it says too much. */
#include "kernel/spec/check/inspection.h"

enum { MOST_GAPS = 10, MOST_PER_CONSTRAINT = 3 };

cm_status check_gaps(spec_inspection *look) {
  const spec *spec = look->spec;
  bool of_table = spec->decided_where.source;
  location where = of_table ? spec->decided_where : spec->effects.items[0].where;
  wire gap = wire_not(spec->decided), untold = gap;
  for (size_t told = 0;; told++) {
    bool found;
    situation example;
    TRY(find_example(look, spec->valid, untold, &found));
    if (found && told == MOST_GAPS)
      note(look->job, "gap", NOWHERE, "there are more gaps than these");
    if (!found || told == MOST_GAPS)
      return CM_OK;
    TRY(generalize_example(look, spec->valid, gap, &example));
    if (of_table)
      warn(look->job, "gap", where, "no rule applies %s; add one", example.text);
    else
      warn(look->job, "gap", (location){.source = where.source},
           "no effect happens %s; add a relation, or a constraint if that cannot occur",
           example.text);
    untold = circuit_and(&look->miter.logic, untold, wire_not(example.holds));
  }
}

typedef struct applied_relation {
  const relation *applying;
  const target *given;
} applied_relation;

typedef struct conflicts {
  spec_inspection *look;
  const target **target_of; /* for each gate, or NULL */
  uint32_t *visited_in;     /* for each gate, the last search that came by */
  uint32_t search;
  index_list ahead;
  LIST(applied_relation) clashing;
  size_t count;
} conflicts;

/* Adds a relation that makes the target hold in the example, and joins its condition to `all`. */
static cm_status add_applied(conflicts *state, const target *given, wire *all) {
  spec_inspection *look = state->look;
  const circuit *logic = &look->spec->logic;
  const wire *conditions = gate_operands(logic, &logic->gates.items[wire_gate(given->joined)]);
  size_t at = 0;
  while (!holds_in_example(look, conditions[at]))
    at++;
  const relation *applying = &look->spec->relations.items[given->relations.items[at]];
  PUSH(look->arena, state->clashing, (applied_relation){applying, given});
  *all = circuit_and(&look->miter.logic, *all, conditions[at]);
  return CM_OK;
}

/* Finds the targets that a constraint names and that hold in the example. */
static cm_status find_applied(conflicts *state, wire constraint, wire *all) {
  spec_inspection *look = state->look;
  const circuit *logic = &look->spec->logic;
  state->search++;
  state->clashing.count = state->ahead.count = 0;
  PUSH(look->arena, state->ahead, wire_gate(constraint));
  for (size_t at = 0; at < state->ahead.count; at++) {
    uint32_t index = state->ahead.items[at];
    const gate *gate = &logic->gates.items[index];
    if (state->visited_in[index] == state->search)
      continue;
    state->visited_in[index] = state->search;
    if (state->target_of[index] && holds_in_example(look, gate_wire(index)))
      TRY(add_applied(state, state->target_of[index], all));
    for (size_t i = 0; i < gate->count && !state->target_of[index]; i++)
      PUSH(look->arena, state->ahead, wire_gate(gate_operands(logic, gate)[i]));
  }
  return CM_OK;
}

static cm_status tell_conflict(conflicts *state, const constraint *broken, wire clash) {
  spec_inspection *look = state->look;
  buffer labels = {.arena = look->arena};
  situation example;
  for (size_t i = 0; i < state->clashing.count; i++)
    buffer_format(&labels, "%s%s", i > 0 ? " and " : "", state->clashing.items[i].applying->label);
  NEED(buffer_string(&labels));
  TRY(generalize_example(look, look->possible, clash, &example));
  warn(look->job, "conflict", broken->where,
       "%s break%s %s %s; narrow a condition, for until then no test has such inputs", labels.bytes,
       state->clashing.count == 1 ? "s" : "", broken->label, example.text);
  for (size_t i = 0; i < state->clashing.count; i++) {
    applied_relation told = state->clashing.items[i];
    note(look->job, "conflict", told.applying->where, "%s gives %s", told.applying->label,
         told.given->name);
  }
  return CM_OK;
}

/* An M over causes alone is an ordinary constraint: no requirement takes part in it. */
static cm_status check_constraint(conflicts *state, const constraint *masking) {
  spec_inspection *look = state->look;
  wire untold = wire_not(masking->holds);
  for (size_t told = 0; told < MOST_PER_CONSTRAINT; told++) {
    bool found;
    wire clash = wire_not(masking->holds);
    TRY(find_example(look, look->possible, untold, &found));
    if (found)
      TRY(find_applied(state, masking->holds, &clash));
    if (!found || state->clashing.count == 0)
      break;
    if (is_told(&state->count))
      TRY(tell_conflict(state, masking, clash));
    untold = circuit_and(&look->miter.logic, untold, wire_not(clash));
  }
  return CM_OK;
}

cm_status check_conflicts(spec_inspection *look) {
  const spec *spec = look->spec;
  conflicts state = {.look = look};
  ALLOC(look->arena, state.visited_in, spec->logic.gates.count);
  ALLOC(look->arena, state.target_of, spec->logic.gates.count);
  for (size_t i = 0; i < target_count(spec); i++)
    state.target_of[wire_gate(target_at(spec, i)->value)] = target_at(spec, i);
  for (size_t i = 0; i < spec->conflicts.count; i++)
    TRY(check_constraint(&state, &spec->constraints.items[spec->conflicts.items[i]]));
  note_untold(look, "conflict", state.count);
  return CM_OK;
}
