/* Values for the causes that merged rules leave free. */
#pragma once

#include "model/spec.h"

/* Further rules would reveal little more. */
enum { FREE_CAUSE_RULES = 4096 };

/* `rules` and `any` hold an item for each cause of each of `count` valid rules. Gives the causes
   that `any` marks the valid values that reveal the most faults, as far as a fixed budget goes. */
cm_status fill_free_causes(job *job, const spec *spec, bool *rules, const bool *any, size_t count);
