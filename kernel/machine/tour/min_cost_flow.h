/* Minimum-cost flow without capacities, by the primal-dual method: Dijkstra's distances make the
   cheapest arcs tight, and Goldberg and Tarjan's push-relabel method fills them (Ahuja, Magnanti
   and Orlin, 9.8 and 7.7). */
#pragma once

#include "kernel/machine/tour/route.h"

/* Adds to `flows` the cheapest traffic that evens out each node's `excess`, which it uses up. An
   arc costs 1, or nothing if it enters `free_node`. The nodes with arcs must be strongly connected.
   `potentials` are zero at first. Given those and the flows of an earlier call, which may have been
   lessened since, it only has the new excess to move. `problem` gets the work. */
cm_status balance_flow(routing_problem *problem, const graph *network, uint32_t free_node,
                       int64_t *excess, int64_t *potentials, uint64_t *flows);
