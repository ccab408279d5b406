/* Register allocation: gives each step of a network a column, and takes it back after the step's
   last use. */
#pragma once

#include "kernel/logic/evaluate.h"
#include "kernel/logic/network.h"

/* Column i is input i. */
typedef struct allocator {
  const network *net;
  size_t column_count;
  uint32_t *column_of, *uses;
  index_list spare;
  step_list *written;
  uint32_t latest; /* the node that the last step computed, or 0 */
} allocator;

/* Counts the uses that `steps` make of each node. Columns below `reserved` are never handed out. */
cm_status allocator_open(arena *arena, const network *net, const index_list *steps, size_t reserved,
                         step_list *written, allocator *columns);

/* Adds a use of the node. Its column stays until allocator_read has made up for it. */
static inline void allocator_hold(allocator *columns, uint32_t node) { columns->uses[node]++; }

/* These append to `written`, which must have room. */

/* Adds the step that computes a node. */
void allocator_compute(allocator *columns, uint32_t node);

/* Adds a step that uses the operands of `form`, and stores or counts into `out`. */
void allocator_deliver(allocator *columns, network_node form, uint32_t out, uint64_t weight);

/* Lets a run start at the next step. */
static inline void allocator_break(allocator *columns) { columns->latest = 0; }
