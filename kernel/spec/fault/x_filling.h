/* X-filling: values for the causes that merged rules leave free, by hill climbing. */
#pragma once

#include "model/spec.h"

/* `rules` and `any` hold an item for each cause of each of `count` valid rules. Gives the causes
   that `any` marks the valid values that reveal the most faults, as far as a fixed budget goes. */
cm_status fill_free_causes(job *job, const spec *spec, bool *rules, const bool *any, size_t count);
