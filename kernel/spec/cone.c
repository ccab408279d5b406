#include "kernel/spec/cone.h"

cm_status mark_cone(arena *arena, const circuit *logic, wire root, bool **in_cone) {
  ALLOC(arena, *in_cone, logic->gates.count);
  (*in_cone)[wire_gate(root)] = true;
  for (size_t index = wire_gate(root); index > 0; index--) {
    const gate *gate = &logic->gates.items[index];
    for (size_t i = 0; i < gate->count && (*in_cone)[index]; i++)
      (*in_cone)[wire_gate(gate_operands(logic, gate)[i])] = true;
  }
  return CM_OK;
}

cm_status map_operands(arena *arena, const circuit *logic, size_t index, const wire *image,
                       wire_list *operands) {
  const gate *gate = &logic->gates.items[index];
  operands->count = 0;
  for (size_t i = 0; i < gate->count; i++)
    PUSH(arena, *operands, wire_image(image, gate_operands(logic, gate)[i]));
  return CM_OK;
}
