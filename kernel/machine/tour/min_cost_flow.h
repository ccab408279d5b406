/* Minimum-cost flow without capacities, by the primal-dual method: Dijkstra's distances make the
   cheapest arcs tight, and Dinic's blocking flows fill them (Ahuja, Magnanti and Orlin, 9.8). */
#pragma once

#include "kernel/machine/graph.h"

/* Adds to `flows` the cheapest traffic that evens out each node's `excess`, which it uses up. An
   arc costs 1, or nothing if it enters `free_node`. The nodes with arcs must be strongly connected.
   Adds the arcs that it looks at to `work`. */
cm_status balance_flow(job *job, const graph *network, uint32_t free_node, int64_t *excess,
                       uint64_t *flows, uint64_t *work);
