/* The parts of a slip_list that only describe its graph. */
#pragma once

#include "kernel/spec/slip/slip.h"

/* Sets `users`, `dependents` and `is_result`, and a site for each node. */
cm_status link_nodes(arena *arena, slip_list *list);

/* Extends `ranges` to all nodes. */
cm_status find_plain_comparisons(arena *arena, slip_list *list);
