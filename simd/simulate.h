/* `simulate` for any instruction set. The including file defines TARGET, its function attribute. */
#pragma once

#include "simd/line.h"

static TARGET void simulate(const line_circuit *circuit, size_t first, size_t end) {
  static const uint64_t negations[] = {0, UINT64_MAX};
  const line_gate *gates = circuit->gates;
  const uint32_t *flip_of = circuit->flip_of;
  const line_vector *flips = (const line_vector *)circuit->flips;
  line_vector *lines = (line_vector *)circuit->lines;
  for (size_t index = first; index < end; index++) {
    size_t left = gates[index].operands[0], right = gates[index].operands[1], flip = flip_of[index];
    uint64_t is_xor = (uint64_t)(int64_t)gates[index].is_xor;
    FOR_LINE_VECTORS {
      line_vector a = lines[left / 2 * LINE_VECTORS + v] ^ negations[left % 2];
      line_vector b = lines[right / 2 * LINE_VECTORS + v] ^ negations[right % 2];
      lines[index * LINE_VECTORS + v] =
          (a & b) ^ ((a | b) & is_xor) ^ flips[flip * LINE_VECTORS + v];
    }
  }
}
