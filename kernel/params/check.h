/* The parts of `check` for parameter models. Each is bounded by work, and says where it stopped. */
#pragma once

#include "kernel/params/row_solver.h"
#include "kernel/params/validity.h"

/* About what it costs to find the lines to blame. */
enum { CALLS_PER_CONFLICT = 16 };

typedef struct params_checker {
  job *job;
  arena *arena;
  const params *model;
  bool *constrained; /* for each gate */
  solver *sat;       /* of the valid rows */
  row_validator why;
  uint64_t work_left; /* in gates: a call to the solver counts as a pass over the circuit */
  bool **impossible;  /* for each value of each parameter, once those have been looked for */
} params_checker;

/* Charges for calls to the solver; false, and for good, if the work has run out. */
static inline bool can_afford(params_checker *look, uint64_t calls) {
  uint64_t cost = calls * (look->model->logic.gates.count + look->model->logic.operands.count / 4);
  look->work_left = look->work_left > cost ? look->work_left - cost : 0;
  return look->work_left;
}

/* Warns of values that no valid row has, naming at most `most_named`. */
cm_status find_impossible_values(params_checker *look, size_t most_named);

/* Notes tuples of possible values that no valid row has, though no one constraint forbids them. */
cm_status find_impossible_tuples(params_checker *look, size_t strength);

/* Warns of constraints that always hold, and notes those that follow from others. */
cm_status find_idle_constraints(params_checker *look);
