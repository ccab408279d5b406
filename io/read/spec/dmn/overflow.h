/* Keeping tests away from numbers that are too large to work out, as a power may be. */
#pragma once

#include "model/dataflow.h"

/* Makes a test valid only where nothing overflows, in a graph that rounds. A graph in which nothing
   can overflow stays as it is. */
cm_status exclude_overflow(arena *scratch, dataflow *flow);
