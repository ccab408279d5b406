/* One run of the array builder: what a row is, which rows are valid, and what they must cover. */
#pragma once

#include "kernel/params/criterion.h"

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

typedef struct array_task {
  job *job;
  arena *arena;
  const tuple_criterion *criterion;
  circuit logic;        /* the model's, and gates of the task's own */
  LIST(factor) factors; /* the parameters come first */
  wire_list required;
  LIST(demand) demands;
  bool has_suite; /* so any further construction is part of the search */
} array_task;

/* Starts a task with the model's parameters and constraints, and no demands. */
cm_status task_open(job *job, arena *arena, const tuple_criterion *criterion, row_kind kind,
                    array_task *opened);

/* Results are left out of it. */
cm_status task_demand_group(array_task *task, const group *group);

/* All that is promised, and each value of each result. */
cm_status task_demand_criterion(array_task *task);

/* Adds a factor with a value for each wire. */
cm_status task_derive(array_task *task, const wire_list *wires, bool exclusive);

/* Reports how far a construction has come, and polls. */
static inline cm_status construction_progress(const array_task *task, double fraction) {
  return task->has_suite ? progress(task->job, "searching", -1)
                         : progress(task->job, "covering", fraction);
}
