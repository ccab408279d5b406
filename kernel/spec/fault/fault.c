#include "kernel/spec/fault/fault.h"

#include <assert.h>

#include "base/limits.h"
#include "base/phase.h"

typedef struct fault_lister {
  arena *arena;
  fault_list *list;
  const spec *spec;
  unsigned classes;
  uint32_t *operand_of; /* for each cause, the last gate found to have it as an operand */
} fault_lister;

static bool is_cause(const spec *spec, wire signal) {
  return wire_gate(signal) >= 1 && wire_gate(signal) <= spec->causes.count;
}

static bool is_written_and_or(const spec *spec, size_t index) {
  return spec->origins[index].written && spec->logic.gates.items[index].op != GATE_XOR;
}

uint64_t count_faults(const spec *spec, unsigned classes) {
  uint64_t count = 0, causes = spec->causes.count;
  for (size_t index = 1; index < spec->relation_gates; index++) {
    const gate *gate = &spec->logic.gates.items[index];
    count += 2 + 2 * (uint64_t)gate->count;
    if (classes == STUCK_FAULTS)
      continue;
    count += gate->count + (is_written_and_or(spec, index) ? 1 + 2 * causes : 0);
    for (size_t i = 0; i < gate->count; i++)
      count += is_cause(spec, gate_operands(&spec->logic, gate)[i]) ? causes - 1 : 0;
  }
  return count;
}

static cm_status add_place(fault_lister *state, size_t gate, size_t operand, wire right) {
  fault_list *list = state->list;
  PUSH(state->arena, list->places,
       (place){(uint32_t)gate, (uint32_t)operand, right, (uint32_t)list->faults.count});
  return CM_OK;
}

/* At the last place. The list has room for all. */
static void add_fault(fault_lister *state, fault_class class, wire wrong) {
  fault_list *list = state->list;
  list->faults.items[list->faults.count++] =
      (fault){(list->places.count - 1) & 0x1fffffff, class & 7, wrong};
}

static cm_status add_output_faults(fault_lister *state, size_t index) {
  const spec *spec = state->spec;
  const gate *gate = &spec->logic.gates.items[index];
  TRY(add_place(state, index, NO_INDEX, gate_wire(index)));
  add_fault(state, FAULT_STUCK, WIRE_FALSE);
  add_fault(state, FAULT_STUCK, WIRE_TRUE);
  if (state->classes == STUCK_FAULTS)
    return CM_OK;
  if (is_written_and_or(spec, index))
    add_fault(state, FAULT_OPERATOR,
              circuit_gate(&state->list->space.logic, gate->op == GATE_AND ? GATE_OR : GATE_AND,
                           gate_operands(&spec->logic, gate), gate->count));
  return CM_OK;
}

static cm_status add_operand_faults(fault_lister *state, size_t index, size_t position,
                                    wire operand) {
  PUSH(state->arena, state->list->uses[wire_gate(operand)], (uint32_t)state->list->places.count);
  TRY(add_place(state, index, position, operand));
  add_fault(state, FAULT_STUCK, WIRE_FALSE);
  add_fault(state, FAULT_STUCK, WIRE_TRUE);
  if (state->classes == STUCK_FAULTS)
    return CM_OK;
  add_fault(state, FAULT_NEGATED, wire_not(operand));
  if (!is_cause(state->spec, operand))
    return CM_OK;
  state->operand_of[wire_gate(operand) - 1] = (uint32_t)index;
  for (size_t other = 0; other < state->spec->causes.count; other++)
    if (wire_gate(cause_wire(other)) != wire_gate(operand))
      add_fault(state, FAULT_REPLACED, wire_is(cause_wire(other), !wire_negated(operand)));
  return CM_OK;
}

static cm_status add_extra_faults(fault_lister *state, size_t index) {
  const gate *gate = &state->spec->logic.gates.items[index];
  TRY(add_place(state, index, gate->count, gate->op == GATE_AND ? WIRE_TRUE : WIRE_FALSE));
  for (size_t other = 0; other < state->spec->causes.count; other++)
    if (state->operand_of[other] != index) {
      add_fault(state, FAULT_EXTRA, cause_wire(other));
      add_fault(state, FAULT_EXTRA, wire_not(cause_wire(other)));
    }
  return CM_OK;
}

static cm_status add_all_faults(fault_lister *state) {
  const spec *spec = state->spec;
  fault_list *list = state->list;
  for (size_t index = 1; index < list->gate_count; index++) {
    const gate *gate = &spec->logic.gates.items[index];
    list->first_place[index] = (uint32_t)list->places.count;
    TRY(add_output_faults(state, index));
    for (size_t i = 0; i < gate->count; i++)
      TRY(add_operand_faults(state, index, i, gate_operands(&spec->logic, gate)[i]));
    if (state->classes != STUCK_FAULTS && is_written_and_or(spec, index))
      TRY(add_extra_faults(state, index));
  }
  list->first_place[list->gate_count] = (uint32_t)list->places.count;
  TRY(add_place(state, list->gate_count, NO_INDEX, WIRE_FALSE));
  return list->space.logic.status;
}

cm_status list_faults(job *job, arena *arena, const spec *spec, unsigned classes,
                      fault_list *list) {
  uint64_t count = count_faults(spec, classes);
  if (count > LIMIT_FAULTS)
    return refuse(job, NOWHERE, "the spec has about %s faults, and the limit is %s; %s",
                  grouped(count).text, grouped(LIMIT_FAULTS).text,
                  count_faults(spec, STUCK_FAULTS) <= LIMIT_FAULTS
                      ? "use --strategy mcdc, which has far fewer"
                      : "split the spec, or use --strategy tway");

  phase listing = phase_begin(job, "fault listing");
  *list = (fault_list){.gate_count = spec->relation_gates};
  fault_lister state = {arena, list, spec, classes, NULL};
  TRY(rule_space_open(arena, spec, false, &list->space));
  ALLOC(arena, list->faults.items, count);
  ALLOC(arena, list->first_place, list->gate_count + 1);
  ALLOC(arena, list->uses, list->gate_count);
  ALLOC(arena, list->is_effect, list->gate_count);
  ALLOC(arena, state.operand_of, spec->causes.count);
  for (size_t i = 0; i < spec->effects.count; i++)
    list->is_effect[wire_gate(spec->effects.items[i].value)] = true;
  TRY(add_all_faults(&state));
  assert(list->faults.count <= count);
  phase_end(&listing, 0, "%s faults at %s places", grouped(list->faults.count).text,
            grouped(place_count(list)).text);
  return CM_OK;
}

cm_status copy_faults(arena *arena, const index_list *faults, index_list *copy) {
  *copy = (index_list){.count = faults->count, .capacity = faults->count};
  NEED(copy->items = arena_copy(arena, faults->items, faults->count, sizeof *faults->items));
  return CM_OK;
}
