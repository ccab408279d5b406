/* What the constraints leave of a task's factors. Feature models lose most of theirs this way. */
#pragma once

#include "kernel/params/encoding/row_builder.h"

/* Finds every impossible value, and the factors that propagation shows to follow another. `*known`
   is NULL if there is neither. */
cm_status simplify_factors(arena *arena, row_builder *rows, factor_facts **known);
