/* Rabin and Scott's subset construction, for graphs in which data decides where a transition leads.
 */
#pragma once

#include "kernel/machine/graph.h"

/* Gives, in the job's arena, a graph with the same walks of up to `length` steps, in which a
   node's arcs have different transitions, in the order declared. Gives up if that is `exploded`. */
cm_status graph_determinize(job *job, const graph *given, uint32_t length, graph *paths,
                            bool *exploded);
