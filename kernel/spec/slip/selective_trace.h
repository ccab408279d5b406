/* Selective trace: the faults that a change of some inputs can bear on, by the graph's structure
   alone. In the other lanes a test reveals a fault just as it did before the change. */
#pragma once

#include "kernel/spec/slip/slip.h"

typedef struct change_trace {
  const slip_list *list;
  uint64_t *of_input; /* the lanes in which it has changed; for the caller to set */
  uint64_t *of_node;  /* those in which its value may have */
  uint64_t *of_site;  /* those in which anything on its ways to the results may have */
} change_trace;

cm_status change_trace_open(arena *arena, const slip_list *list, change_trace *trace);

/* Follows `of_input` through the graph. */
void trace_changes(change_trace *trace);

static inline uint64_t affected_lanes(const change_trace *trace, size_t fault) {
  const slip_list *list = trace->list;
  uint32_t read = is_stand_in(list, fault) ? list->causes.items[stand_in_cause_of(list, fault)]
                                           : list->slips.items[fault].reads;
  return trace->of_site[slip_site(list, fault)] |
         (read < list->node_count ? trace->of_node[read] : UINT64_MAX);
}
