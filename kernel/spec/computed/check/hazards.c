/* Inputs for which the rules say too much, nothing, or nonsense. */
#include "kernel/spec/computed/check/review.h"
#include "kernel/spec/computed/strategies.h"
#include "model/test_values.h"

enum { MOST_GAPS = 10, MOST_CONFLICTS = 50 }; /* of one result */

/* Each tells the inquiry's example, and sets `told` to a node that holds where the same is so. */
typedef cm_status hazard_teller(flow_review *review, const dataflow_hazard *hazard, uint32_t *told);

static cm_status tell_conflict(flow_review *review, const dataflow_hazard *hazard, uint32_t *told) {
  const dataflow *flow = review->flow;
  index_list applying = {0};
  claim_list clash = {0};
  circumstance example;
  const char *labels, *text;
  PUSH(review->arena, clash, claim_that(hazard->occurs));
  for (size_t i = 0; i < hazard->rules.count; i++) {
    claim applies = claim_that(flow->rules.items[hazard->rules.items[i]].applies);
    if (example_meets(&review->ask, applies)) {
      PUSH(review->arena, applying, hazard->rules.items[i]);
      PUSH(review->arena, clash, applies);
    }
  }
  *told = node_of_claims(&review->ask, clash.items, clash.count);
  if (!tells_another(review, "conflict"))
    return CM_OK;
  TRY(find_circumstance(&review->ask, review->allowed, claim_that(*told), &example));
  NEED(labels = rule_labels(review->arena, flow, &applying));
  NEED(text =
           applying.count < 2
               ? text_format(review->arena, "%s gets two values %s; narrow a condition",
                             hazard->subject, example.text)
               : text_format(review->arena, "%s conflict over %s: %s apply %s; narrow one", labels,
                             hazard->subject, applying.count > 2 ? "all" : "both", example.text));
  location where = applying.count ? flow->rules.items[applying.items[0]].where : hazard->where;
  if (review->stops)
    send_error_of_kind(review->job, "conflict", where, "%s", text);
  else
    warn(review->job, "conflict", where, "%s", text);
  show_flow_rules(review, "conflict", where, &applying);
  return CM_OK;
}

static cm_status tell_gap(flow_review *review, const dataflow_hazard *hazard, uint32_t *told) {
  circumstance example;
  TRY(find_circumstance(&review->ask, review->valid, claim_that(hazard->occurs), &example));
  *told = example.general ? example.holds : NODE_TRUE;
  if (!tells_another(review, "gap"))
    return CM_OK;
  if (hazard->subject)
    warn(review->job, "gap", hazard->where, "%s gets no value %s; add a rule", hazard->subject,
         example.text);
  else
    warn(review->job, "gap", hazard->where, "no rule applies %s; add one", example.text);
  return CM_OK;
}

static cm_status tell_division(flow_review *review, const dataflow_hazard *hazard, uint32_t *told) {
  circumstance example;
  *told = NODE_TRUE;
  if (!tells_another(review, "division-by-zero"))
    return CM_OK;
  TRY(find_circumstance(&review->ask, review->allowed, claim_that(hazard->occurs), &example));
  warn(review->job, "division-by-zero", hazard->where,
       "'%s' divides by zero %s; guard it, or narrow a range, for until then no test has such "
       "inputs",
       hazard->subject, example.text);
  return CM_OK;
}

/* Appends ": it is 102, not within 0..100", if the subject is a result. */
static void put_excess(buffer *out, const flow_review *review, const char *subject) {
  const dataflow *flow = review->flow;
  for (size_t i = 0; i < flow->results.count; i++) {
    uint32_t node = flow->results.items[i].node;
    const operation *result = &flow->nodes.items[node];
    const value_domain *range = result->domain;
    if (strcmp(flow->results.items[i].name, subject) != 0)
      continue;
    buffer_text(out, ": it is ");
    put_value(out, flow, result->type, range, review->ask.values.items[node]);
    for (int end = 0; end < 2 && range && range->type != TYPE_TEXT; end++) {
      buffer_text(out, end ? ".." : ", not within ");
      put_value(out, flow, range->type, range, domain_value(range, end ? range->high : range->low));
    }
  }
}

static cm_status tell_range(flow_review *review, const dataflow_hazard *hazard, uint32_t *told) {
  circumstance example;
  buffer excess = {.arena = review->arena};
  *told = NODE_TRUE;
  if (!tells_another(review, "out-of-range"))
    return CM_OK;
  TRY(find_circumstance(&review->ask, review->valid, claim_that(hazard->occurs), &example));
  put_excess(&excess, review, hazard->subject);
  NEED(buffer_string(&excess));
  warn(review->job, "out-of-range", hazard->where,
       "%s leaves its range%s %s%s; widen the range, or bound the value", hazard->subject,
       example.general ? "" : ", for example", example.text, excess.bytes);
  return CM_OK;
}

static const struct {
  hazard_teller *tell;
  const char *kind, *question;
  size_t most;   /* examples of one hazard */
  bool excludes; /* its inputs from the valid ones */
} hazard_rows[] = {
    [HAZARD_CONFLICT] = {tell_conflict, "conflict", "can get two values", MOST_CONFLICTS, true},
    [HAZARD_GAP] = {tell_gap, "gap", "can be left without a value", MOST_GAPS, false},
    [HAZARD_DIVISION] = {tell_division, "division-by-zero", "can divide by zero", 1, true},
    [HAZARD_RANGE] = {tell_range, "out-of-range", "can leave its range", 1, false},
};

static cm_status check_hazard(flow_review *review, const dataflow_hazard *hazard) {
  claim_list untold = {0};
  PUSH(review->arena, untold, hazard_rows[hazard->kind].excludes ? review->allowed : review->valid);
  PUSH(review->arena, untold, claim_that(hazard->occurs));
  for (size_t count = 0;; count++) {
    answer found;
    uint32_t told;
    TRY(inquire(&review->ask, untold.items, untold.count, &found));
    if (found == ANSWER_UNKNOWN && !count)
      return tell_unknown(review, hazard->where, "%s %s",
                          hazard->subject ? hazard->subject : "a result",
                          hazard_rows[hazard->kind].question);
    if (found != ANSWER_YES)
      return CM_OK;
    if (count == hazard_rows[hazard->kind].most) {
      note(review->job, hazard_rows[hazard->kind].kind, NOWHERE, "there are more %ss than these",
           hazard_rows[hazard->kind].kind);
      return CM_OK;
    }
    TRY(hazard_rows[hazard->kind].tell(review, hazard, &told));
    if (told == NODE_TRUE)
      return CM_OK;
    PUSH(review->arena, untold, claim_is(told, false));
  }
}

cm_status check_hazards(flow_review *review, hazard_kind kind) {
  for (size_t i = 0; i < review->flow->hazards.count; i++)
    if (review->flow->hazards.items[i].kind == kind)
      TRY(check_hazard(review, &review->flow->hazards.items[i]));
  return CM_OK;
}

/* ---- Before tests are made ---- */

static cm_status may_conflict(flow_review *review, bool *possible) {
  const dataflow *flow = review->flow;
  *possible = false;
  for (size_t i = 0; i < flow->hazards.count && !*possible; i++) {
    answer found = ANSWER_NO;
    if (flow->hazards.items[i].kind == HAZARD_CONFLICT)
      TRY(inquire_both(&review->ask, review->allowed, claim_that(flow->hazards.items[i].occurs),
                       &found));
    *possible = found != ANSWER_NO;
  }
  return CM_OK;
}

static cm_status require_valid_inputs(flow_review *review) {
  job *job = review->job;
  answer others;
  bool conflicts;
  TRY(inquire(&review->ask, &review->valid, 1, &others));
  if (others != ANSWER_NO && job_allows(job, "conflict")) {
    TRY(may_conflict(review, &conflicts));
    if (conflicts)
      summarize(job, "the inputs on which rules conflict have no test");
  } else {
    review->stops = true;
    TRY(check_hazards(review, HAZARD_CONFLICT));
  }
  if (findings_of(review, "conflict"))
    return invalid(job, NOWHERE,
                   others == ANSWER_NO
                       ? "rules conflict on every input, so not even --allow conflict leaves a test"
                       : "the model does not say what to expect where its rules conflict; mend "
                         "them, or add --allow conflict to leave those inputs without a test");
  TRY(check_hazards(review, HAZARD_DIVISION));
  if (others == ANSWER_NO)
    return invalid(job, NOWHERE, "all inputs divide by zero, so no test is valid");
  if (findings_of(review, "division-by-zero"))
    summarize(job, "the inputs that divide by zero have no test");
  return CM_OK;
}

cm_status computed_require_no_conflict(const request *request) {
  const dataflow *flow = request->model->spec.flow;
  bool excludes = false;
  for (size_t i = 0; i < flow->hazards.count; i++)
    excludes |= hazard_rows[flow->hazards.items[i].kind].excludes;
  if (!excludes)
    return CM_OK;
  arena *scratch;
  flow_review review;
  NEED(scratch = arena_child(request->job->arena));
  TRY(flow_review_open(request, scratch, &review));
  TRY(require_valid_inputs(&review));
  arena_free(scratch);
  return CM_OK;
}
