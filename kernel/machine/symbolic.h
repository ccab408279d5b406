/* Guards and requirements as wires over the values of a machine's variables. */
#pragma once

#include "model/machine.h"
#include "model/params.h"

typedef struct data_model {
  job *job;
  const machine *machine;
  params model;         /* a parameter for each chosen variable */
  uint32_t *parameters; /* for each variable, its parameter or NO_INDEX */
} data_model;

/* Chooses the variables whose bits are set, or all for NULL. The requirements that read no others
   become the model's constraints. */
cm_status data_model_open(job *job, arena *arena, const machine *machine, const uint64_t *chosen,
                          data_model *logic);

static inline wire value_wire(const data_model *logic, size_t variable, cell value) {
  return logic->model.parameters.items[logic->parameters[variable]].values.items[value].holds;
}

/* Appends a constraint for each guard along the steps that can fail, following the counters from
   their initial values. Guards and updates must read only chosen variables. */
cm_status guards_along(data_model *logic, const uint32_t *steps, size_t count, arena *arena,
                       constraint_list *guards);
