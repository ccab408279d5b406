/* What makes a machine unusable, whichever file it came from. */
#include "base/limits.h"
#include "kernel/logic/conflict.h"
#include "kernel/machine/limits.h"
#include "kernel/machine/requirements.h"
#include "kernel/machine/strategies.h"

/* What a function comes to, with all its calls expanded. */
typedef struct call_extent {
  bool entered, measured;
  uint64_t calls;
  size_t depth;
} call_extent;

typedef struct call_graph {
  job *job;
  const machine *machine;
  call_extent *functions;
} call_graph;

static cm_status measure_function(const call_graph *sizes, uint32_t index, size_t nesting) {
  const routine *function = &sizes->machine->functions.items[index];
  call_extent *own = &sizes->functions[index];
  if (own->entered && !own->measured)
    return invalid(sizes->job, function->where,
                   "the function '%s' calls itself, directly or through others, so it never ends",
                   function->name);
  own->entered = true;
  for (size_t i = 0; !own->measured && nesting < LIMIT_NESTING && i < function->calls.count; i++) {
    const call *made = &function->calls.items[i];
    own->calls = saturating_add(own->calls, 1);
    if (!made->function)
      continue;
    TRY(measure_function(sizes, made->callee, nesting + 1));
    own->calls = saturating_add(own->calls, sizes->functions[made->callee].calls);
    own->depth = MAX(own->depth, sizes->functions[made->callee].depth + 1);
  }
  own->measured = true;
  if (nesting + own->depth >= LIMIT_NESTING)
    return refuse(sizes->job, function->where,
                  "functions call each other more than %d deep here; flatten them", LIMIT_NESTING);
  return CM_OK;
}

static cm_status validate_calls(job *job, const machine *machine) {
  call_graph sizes = {job, machine, NULL};
  ALLOC(job->arena, sizes.functions, machine->functions.count);
  for (uint32_t i = 0; i < machine->functions.count; i++)
    TRY(measure_function(&sizes, i, 0));
  for (size_t i = 0; i < machine->transitions.count; i++) {
    const transition *step = &machine->transitions.items[i];
    uint64_t calls = step->commands.count;
    for (size_t j = 0; j < step->commands.count; j++)
      if (step->commands.items[j].call.function)
        calls = saturating_add(calls, sizes.functions[step->commands.items[j].call.callee].calls);
    if (calls > LIMIT_CALLS)
      return refuse(job, step->where, "this transition makes more than %s calls; split it",
                    grouped(LIMIT_CALLS).text);
  }
  return CM_OK;
}

cm_status machine_validate(const request *request) {
  job *job = request->job;
  const machine *machine = &request->model->machine;
  location file = {.source = request->model->source};
  if (!machine->transitions.count)
    return invalid(job, file, "the machine has no transition; add one from a state to a state");
  if (machine->entry == NO_INDEX && machine->transitions.items[0].edge)
    return invalid(job, file, "no model has a start element; set one, or use --start");
  if (machine->entry == NO_INDEX)
    return invalid(job, file, "the machine has no entry state; add a line such as 'entry %s'",
                   machine->states.items[machine->transitions.items[0].from].name);
  TRY(validate_calls(job, machine));
  if (!machine->requirements.count)
    return CM_OK;
  data_model logic;
  TRY(data_model_open(job, job->arena, machine, NULL, &logic));
  return require_consistent(job, &logic.model.logic, logic.model.well_formed,
                            &logic.model.constraints);
}

cm_status machine_remark(const request *request) {
  job *job = request->job;
  const machine *machine = &request->model->machine;
  if (!machine->requirements.count)
    return CM_OK;
  requirement_solver data;
  cell *values;
  TRY(requirements_open(job, machine, &data));
  ALLOC(job->arena, values, machine->variables.count);
  memset(values, 0xff, machine->variables.count * sizeof *values);
  for (size_t i = 0; i < machine->variables.count; values[i++] = CELL_NONE) {
    const variable *named = &machine->variables.items[i];
    for (values[i] = 0; data.ties[i] != NO_INDEX && values[i] < named->values.count; values[i]++) {
      bool allowed;
      TRY(requirements_allow(&data, values, &allowed));
      if (!allowed)
        warn(job, "impossible-value", named->where,
             "no test can give '%s' the value '%s': the requirements rule it out", named->name,
             named->values.items[values[i]]);
    }
  }
  return CM_OK;
}
