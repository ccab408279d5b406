/* Specs without structure, on which a decision diagram grows with the number of rules. */
#pragma once

#include "base/arena.h"

/* The text of a spec whose layers of nodes each mix the layer before. It has four effects and
   three short constraints, and its last layer is named n0, n1, ... */
const char *tangled_spec(arena *arena, uint64_t seed, size_t causes, size_t layers);
