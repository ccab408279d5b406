/* Path sensitization, as in Roth's D-algorithm (1966): changes 64 valid rules so that they reveal a
   given fault and stay valid. A guide, which reveals it, shows the paths that can be opened. */
#pragma once

#include "kernel/spec/fault/fault_rows.h"
#include "kernel/spec/justify.h"

typedef struct sensitizer {
  const fault_rows *rows;
  justifier tracer;

  /* Of the fault at hand. */
  uint32_t stem;
  wire_list sides;                   /* they let a change through to the stem */
  uint64_t *flipped, *guide_flipped; /* each wire while the stem is flipped */
  index_list changed, ends; /* the nodes that this changes in the guide, falling; the effects */
  uint64_t *blocked;        /* for each of those nodes, the lanes in which it is to change too */
  uint64_t *guide_lanes;
} sensitizer;

cm_status sensitizer_open(arena *arena, const fault_rows *rows, sensitizer *opened);

/* Changes no variable in its `fixed` lanes. Returns the lanes that got there, and leaves all of
   them evaluated in the tracer's `values`. */
uint64_t sensitize_fault(sensitizer *state, fault_bit wanted, const uint64_t *guide,
                         const uint64_t *fixed, uint64_t *lanes);
