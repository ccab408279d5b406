#include "kernel/logic/translate.h"

#include "base/sort.h"
#include "kernel/logic/order.h"

cm_status schedule_gates(arena *arena, const circuit *logic, const wire *wires, size_t count,
                         gate_schedule *plan) {
  *plan = (gate_schedule){.logic = logic, .wires = wires, .wire_count = count, .widest = 1};
  TRY(order_gates(arena, logic, wires, count, &plan->gates));
  ALLOC(arena, plan->last_use, logic->gates.count);
  for (uint32_t place = 0; place < plan->gates.count; place++) {
    const gate *gate = &logic->gates.items[plan->gates.items[place]];
    plan->widest = MAX(plan->widest, gate->count);
    for (size_t i = 0; i < gate->count; i++)
      plan->last_use[wire_gate(gate_operands(logic, gate)[i])] = place;
  }
  for (size_t i = 0; i < count; i++)
    plan->last_use[wire_gate(wires[i])] = UINT32_MAX;
  return CM_OK;
}

cm_status translation_open(arena *arena, const gate_schedule *plan, diagram *dd,
                           diagram_translation *work) {
  *work =
      (diagram_translation){plan, dd, .function_count = plan->logic->gates.count + plan->widest};
  ALLOC(arena, work->functions, work->function_count);
  ALLOC(arena, work->sorted, plan->widest);
  return CM_OK;
}

static bdd wire_function(const diagram_translation *work, wire signal) {
  return work->functions[wire_gate(signal)] ^ wire_negated(signal);
}

/* Lists a gate's operands by their top level, negated for an OR. */
static void take_parts(diagram_translation *work, const gate *gate, bdd *parts) {
  const wire *operands = gate_operands(work->plan->logic, gate);
  for (size_t i = 0; i < gate->count; i++) {
    bdd f = wire_function(work, operands[i]) ^ (gate->op == GATE_OR);
    work->sorted[i] = (uint64_t)diagram_level(work->dd, f) << 32 | f;
  }
  sort_words(work->sorted, gate->count);
  parts[0] = gate->op == GATE_XOR ? BDD_FALSE : BDD_TRUE;
  for (size_t i = 0; i < gate->count; i++) {
    parts[i] = (bdd)work->sorted[i];
    if (work->plan->last_use[wire_gate(operands[i])] == work->place)
      work->functions[wire_gate(operands[i])] = BDD_FALSE;
  }
  work->gap = 1;
}

/* Joins neighbours, then neighbouring results, which keeps the partial ones small. */
static cm_status build_gate(diagram_translation *work, const gate *gate, bdd *result) {
  bdd *parts = work->functions + work->plan->logic->gates.count;
  if (!work->gap)
    take_parts(work, gate, parts);
  for (; work->gap < gate->count; work->gap *= 2, work->part = 0)
    for (; work->part + work->gap < gate->count; work->part += 2 * work->gap) {
      bdd *f = &parts[work->part], *g = f + work->gap;
      bdd joined = (gate->op == GATE_XOR ? diagram_xor : diagram_and)(work->dd, *f, *g);
      TRY(work->dd->status);
      *f = joined;
      *g = BDD_FALSE;
      work->operations++;
    }
  *result = parts[0] ^ (gate->op == GATE_OR);
  work->gap = 0;
  return CM_OK;
}

cm_status translation_advance(diagram_translation *work) {
  const gate_schedule *plan = work->plan;
  for (; work->place < plan->gates.count; work->place++) {
    uint32_t index = plan->gates.items[work->place];
    const gate *gate = &plan->logic->gates.items[index];
    if (gate->op == GATE_INPUT)
      work->functions[index] = diagram_variable(work->dd, gate->first);
    else
      TRY(build_gate(work, gate, &work->functions[index]));
    TRY(work->dd->status);
  }
  return CM_OK;
}

void translation_collect(const diagram_translation *work, bdd *functions) {
  for (size_t i = 0; i < work->plan->wire_count; i++)
    functions[i] = wire_function(work, work->plan->wires[i]);
}

static cm_status add_wires(arena *scratch, diagram *dd, const circuit *logic, const wire *wires,
                           size_t count, bdd *functions) {
  gate_schedule plan;
  diagram_translation work;
  TRY(dd->status);
  TRY(schedule_gates(scratch, logic, wires, count, &plan));
  TRY(translation_open(scratch, &plan, dd, &work));
  TRY(translation_advance(&work));
  translation_collect(&work, functions);
  return CM_OK;
}

cm_status diagram_add_wires(diagram *dd, const circuit *logic, const wire *wires, size_t count,
                            bdd *functions) {
  arena *scratch = arena_child(dd->arena);
  NEED(scratch);
  cm_status status = add_wires(scratch, dd, logic, wires, count, functions);
  arena_free(scratch);
  return status;
}
