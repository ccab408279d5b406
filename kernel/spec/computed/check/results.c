/* Results that never vary, and values that an output never takes. */
#include "kernel/spec/computed/check/review.h"
#include "model/test_values.h"

enum { MOST_RULES_SHOWN = 3 };

/* Where a result is declared, or else computed. */
static location place_of(const dataflow *flow, uint32_t node) {
  while (!flow->nodes.items[node].where.source && flow->nodes.items[node].count)
    node = node_operands(flow, node)[0];
  return flow->nodes.items[node].where;
}

/* That an effect's rules never apply follows from its never happening. */
static void show_givers(flow_review *review, const char *kind, const dataflow_port *effect,
                        bool never) {
  const dataflow *flow = review->flow;
  for (size_t i = 0, shown = 0; i < flow->rules.count; i++) {
    if (review->target_of[i] != effect->node)
      continue;
    review->told[i] |= never;
    if (shown++ < MOST_RULES_SHOWN)
      note(review->job, kind, flow->rules.items[i].where, "%s gives %s", flow->rules.items[i].label,
           effect->name);
  }
}

/* No valid test meets `missing`, of which `finding` tells. `but` says how it could be met. */
static cm_status tell_missing(flow_review *review, const char *kind, location where,
                              const char *finding, const char *but, claim missing) {
  constraint_blame blame;
  circumstance example;
  answer conceivable;
  NEED(finding);
  TRY(blame_validity(review, missing, &blame));
  TRY(inquire(&review->ask, &missing, 1, &conceivable));
  if (conceivable == ANSWER_YES) {
    TRY(find_circumstance(&review->ask, claim_that(NODE_TRUE), missing, &example));
    warn(review->job, kind, where, "%s: %s %s, but that is ruled out by %s", finding, but,
         example.text, blame.labels);
  } else {
    warn(review->job, kind, where, "%s, whatever the inputs; check its rules", finding);
  }
  show_culprits(review, kind, &blame);
  return CM_OK;
}

static cm_status check_effect(flow_review *review, const dataflow_port *effect, bool happens) {
  const char *kind = happens ? "impossible-effect" : "constant-effect";
  location where = place_of(review->flow, effect->node);
  answer found;
  TRY(can_happen(review, claim_is(effect->node, happens), &found));
  if (found == ANSWER_UNKNOWN)
    return tell_unknown(review, where, "%s %s happens", effect->name, happens ? "ever" : "always");
  if (found == ANSWER_YES || !tells_another(review, kind))
    return CM_OK;
  TRY(tell_missing(
      review, kind, where,
      text_format(review->arena, "%s %s happens", effect->name, happens ? "never" : "always"),
      happens ? "it would" : "it would not", claim_is(effect->node, happens)));
  show_givers(review, kind, effect, happens);
  return CM_OK;
}

/* Asks whether the output can have the value or, if not `equal`, any other. */
static cm_status check_value(flow_review *review, const dataflow_port *output, rational value,
                             bool equal, answer *found) {
  const operation *result = &review->flow->nodes.items[output->node];
  const char *kind = equal ? "impossible-value" : "constant-effect";
  location where = place_of(review->flow, output->node);
  dataflow *flow = &review->ask.flow;
  buffer shown = {.arena = review->arena};
  uint32_t is_value =
      dataflow_join(flow, TERM_EQUAL, output->node, dataflow_constant(flow, result->type, value));
  TRY(inquire_both(&review->ask, review->valid, claim_is(is_value, equal), found));
  put_value(&shown, flow, result->type, result->domain, value);
  NEED(buffer_string(&shown));
  if (*found == ANSWER_UNKNOWN)
    return tell_unknown(review, where, "%s is %s %s", output->name, equal ? "ever" : "always",
                        shown.bytes);
  if (*found == ANSWER_YES || !tells_another(review, kind))
    return CM_OK;
  return tell_missing(review, kind, where,
                      text_format(review->arena, "%s is %s %s", output->name,
                                  equal ? "never" : "always", shown.bytes),
                      equal ? "it would be" : "it would not be", claim_is(is_value, equal));
}

static cm_status check_output(flow_review *review, const dataflow_port *output) {
  const operation *result = &review->flow->nodes.items[output->node];
  const value_domain *choices = result->domain;
  answer found;
  TRY(inquire(&review->ask, &review->valid, 1, &found));
  rational value = review->ask.values.items[output->node];
  if (found != ANSWER_YES || result->type == TYPE_LIST || rational_overflowed(value) ||
      canonical_at(review->flow, output->node)->op == TERM_DECIMAL)
    return CM_OK;
  TRY(check_value(review, output, value, false, &found));
  if (found == ANSWER_NO || !choices || choices->open)
    return CM_OK;
  for (size_t i = 0; i < choices->symbols.count; i++)
    TRY(check_value(review, output, rational_of(choices->symbols.items[i]), true, &found));
  return CM_OK;
}

cm_status check_results(flow_review *review) {
  const dataflow *flow = review->flow;
  for (size_t i = 0; i < flow->results.count; i++) {
    const dataflow_port *result = &flow->results.items[i];
    if (flow->nodes.items[result->node].type != TYPE_BOOLEAN) {
      TRY(check_output(review, result));
      continue;
    }
    TRY(check_effect(review, result, true));
    TRY(check_effect(review, result, false));
  }
  return CM_OK;
}
