/* What makes rules with values unusable for every command. */
#include "kernel/spec/computed/inquiry.h"
#include "kernel/spec/computed/strategies.h"

static cm_status require_allowed_inputs(inquiry *ask) {
  const dataflow *flow = ask->model;
  constraint_blame blame;
  answer found;
  TRY(inquire(ask, &(claim){claim_that(flow->allowed)}, 1, &found));
  if (found != ANSWER_NO)
    return CM_OK;
  TRY(blame_conditions(ask, claim_that(NODE_TRUE), &blame));
  const index_list *culprits = &blame.culprits;
  if (!culprits->count)
    return invalid(ask->job, NOWHERE, "the model allows no test at all");
  send_error_of_kind(ask->job, "contradiction", flow->constraints.items[culprits->items[0]].where,
                     culprits->count > 1 ? "no test is valid: %s contradict each other; change one"
                                         : "no test is valid: %s can never hold; change it",
                     blame.labels);
  for (size_t i = 1; i < culprits->count; i++) {
    const dataflow_condition *each = &flow->constraints.items[culprits->items[i]];
    note(ask->job, "contradiction", each->where, "%s is part of the contradiction", each->label);
  }
  return CM_INVALID;
}

static cm_status report_hand_test(inquiry *ask, const dataflow_condition *written) {
  constraint_blame blame;
  TRY(blame_conditions(ask, claim_that(written->holds), &blame));
  if (!blame.labels)
    send_error_of_kind(ask->job, "impossible-test", written->where,
                       "all inputs that meet test %s make rules conflict or divide by zero; change "
                       "the test or the rules",
                       written->label);
  else if (!blame.culprits.count)
    send_error_of_kind(ask->job, "impossible-test", written->where,
                       "no rule meets the condition of test %s; change it", written->label);
  else
    send_error_of_kind(ask->job, "impossible-test", written->where,
                       "test %s cannot keep %s; change the test or the constraint%s",
                       written->label, blame.labels, plural(blame.culprits.count));
  return CM_OK;
}

cm_status computed_validate(const request *request) {
  const dataflow *flow = request->model->spec.flow;
  job *job = request->job;
  if (!flow->results.count)
    return invalid(job, (location){.source = request->model->source},
                   "the spec has no results; declare one as 'effect NAME' or 'output NAME: ...'");
  if (!flow->constraints.count && !flow->hand_tests.count)
    return CM_OK;
  arena *scratch;
  inquiry ask;
  cm_status status = CM_OK;
  NEED(scratch = arena_child(job->arena));
  TRY(inquiry_open(job, scratch, flow, request->settings->effort, &ask));
  TRY(require_allowed_inputs(&ask));
  for (size_t i = 0; i < flow->hand_tests.count; i++) {
    const dataflow_condition *written = &flow->hand_tests.items[i];
    answer found;
    TRY(inquire_both(&ask, claim_that(flow->valid), claim_that(written->holds), &found));
    if (found == ANSWER_NO) {
      TRY(report_hand_test(&ask, written));
      status = CM_INVALID;
    }
  }
  arena_free(scratch);
  return status;
}
