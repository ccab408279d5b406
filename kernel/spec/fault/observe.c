#include "kernel/spec/fault/observe.h"

/* A change at `gate` is seen if `early` holds; or if it `reaches` the gate that all its other ways
   pass, and is seen from there. */
typedef struct passage {
  uint32_t gate, next; /* `next` is NO_INDEX if there is no such gate */
  wire early, reaches;
  wire leaves; /* the change gets through the cone: implied by being seen, and a solver's hint */
} passage;

cm_status observer_open(arena *arena, const fault_list *list, bool with_paths, observer *watch) {
  *watch = (observer){.arena = arena, .list = list, .with_paths = with_paths};
  TRY(circuit_copy(arena, &list->space.logic, &watch->logic));
  ALLOC(arena, watch->seen, list->gate_count);
  ALLOC(arena, watch->changed, list->gate_count);
  ALLOC(arena, watch->path, list->gate_count);
  ALLOC(arena, watch->ahead.pending, words_for(list->gate_count));
  for (size_t gate = 0; gate < list->gate_count; gate++) {
    watch->seen[gate] = list->is_effect[gate] ? WIRE_TRUE : NO_INDEX;
    watch->changed[gate] = gate_wire(gate);
  }
  return CM_OK;
}

void observer_reset(observer *watch) {
  watch->logic.gates.count = watch->list->space.logic.gates.count;
  watch->logic.operands.count = watch->list->space.logic.operands.count;
  while (watch->built.count > 0)
    watch->seen[watch->built.items[--watch->built.count]] = NO_INDEX;
}

static wire fold_operands(observer *watch, gate_op op) {
  wire folded = circuit_fold(&watch->logic, op, watch->operands.items, watch->operands.count);
  watch->operands.count = 0;
  return folded;
}

/* No other operand decides the place's gate. */
static cm_status passes_gate(observer *watch, const place *at, wire *passes) {
  const circuit *logic = &watch->list->space.logic;
  const gate *gate = &logic->gates.items[at->gate];
  for (size_t i = 0; i < gate->count && gate->op != GATE_XOR && at->operand != NO_INDEX; i++)
    if (i != at->operand)
      PUSH(watch->arena, watch->operands,
           wire_is(gate_operands(logic, gate)[i], gate->op == GATE_AND));
  *passes = fold_operands(watch, GATE_AND);
  return CM_OK;
}

/* Copies the gates that a flip of `through->gate` reaches, up to one that every way passes. */
static cm_status copy_cone(observer *watch, passage *through) {
  const circuit *logic = &watch->list->space.logic;
  uint32_t index = through->gate;
  watch->changed[index] = wire_not(gate_wire(index));
  frontier_spread(&watch->ahead, watch->list, index);
  while (watch->ahead.count > 0) {
    index = frontier_take(&watch->ahead, index);
    const gate *gate = &logic->gates.items[index];
    for (size_t i = 0; i < gate->count; i++) {
      wire operand = gate_operands(logic, gate)[i];
      PUSH(watch->arena, watch->operands,
           watch->changed[wire_gate(operand)] ^ wire_negated(operand));
    }
    watch->changed[index] = fold_operands(watch, gate->op);
    PUSH(watch->arena, watch->cone, index);
    if (watch->ahead.count > 0)
      frontier_spread(&watch->ahead, watch->list, index);
    else
      through->next = index;
  }
  return CM_OK;
}

static wire differs(observer *watch, uint32_t gate) {
  return circuit_xor(&watch->logic, gate_wire(gate), watch->changed[gate]);
}

static cm_status path_from(observer *watch, uint32_t gate, wire *onward) {
  index_list uses = watch->list->uses[gate];
  for (size_t i = 0; i < uses.count; i++)
    PUSH(watch->arena, watch->operands, watch->path[watch->list->places.items[uses.items[i]].gate]);
  *onward = fold_operands(watch, GATE_OR);
  return CM_OK;
}

/* Some chain of changed gates leads from the flipped one to an effect or to the cone's end. */
static cm_status add_paths(observer *watch, const passage *through) {
  for (size_t i = watch->cone.count; i-- > 0;) {
    uint32_t gate = watch->cone.items[i];
    wire onward = WIRE_TRUE;
    if (gate != through->next && !watch->list->is_effect[gate])
      TRY(path_from(watch, gate, &onward));
    watch->path[gate] = circuit_and(&watch->logic, differs(watch, gate), onward);
  }
  return CM_OK;
}

static cm_status pass_cone(observer *watch, passage *through) {
  TRY(copy_cone(watch, through));
  if (watch->with_paths) {
    TRY(add_paths(watch, through));
    TRY(path_from(watch, through->gate, &through->leaves));
  }
  for (size_t i = 0; i < watch->cone.count; i++) {
    uint32_t gate = watch->cone.items[i];
    if (gate == through->next)
      through->reaches = watch->with_paths ? watch->path[gate] : differs(watch, gate);
    else if (watch->list->is_effect[gate])
      PUSH(watch->arena, watch->operands,
           watch->with_paths ? watch->path[gate] : differs(watch, gate));
    watch->changed[gate] = gate_wire(gate);
  }
  through->early = fold_operands(watch, GATE_OR);
  watch->changed[through->gate] = gate_wire(through->gate);
  watch->cone.count = 0;
  return CM_OK;
}

static cm_status observe_gate(observer *watch, uint32_t gate, wire *seen) {
  const fault_list *list = watch->list;
  while (gate != NO_INDEX && watch->seen[gate] == NO_INDEX) {
    passage through = {gate, NO_INDEX, WIRE_FALSE, WIRE_FALSE, WIRE_TRUE};
    if (list->uses[gate].count == 1) {
      const place *use = &list->places.items[list->uses[gate].items[0]];
      through.next = use->gate;
      TRY(passes_gate(watch, use, &through.reaches));
    } else {
      TRY(pass_cone(watch, &through));
    }
    PUSH(watch->arena, watch->passages, through);
    gate = through.next;
  }
  *seen = gate == NO_INDEX ? WIRE_FALSE : watch->seen[gate];
  while (watch->passages.count > 0) {
    passage through = watch->passages.items[--watch->passages.count];
    wire late = circuit_and(&watch->logic, through.reaches, *seen);
    *seen =
        circuit_and(&watch->logic, through.leaves, circuit_or(&watch->logic, through.early, late));
    watch->seen[through.gate] = *seen;
    PUSH(watch->arena, watch->built, through.gate);
  }
  return CM_OK;
}

cm_status observe_place(observer *watch, size_t place, wire *seen) {
  const struct place *at = &watch->list->places.items[place];
  wire passes;
  TRY(observe_gate(watch, at->gate, seen));
  TRY(passes_gate(watch, at, &passes));
  *seen = circuit_and(&watch->logic, passes, *seen);
  return watch->logic.status;
}

cm_status observe_faults(observer *watch, const uint32_t *faults, size_t count, wire *revealed) {
  const fault *all = watch->list->faults.items;
  circuit *logic = &watch->logic;
  wire right = fault_place(watch->list, faults[0])->right, seen;
  TRY(observe_place(watch, all[faults[0]].place, &seen));
  wire differ = WIRE_FALSE;
  for (int value = 0; value <= 1; value++) {
    for (size_t i = 0; i < count; i++)
      PUSH(watch->arena, watch->operands, wire_is(all[faults[i]].wrong, !value));
    wire other = fold_operands(watch, GATE_OR);
    differ = circuit_or(logic, differ, circuit_and(logic, wire_is(right, value), other));
  }
  *revealed = circuit_and(logic, seen, differ);
  return logic->status;
}
