#include "kernel/spec/fault/miter.h"

/* A change at `gate` is seen if `early` holds; or if it `reaches` the gate that all its other ways
   pass, and is seen from there. */
typedef struct dominator_step {
  uint32_t gate, next; /* `next` is NO_INDEX if there is no such gate */
  wire early, reaches;
  wire leaves; /* the change gets through the cone: implied by being seen, and a solver's hint */
} dominator_step;

cm_status miter_open(arena *arena, const fault_list *list, bool with_paths, miter *miter) {
  *miter = (struct miter){.arena = arena, .list = list, .with_paths = with_paths};
  TRY(circuit_copy(arena, &list->space.logic, &miter->logic));
  ALLOC(arena, miter->seen, list->gate_count);
  ALLOC(arena, miter->changed, list->gate_count);
  ALLOC(arena, miter->path, list->gate_count);
  ALLOC(arena, miter->ahead.pending, words_for(list->gate_count));
  for (size_t gate = 0; gate < list->gate_count; gate++) {
    miter->seen[gate] = list->is_effect[gate] ? WIRE_TRUE : NO_INDEX;
    miter->changed[gate] = gate_wire(gate);
  }
  return CM_OK;
}

void miter_reset(miter *miter) {
  miter->logic.gates.count = miter->list->space.logic.gates.count;
  miter->logic.operands.count = miter->list->space.logic.operands.count;
  while (miter->built.count > 0)
    miter->seen[miter->built.items[--miter->built.count]] = NO_INDEX;
}

static wire fold_operands(miter *miter, gate_op op) {
  wire folded = circuit_fold(&miter->logic, op, miter->operands.items, miter->operands.count);
  miter->operands.count = 0;
  return folded;
}

/* No other operand decides the place's gate. */
static cm_status passes_gate(miter *miter, const place *at, wire *passes) {
  const circuit *logic = &miter->list->space.logic;
  const gate *gate = &logic->gates.items[at->gate];
  for (size_t i = 0; i < gate->count && gate->op != GATE_XOR && at->operand != NO_INDEX; i++)
    if (i != at->operand)
      PUSH(miter->arena, miter->operands,
           wire_is(gate_operands(logic, gate)[i], gate->op == GATE_AND));
  *passes = fold_operands(miter, GATE_AND);
  return CM_OK;
}

/* Copies the gates that a flip of `through->gate` reaches, up to one that every way passes. */
static cm_status copy_cone(miter *miter, dominator_step *through) {
  const circuit *logic = &miter->list->space.logic;
  uint32_t index = through->gate;
  miter->changed[index] = wire_not(gate_wire(index));
  frontier_spread(&miter->ahead, miter->list, index);
  while (miter->ahead.count > 0) {
    index = frontier_take(&miter->ahead, index);
    miter->changed[index] = circuit_fold_image(&miter->logic, logic, index, miter->changed);
    PUSH(miter->arena, miter->cone, index);
    if (miter->ahead.count > 0)
      frontier_spread(&miter->ahead, miter->list, index);
    else
      through->next = index;
  }
  return CM_OK;
}

static wire differs(miter *miter, uint32_t gate) {
  return circuit_xor(&miter->logic, gate_wire(gate), miter->changed[gate]);
}

static cm_status path_from(miter *miter, uint32_t gate, wire *onward) {
  index_list uses = miter->list->uses[gate];
  for (size_t i = 0; i < uses.count; i++)
    PUSH(miter->arena, miter->operands, miter->path[miter->list->places.items[uses.items[i]].gate]);
  *onward = fold_operands(miter, GATE_OR);
  return CM_OK;
}

/* Some chain of changed gates leads from the flipped one to an effect or to the cone's end. */
static cm_status add_paths(miter *miter, const dominator_step *through) {
  for (size_t i = miter->cone.count; i-- > 0;) {
    uint32_t gate = miter->cone.items[i];
    wire onward = WIRE_TRUE;
    if (gate != through->next && !miter->list->is_effect[gate])
      TRY(path_from(miter, gate, &onward));
    miter->path[gate] = circuit_and(&miter->logic, differs(miter, gate), onward);
  }
  return CM_OK;
}

static cm_status pass_cone(miter *miter, dominator_step *through) {
  TRY(copy_cone(miter, through));
  if (miter->with_paths) {
    TRY(add_paths(miter, through));
    TRY(path_from(miter, through->gate, &through->leaves));
  }
  for (size_t i = 0; i < miter->cone.count; i++) {
    uint32_t gate = miter->cone.items[i];
    if (gate == through->next)
      through->reaches = miter->with_paths ? miter->path[gate] : differs(miter, gate);
    else if (miter->list->is_effect[gate])
      PUSH(miter->arena, miter->operands,
           miter->with_paths ? miter->path[gate] : differs(miter, gate));
    miter->changed[gate] = gate_wire(gate);
  }
  through->early = fold_operands(miter, GATE_OR);
  miter->changed[through->gate] = gate_wire(through->gate);
  miter->cone.count = 0;
  return CM_OK;
}

static cm_status observe_gate(miter *miter, uint32_t gate, wire *seen) {
  const fault_list *list = miter->list;
  while (gate != NO_INDEX && miter->seen[gate] == NO_INDEX) {
    dominator_step through = {gate, NO_INDEX, WIRE_FALSE, WIRE_FALSE, WIRE_TRUE};
    if (list->uses[gate].count == 1) {
      const place *use = &list->places.items[list->uses[gate].items[0]];
      through.next = use->gate;
      TRY(passes_gate(miter, use, &through.reaches));
    } else {
      TRY(pass_cone(miter, &through));
    }
    PUSH(miter->arena, miter->steps, through);
    gate = through.next;
  }
  *seen = gate == NO_INDEX ? WIRE_FALSE : miter->seen[gate];
  while (miter->steps.count > 0) {
    dominator_step through = miter->steps.items[--miter->steps.count];
    wire late = circuit_and(&miter->logic, through.reaches, *seen);
    *seen =
        circuit_and(&miter->logic, through.leaves, circuit_or(&miter->logic, through.early, late));
    miter->seen[through.gate] = *seen;
    PUSH(miter->arena, miter->built, through.gate);
  }
  return CM_OK;
}

cm_status observe_place(miter *miter, size_t place, wire *seen) {
  const struct place *at = &miter->list->places.items[place];
  wire passes;
  TRY(observe_gate(miter, at->gate, seen));
  TRY(passes_gate(miter, at, &passes));
  *seen = circuit_and(&miter->logic, passes, *seen);
  return miter->logic.status;
}

cm_status observe_faults(miter *miter, const uint32_t *faults, size_t count, wire *revealed) {
  const fault *all = miter->list->faults.items;
  circuit *logic = &miter->logic;
  wire right = fault_place(miter->list, faults[0])->right, seen;
  TRY(observe_place(miter, all[faults[0]].place, &seen));
  wire differ = WIRE_FALSE;
  for (int value = 0; value <= 1; value++) {
    for (size_t i = 0; i < count; i++)
      PUSH(miter->arena, miter->operands, wire_is(all[faults[i]].wrong, !value));
    wire other = fold_operands(miter, GATE_OR);
    differ = circuit_or(logic, differ, circuit_and(logic, wire_is(right, value), other));
  }
  *revealed = circuit_and(logic, seen, differ);
  return logic->status;
}
