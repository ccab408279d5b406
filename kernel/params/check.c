/* What is suspicious in a parameter model: in full for `check`, and briefly after `generate`. */
#include "kernel/params/check.h"
#include "base/phase.h"
#include "kernel/params/strategies.h"

enum {
  REMARK_WORK = 1 << 23, /* in gates, after `generate` */
  CHECK_WORK = 1 << 26,  /* in gates, for each part of `check` */
  MOST_REMARKS = 10,     /* impossible values that `generate` explains */
};

static cm_status open_checker(const request *request, uint64_t work, params_checker *look) {
  job *job = request->job;
  const params *model = &request->model->params;
  arena *scratch = arena_child(job->arena);
  NEED(scratch);
  *look = (params_checker){job, scratch, model, .work_left = work};
  TRY(row_validator_open(job, scratch, model, &look->why));
  TRY(mark_constrained(scratch, model, &look->constrained));
  return row_solver_open(job, scratch, model, &look->sat);
}

cm_status params_remark(const request *request) {
  if (!request->model->params.constraints.count)
    return CM_OK;
  params_checker look;
  TRY(open_checker(request, REMARK_WORK, &look));
  TRY(find_impossible_values(&look, request->settings->name_all ? SIZE_MAX : MOST_REMARKS));
  arena_free(look.arena);
  return CM_OK;
}

static void end_part(params_checker *look, const phase *timed) {
  phase_end(timed, CHECK_WORK - look->work_left, "%s", look->work_left ? "finished" : "cut short");
  look->work_left = CHECK_WORK;
}

cm_status params_check(const request *request) {
  const params *model = &request->model->params;
  if (!model->constraints.count)
    return CM_OK;
  params_checker look;
  TRY(open_checker(request, CHECK_WORK, &look));
  phase timed = phase_begin(look.job, "impossible values");
  TRY(find_impossible_values(&look, SIZE_MAX));
  end_part(&look, &timed);
  timed = phase_begin(look.job, "redundant constraints");
  TRY(find_idle_constraints(&look));
  end_part(&look, &timed);
  timed = phase_begin(look.job, "impossible tuples");
  TRY(find_impossible_tuples(&look, requested_strength(request, model)));
  end_part(&look, &timed);
  arena_free(look.arena);
  return CM_OK;
}
