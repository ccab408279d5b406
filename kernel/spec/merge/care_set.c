#include "kernel/spec/merge/care_set.h"

/* Joins the constraints that use no relation. */
static cm_status find_care_set(arena *arena, const spec *original, circuit *logic, wire *care) {
  bool *related;
  ALLOC(arena, related, logic->gates.count);
  for (size_t i = original->causes.count + 1; i < logic->gates.count; i++) {
    const gate *next = &logic->gates.items[i];
    related[i] = i < original->relation_gates;
    for (size_t k = 0; k < next->count; k++)
      related[i] |= related[wire_gate(gate_operands(logic, next)[k])];
  }
  wire_list parts = {0};
  for (size_t i = 0; i < original->constraints.count; i++)
    if (!related[wire_gate(original->constraints.items[i].holds)])
      PUSH(arena, parts, original->constraints.items[i].holds);
  *care = circuit_fold(logic, GATE_AND, parts.items, parts.count);
  return logic->status;
}

cm_status restrict_to_care_set(arena *arena, const spec *original, const spec **restricted) {
  spec *copy = arena_copy(arena, original, 1, sizeof *original);
  NEED(copy);
  circuit *logic = &copy->logic;
  wire care, *image;
  TRY(circuit_copy(arena, &original->logic, logic));
  TRY(find_care_set(arena, original, logic, &care));
  *restricted = care == WIRE_TRUE ? NULL : copy;

  ALLOC(arena, image, original->logic.gates.count);
  for (size_t i = 1; *restricted && i < original->logic.gates.count; i++) {
    const gate *next = &original->logic.gates.items[i];
    image[i] = next->op == GATE_INPUT ? gate_wire(i)
                                      : circuit_fold_image(logic, &original->logic, i, image);
    if (next->op != GATE_INPUT && next->count > 1 && i < original->relation_gates)
      image[i] = circuit_and(logic, image[i], care);
  }
  NEED(copy->effects.items =
           arena_copy(arena, original->effects.items, original->effects.count, sizeof(target)));
  for (size_t i = 0; i < copy->effects.count; i++)
    copy->effects.items[i].value = wire_image(image, copy->effects.items[i].value);
  copy->valid = wire_image(image, original->valid);
  return logic->status;
}
