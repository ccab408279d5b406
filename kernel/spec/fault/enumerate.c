/* Sets one variable after another in every way, and drops a rule as soon as three-valued logic
   shows it to be invalid. So forty causes in a few exclusive groups are still a small spec. */
#include "kernel/spec/fault/enumerate.h"

#include "base/phase.h"
#include "kernel/spec/fault/knobs.h"

typedef struct rule_enumerator {
  const rule_space *space;
  index_list cone; /* the gates that validity depends on, falling */
  bool *in_cone;
  uint64_t *surely; /* for each wire, the lanes in which it holds whatever is still unset */
  uint64_t *lanes;
  bool *alive;
  uint64_t work;
} rule_enumerator;

static cm_status enumerator_open(arena *arena, size_t most, rule_enumerator *state) {
  const circuit *logic = &state->space->logic;
  ALLOC(arena, state->in_cone, logic->gates.count);
  ALLOC(arena, state->surely, 2 * logic->gates.count);
  ALLOC(arena, state->lanes, state->space->variables.count);
  ALLOC(arena, state->alive, 2 * most);
  state->surely[WIRE_TRUE] = UINT64_MAX;
  state->in_cone[wire_gate(state->space->valid)] = true;
  circuit_mark_cone(logic, state->in_cone);
  for (uint32_t index = wire_gate(state->space->valid); index > 0; index--)
    if (state->in_cone[index])
      PUSH(arena, state->cone, index);
  return CM_OK;
}

static void evaluate_partly(rule_enumerator *state, uint32_t index, size_t set_count) {
  const gate *gate = &state->space->logic.gates.items[index];
  uint64_t *surely = state->surely, yes = 0, no = UINT64_MAX;
  bool inverse = gate->op == GATE_AND;
  if (gate->op == GATE_INPUT) {
    yes = gate->first < set_count ? state->lanes[gate->first] : 0;
    no = gate->first < set_count ? ~yes : 0;
  }
  for (size_t i = 0; i < gate->count; i++) {
    wire operand = gate_operands(&state->space->logic, gate)[i] ^ inverse;
    uint64_t one = surely[operand], zero = surely[wire_not(operand)], was = yes;
    yes = gate->op == GATE_XOR ? (was & zero) | (no & one) : was | one;
    no = gate->op == GATE_XOR ? (was & one) | (no & zero) : no & zero;
  }
  surely[gate_wire(index) ^ inverse] = yes;
  surely[gate_wire(index) ^ !inverse] = no;
  state->work += gate->count + 1;
}

static void drop_invalid(rule_enumerator *state, rule_list *rules, size_t set_count) {
  for (size_t first = 0; first < rule_count(rules); first += WORD_BITS) {
    size_t count = lanes_from_run(rules, first, state->lanes);
    for (size_t at = state->cone.count; at-- > 0;)
      evaluate_partly(state, state->cone.items[at], set_count);
    for (size_t lane = 0; lane < count; lane++)
      state->alive[first + lane] = !(state->surely[wire_not(state->space->valid)] >> lane & 1);
  }
  rules_keep(rules, state->alive);
}

static cm_status set_both_ways(rule_list *rules, size_t variable) {
  for (size_t i = 0, count = rule_count(rules); i < count; i++) {
    TRY(rules_add(rules, NULL));
    rule_copy(rules, count + i, rule_at(rules, i));
    bit_set(rule_at(rules, count + i), variable);
  }
  return CM_OK;
}

cm_status enumerate_rules(job *job, const rule_space *space, size_t most, rule_list *rules,
                          bool *listed) {
  rule_enumerator state = {.space = space};
  phase listing = phase_begin(job, "rule enumeration");
  arena *scratch;
  NEED(scratch = arena_child(rules->arena));
  TRY(enumerator_open(scratch, most + 1, &state));
  TRY(rules_add(rules, NULL));
  *listed = true;
  for (size_t variable = 0; variable < space->variables.count && *listed; variable++) {
    TRY(job_poll(job));
    TRY(set_both_ways(rules, variable));
    if (state.in_cone[wire_gate(space->variables.items[variable])])
      drop_invalid(&state, rules, variable + 1);
    state.work += rule_count(rules) * rules->matrix.stride;
    *listed = rule_count(rules) <= most && state.work <= EXACT_ENUMERATION_WORK;
  }
  phase_end(&listing, state.work, "%s valid rules",
            *listed ? grouped(rule_count(rules)).text : "too many");
  arena_free(scratch);
  return CM_OK;
}
