/* Values' weights, which only bias the cells that no tuple depends on. */
#pragma once

#include "kernel/params/encoding/space.h"

/* Draws those cells of a complete suite anew, in the columns whose values have weights. */
cm_status apply_value_weights(const space *space, uint64_t seed, rowset *rows);
