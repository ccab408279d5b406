/* A fault gives way only to one at the same gate or at an earlier one, so no two give way to each
   other; but a cause with one use gives way to that use, which stays for it. */
#include "kernel/spec/fault/collapse.h"

typedef struct collapser {
  const fault_list *list;
  uint64_t *revealable; /* a bit for each fault */
  uint32_t *extra_at;   /* for each wire, the last gate at which it is a revealable extra operand */

  /* Of the gate at hand. */
  uint32_t index;
  gate_op op;
  bool has_stuck_operand[2]; /* a revealable fault, for each value */
  bool has_extra, has_private_operand;
} collapser;

static bool has_one_use(const fault_list *list, size_t gate) {
  return list->uses[gate].count == 1 && !list->is_effect[gate];
}

/* An operand that is an operator with no other use has the same stuck-at faults as that. */
static bool is_private(const fault_list *list, wire operand) {
  uint32_t gate = wire_gate(operand);
  return list->space.logic.gates.items[gate].op != GATE_INPUT && gate > 0 &&
         has_one_use(list, gate);
}

static void survey_gate(collapser *state, uint32_t index) {
  const fault_list *list = state->list;
  const gate *here = &list->space.logic.gates.items[index];
  *state = (collapser){list, state->revealable, state->extra_at, index, .op = here->op};
  size_t at = list->first_place[index] + 1;
  for (size_t i = 0; i < here->count; i++, at++) {
    state->has_private_operand |= is_private(list, list->places.items[at].right);
    for (int value = 0; value < 2; value++)
      state->has_stuck_operand[value] |= bit_get(state->revealable, stuck_fault(list, at, value));
  }
  uint32_t end = list->places.items[list->first_place[index + 1]].first_fault;
  for (uint32_t extra = list->places.items[at].first_fault; extra < end; extra++)
    if (bit_get(state->revealable, extra)) {
      state->extra_at[list->faults.items[extra].wrong] = index;
      state->has_extra = true;
    }
}

/* The operands stuck at the value that decides their gate are all one fault. */
static bool stuck_gives_way(const collapser *state, const place *at, bool value) {
  if (at->operand == NO_INDEX)
    return state->op == GATE_INPUT ? has_one_use(state->list, state->index)
                                   : state->op != GATE_XOR && state->has_stuck_operand[value];
  if (state->op != GATE_XOR && value == (state->op == GATE_OR))
    return at->operand > 0 || state->has_private_operand || state->has_extra;
  return is_private(state->list, at->right);
}

static bool gives_way(const collapser *state, uint32_t index) {
  fault each = state->list->faults.items[index];
  switch ((fault_class)each.class) {
  case FAULT_STUCK:
    return stuck_gives_way(state, fault_place(state->list, index), each.wrong == WIRE_TRUE);
  case FAULT_OPERATOR: /* to an operand that alone decides the gate */
    return state->has_stuck_operand[state->op == GATE_AND];
  case FAULT_NEGATED: /* to the operand stuck at either value */
    return true;
  case FAULT_REPLACED: /* to the same cause as an extra operand */
    return state->extra_at[each.wrong] == state->index;
  default:
    return false;
  }
}

cm_status collapse_faults(arena *arena, const fault_list *list, const index_list *revealable,
                          index_list *kept) {
  collapser state = {.list = list};
  ALLOC(arena, state.revealable, words_for(list->faults.count));
  ALLOC(arena, state.extra_at, 2 * list->gate_count);
  for (size_t i = 0; i < revealable->count; i++)
    bit_set(state.revealable, revealable->items[i]);
  *kept = (index_list){0};
  RESERVE(arena, *kept, revealable->count);
  for (size_t i = 0; i < revealable->count; i++) {
    uint32_t index = revealable->items[i], gate = fault_place(list, index)->gate;
    if (gate != state.index)
      survey_gate(&state, gate);
    if (!gives_way(&state, index))
      kept->items[kept->count++] = index;
  }
  return CM_OK;
}
