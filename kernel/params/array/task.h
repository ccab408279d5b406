/* One run of the array builder: what a row is, which rows are valid, and what they must cover. */
#pragma once

#include "kernel/params/array/promise.h"

/* A parameter; or a choice that is derived from parameters, whose values' wires may be gates. A
   derived value is only taken where its wire holds. */
typedef struct factor {
  const value *values;
  size_t count;
  bool exclusive; /* derived, and no two of its values' wires may hold together */
} factor;

/* Every possible tuple of up to `strength` of these factors, but for those with an absent value. */
typedef struct demand {
  index_list factors;
  size_t strength;
} demand;

typedef struct task {
  job *job;
  arena *arena;
  const promise *promise;
  circuit logic;        /* the model's, and gates of the task's own */
  LIST(factor) factors; /* the parameters come first */
  wire_list required;
  LIST(demand) demands;
} task;

/* Starts a task with the model's parameters and constraints, and no demands. */
cm_status task_open(job *job, arena *arena, const promise *promise, row_kind kind, task *opened);

/* Results are left out of it. */
cm_status task_demand_group(task *task, const group *group);

/* All that is promised, and each value of each result. */
cm_status task_demand_promise(task *task);

/* Adds a factor with a value for each wire. */
cm_status task_derive(task *task, const wire_list *wires, bool exclusive);
