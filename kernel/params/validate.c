/* What makes a parameter model unusable. */
#include "base/limits.h"
#include "kernel/logic/conflict.h"
#include "kernel/params/row_solver.h"
#include "kernel/params/strategies.h"
#include "kernel/params/validity.h"

/* Elsewhere a strength that is too large stands for the largest; in PICT only /o:max does. */
static cm_status require_order_fits(const request *request) {
  uint64_t order = request->settings->strength;
  tuple_criterion criterion;
  TRY(criterion_open(request->job->arena, &request->model->params, 1, &criterion));
  size_t units = criterion_units(&criterion);
  if (order <= units || order == LIMIT_PARAMETERS)
    return CM_OK;
  send_error_of_kind(
      request->job, "model", NOWHERE,
      "the order is larger than the number of %s, which is %zu; try /o:max",
      criterion.has_submodels ? "sub-models and parameters outside them" : "parameters", units);
  return CM_INVALID;
}

/* With negative values alone, no test would show that the system accepts anything. */
static cm_status require_positive_row(job *job, arena *scratch, const params *original) {
  params model = *original;
  TRY(circuit_copy(scratch, &original->logic, &model.logic));
  wire positive = wire_not(params_any_negative(&model, &model.logic));
  solver *sat;
  bool possible;
  TRY(row_solver_open(job, scratch, &model, &sat));
  TRY(solver_solve(sat, &positive, 1, &possible));
  if (possible)
    return CM_OK;
  TRY(require_consistent(job, &model.logic, model.well_formed, &model.constraints));
  const char *lines;
  row_validator why;
  TRY(row_validator_open(job, scratch, &model, &why));
  TRY(explain_conflict(&why, &positive, 1, &lines));
  send_error_of_kind(job, "contradiction",
                     (location){.source = model.constraints.items->where.source},
                     "every row has a negative value, because of %s; allow one without", lines);
  return CM_INVALID;
}

cm_status params_validate(const request *request) {
  job *job = request->job;
  const params *model = &request->model->params;
  if (model->parameters.count == params_result_count(model)) {
    send_error_of_kind(job, "model", (location){.source = request->model->source},
                       "the model declares no parameter%s",
                       model->parameters.count ? " that is not a result" : "");
    return CM_INVALID;
  }
  if (request->settings->exact_strength)
    TRY(require_order_fits(request));
  if (!model->constraints.count)
    return CM_OK;
  arena *scratch = arena_child(job->arena);
  NEED(scratch);
  TRY(require_positive_row(job, scratch, model));
  arena_free(scratch);
  return CM_OK;
}
