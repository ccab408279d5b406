/* The parts of a slip_list that only describe its graph. */
#pragma once

#include "kernel/spec/slip/slip.h"

/* Sets `users`, `dependents` and `is_result`, and a site for each node. */
cm_status link_nodes(arena *arena, slip_list *list);

/* For a slip's `reads`. Where it needs no other node, that is the site's own. */
uint32_t node_read_beside(const slip_list *list, uint32_t site, uint32_t wrong);

/* Extends `ranges` to all nodes. */
cm_status find_plain_comparisons(arena *arena, slip_list *list);
