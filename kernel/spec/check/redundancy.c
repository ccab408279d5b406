/* A stuck-at fault that no test reveals marks logic that the spec can do without. */
#include "kernel/spec/check/inspection.h"
#include "kernel/spec/fault/describe.h"

typedef struct redundancy_search {
  spec_inspection *look;
  bool *reported; /* for each relation */
  size_t dead, relations, operands;
} redundancy_search;

static cm_status tell_dead_relation(spec_inspection *look, const relation *dead, wire condition) {
  const char *name = dead->label;
  index_list culprits;
  const char *labels;
  TRY(blame_constraints(look, condition, &culprits, &labels));
  if (culprits.count > 0)
    warn(look->job, "dead-relation", dead->where,
         "%s never applies: its condition is ruled out by %s", name, labels);
  else
    warn(look->job, "dead-relation", dead->where, "%s never applies: its condition cannot hold",
         name);
  show_constraints(look, "dead-relation", &culprits);
  return CM_OK;
}

/* The relation applies in the example, and changes nothing. */
static cm_status tell_redundant_relation(spec_inspection *look, const target *given,
                                         size_t position) {
  const spec *spec = look->spec;
  const wire *conditions =
      gate_operands(&spec->logic, &spec->logic.gates.items[wire_gate(given->joined)]);
  const relation *idle = &spec->relations.items[given->relations.items[position]];
  size_t other = 0;
  while (other < given->relations.count &&
         (other == position || !holds_in_example(look, conditions[other])))
    other++;
  if (other == given->relations.count) {
    note(look->job, "redundant-relation", idle->where, "no effect changes if %s no longer gives %s",
         idle->label, given->name);
    return CM_OK;
  }
  situation example;
  wire both = circuit_and(&look->miter.logic, conditions[position], conditions[other]);
  const relation *covering = &spec->relations.items[given->relations.items[other]];
  TRY(generalize_example(look, spec->valid, both, &example));
  note(look->job, "redundant-relation", idle->where,
       "no effect changes if %s no longer gives %s: %s on line %u also does, for example %s",
       idle->label, given->name, covering->label, covering->where.line, example.text);
  return CM_OK;
}

static cm_status check_target(redundancy_search *state, const target *given, bool is_effect) {
  spec_inspection *look = state->look;
  size_t output = output_place(look, given->joined);
  bool is_impossible = is_effect && never_shows(look, output_place(look, given->value), false);
  for (size_t i = 0; i < given->relations.count; i++) {
    uint32_t index = given->relations.items[i];
    wire condition = look->list.places.items[output + 1 + i].right;
    if (!never_shows(look, output + 1 + i, false))
      continue;
    bool was_reported = state->reported[index], applies;
    state->reported[index] = true;
    if (was_reported || is_impossible)
      continue;
    TRY(find_example(look, look->spec->valid, condition, &applies));
    if (!applies && is_told(&state->dead))
      TRY(tell_dead_relation(look, &look->spec->relations.items[index], condition));
    if (applies && is_told(&state->relations))
      TRY(tell_redundant_relation(look, given, i));
  }
  return CM_OK;
}

static cm_status tell_redundant_operand(spec_inspection *look, size_t at, bool neutral) {
  const place *operand = &look->list.places.items[at];
  const origin *from = &look->spec->origins[operand->gate];
  uint32_t left_out = stuck_fault(&look->list, at, neutral);
  buffer text = {.arena = look->arena};
  index_list culprits;
  const char *labels;
  wire matters;
  TRY(observe_faults(&look->miter, &left_out, 1, &matters));
  TRY(blame_constraints(look, matters, &culprits, &labels));
  describe_place(&text, look->spec, operand);
  NEED(buffer_string(&text));
  note(look->job, "redundant-operand", from->where, "no effect changes without %s%s%s", text.bytes,
       culprits.count > 0 ? ", given " : "", labels);
  return CM_OK;
}

/* Where a whole operator can go, its operands are not told one by one. */
static cm_status check_operands(redundancy_search *state, size_t index) {
  spec_inspection *look = state->look;
  const gate *gate = &look->spec->logic.gates.items[index];
  size_t output = look->list.first_place[index];
  bool neutral = gate->op == GATE_AND;
  if (gate->count < 2 || (gate->op != GATE_XOR && never_shows(look, output, neutral)))
    return CM_OK;
  for (size_t at = output + 1; at <= output + gate->count; at++) {
    if (never_shows(look, at, neutral) && is_told(&state->operands))
      TRY(tell_redundant_operand(look, at, neutral));
  }
  return CM_OK;
}

cm_status check_relations(spec_inspection *look) {
  const spec *spec = look->spec;
  redundancy_search state = {.look = look};
  ALLOC(look->arena, state.reported, spec->relations.count);
  for (size_t i = 0; i < target_count(spec); i++)
    if (wire_gate(target_at(spec, i)->joined) < spec->relation_gates)
      TRY(check_target(&state, target_at(spec, i), i < spec->effects.count));
  for (size_t index = 1; index < spec->relation_gates; index++) {
    const origin *from = &spec->origins[index];
    if (from->written && from->relation != NO_INDEX && !state.reported[from->relation])
      TRY(check_operands(&state, index));
  }
  note_untold(look, "dead-relation", state.dead);
  note_untold(look, "redundant-relation", state.relations);
  note_untold(look, "redundant-operand", state.operands);
  return CM_OK;
}
