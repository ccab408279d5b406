/* "This fault changes a result" as wires for the solver: the graph beside its faulty cone. */
#pragma once

#include "kernel/logic/arithmetic/symbolic.h"
#include "kernel/spec/slip/lanes.h"

typedef struct slip_miter {
  const slip_list *list;
  symbolic encoding;     /* it requires a valid test */
  wire *observed;        /* for each boolean site, or NO_INDEX until it is built */
  symbolic_value *wrong; /* for each node; not `encoded` where it is right */
  bool *is_opaque;       /* for each node: it depends on a list or a function */
  wire *may_differ;      /* for each node that is wrong and opaque; else NO_INDEX */
  index_list touched;
  event_queue events;
} slip_miter;

/* It lives as long as `arena`, and must not be moved. */
cm_status slip_miter_open(job *job, arena *arena, const slip_list *list, slip_miter *miter);

/* Holds where turning the boolean site over changes a result. */
cm_status site_observed(slip_miter *miter, uint32_t site, wire *observed);

/* Sets `conditions` to wires that hold together where a test reveals the slip. Each is needed, and
   the first ones are the nearest to its site, so they make the easier proofs. */
cm_status slip_conditions(slip_miter *miter, size_t fault, wire_list *conditions);

/* The same as one wire, for any one fault. */
cm_status fault_revealed(slip_miter *miter, size_t fault, wire *revealed);

/* The same for any of a row's faults that are in `open`. */
cm_status row_conditions(slip_miter *miter, size_t row, const uint64_t *open,
                         wire_list *conditions);
