#include "kernel/spec/computed/check/review.h"
#include "kernel/spec/computed/strategies.h"
#include "kernel/spec/strategies.h"
#include "model/test_values.h"

/* All findings hold only within these. */
static cm_status note_assumed_domain(job *job, const dataflow *flow, size_t input) {
  const value_domain *domain = input_domain(flow, input);
  buffer values = {.arena = job->arena};
  if (!domain->open || domain->type == TYPE_BOOLEAN)
    return CM_OK;
  if (domain->type == TYPE_TEXT) {
    buffer_text(&values, "a text that the rules name, or one other");
  } else {
    put_value(&values, flow, domain->type, domain, domain_value(domain, domain->low));
    buffer_text(&values, "..");
    put_value(&values, flow, domain->type, domain, domain_value(domain, domain->high));
  }
  if (domain->type == TYPE_NUMBER)
    buffer_format(&values, " in steps of %s", steps_text(1, domain->decimals).text);
  NEED(buffer_string(&values));
  note(job, "assumed-range", flow->nodes.items[flow->inputs.items[input].node].where,
       "%s is taken to be %s; declare its values if they are others",
       flow->inputs.items[input].name, values.bytes);
  return CM_OK;
}

cm_status note_assumed_values(const request *request) {
  const dataflow *flow = request->model->spec.flow;
  for (size_t input = 0; input < flow->inputs.count; input++)
    TRY(note_assumed_domain(request->job, flow, input));
  return CM_OK;
}

static cm_status check_logic(flow_review *review) {
  bool is_table = is_decision_table(review->request->model);
  point_list tests;
  answer testable;
  TRY(inquire(&review->ask, &review->valid, 1, &testable));
  if (testable == ANSWER_UNKNOWN)
    return tell_unknown(review, NOWHERE, "any inputs keep the constraints");
  if (is_table || testable == ANSWER_NO)
    TRY(check_dead_rules(review));
  /* In a table, the other findings would only follow from a rule that has been named. */
  if (testable == ANSWER_NO ||
      (is_table && findings_of(review, "conflict") + findings_of(review, "dead-relation")))
    return CM_OK;
  TRY(check_results(review));
  TRY(check_dead_rules(review));
  TRY(check_comparisons(review));
  TRY(check_redundancy(review, &tests));
  return check_idle_inputs(review, &tests);
}

cm_status computed_check(const request *request) {
  arena *scratch;
  flow_review review;
  NEED(scratch = arena_child(request->job->arena));
  TRY(flow_review_open(request, scratch, &review));
  TRY(note_assumed_values(request));
  for (hazard_kind kind = HAZARD_CONFLICT; kind <= HAZARD_RANGE; kind++)
    TRY(check_hazards(&review, kind));
  TRY(check_logic(&review));
  arena_free(scratch);
  return CM_OK;
}
