/* Finding the gates that a wire depends on, and copying gates into another circuit. */
#pragma once

#include "model/circuit.h"

/* Gives a mark for each gate: whether it is in the root's fan-in cone. */
cm_status mark_cone(arena *arena, const circuit *logic, wire root, bool **in_cone);

/* Sets `operands` to the images of a gate's operands. */
cm_status map_operands(arena *arena, const circuit *logic, size_t index, const wire *image,
                       wire_list *operands);
