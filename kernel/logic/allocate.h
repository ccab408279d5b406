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
} allocator;

/* Counts the uses that `steps` make of each node. Columns below `reserved` are never handed out. */
cm_status allocator_open(arena *arena, const network *net, const index_list *steps, size_t reserved,
                         allocator *columns);

/* Adds a use of the node. Its column stays until allocator_read has made up for it. */
static inline void allocator_hold(allocator *columns, uint32_t node) { columns->uses[node]++; }

/* A step that uses the operands of `form`, and has no column to write to yet. */
column_step allocator_read(allocator *columns, const network_node *form);

/* The step that computes a node. */
column_step allocator_compute(allocator *columns, uint32_t node);
