/* Rules that never apply, with the constraints or the rules that are to blame. */
#include "kernel/spec/computed/check/review.h"

/* The rules that one gives way to: those above it in its chain, or else those that it reads
   beside its own condition, as under a table's priorities. */
static cm_status list_superiors(flow_review *review, uint32_t index, index_list *superiors) {
  const dataflow *flow = review->flow;
  const dataflow_rule *rules = flow->rules.items;
  uint32_t first = index;
  while (rules[first].is_else)
    first--;
  for (uint32_t i = first; i < index; i++)
    PUSH(review->arena, *superiors, i);
  if (superiors->count)
    return CM_OK;
  bool *read, *own;
  ALLOC(review->arena, read, flow->nodes.count);
  ALLOC(review->arena, own, flow->nodes.count);
  read[rules[index].applies] = own[rules[index].condition] = true;
  dataflow_mark_cone(flow, read);
  dataflow_mark_cone(flow, own);
  for (uint32_t i = 0; i < flow->rules.count; i++)
    if (read[rules[i].condition] && !own[rules[i].condition])
      PUSH(review->arena, *superiors, i);
  return CM_OK;
}

static cm_status tell_hidden_rule(flow_review *review, uint32_t index) {
  const dataflow_rule *rules = review->flow->rules.items, *dead = &rules[index];
  index_list superiors = {0}, hiding = {0};
  claim_list claims = {0};
  const char *names;
  TRY(list_superiors(review, index, &superiors));
  PUSH(review->arena, claims, review->allowed);
  PUSH(review->arena, claims, claim_that(dead->condition));
  for (size_t i = 0; i < superiors.count; i++)
    PUSH(review->arena, claims, claim_is(rules[superiors.items[i]].condition, false));
  TRY(inquiry_narrow(&review->ask, &claims, 2));
  for (size_t i = 0; i < superiors.count && 2 + hiding.count < claims.count; i++)
    if (claim_node(claims.items[2 + hiding.count]) == rules[superiors.items[i]].condition)
      PUSH(review->arena, hiding, superiors.items[i]);
  NEED(names = hiding.count ? rule_labels(review->arena, review->flow, &hiding) : "other rules");
  warn(review->job, "dead-relation", dead->where,
       "%s never applies: it is hidden by %s, which take%s all of its inputs; %s, or remove it",
       dead->label, names, hiding.count == 1 ? "s" : "",
       hiding.count == 1 ? "narrow that rule" : "narrow one of those");
  show_flow_rules(review, "dead-relation", dead->where, &hiding);
  return CM_OK;
}

static cm_status tell_dead_rule(flow_review *review, uint32_t index) {
  const dataflow_rule *dead = &review->flow->rules.items[index];
  constraint_blame blame;
  TRY(blame_conditions(&review->ask, claim_that(dead->condition), &blame));
  if (!blame.labels)
    return tell_hidden_rule(review, index);
  if (blame.culprits.count)
    warn(review->job, "dead-relation", dead->where,
         "%s never applies: its condition is ruled out by %s", dead->label, blame.labels);
  else
    warn(review->job, "dead-relation", dead->where,
         "%s never applies: no allowed values meet its condition; change it, or remove it",
         dead->label);
  show_culprits(review, "dead-relation", &blame);
  return CM_OK;
}

cm_status check_dead_rules(flow_review *review) {
  const dataflow *flow = review->flow;
  bool *applies, *doubtful; /* for each original: some copy does, or may */
  ALLOC(review->arena, applies, flow->rules.count);
  ALLOC(review->arena, doubtful, flow->rules.count);
  for (size_t i = 0; i < flow->rules.count; i++) {
    claim wanted = claim_that(flow->rules.items[i].applies);
    uint32_t original = review->original[i];
    answer found = ANSWER_YES;
    TRY(progress(review->job, "checking rules", (double)i / (double)flow->rules.count));
    if (!review->told[i] && !applies[original] && !inquiry_has_seen(&review->ask, wanted))
      TRY(inquire_both(&review->ask, review->allowed, wanted, &found));
    applies[original] |= found == ANSWER_YES;
    doubtful[original] |= found == ANSWER_UNKNOWN;
  }
  for (uint32_t i = 0; i < flow->rules.count; i++) {
    if (review->original[i] != i || applies[i])
      continue;
    review->told[i] = true;
    if (doubtful[i])
      TRY(tell_unknown(review, flow->rules.items[i].where, "%s ever applies",
                       flow->rules.items[i].label));
    else if (tells_another(review, "dead-relation"))
      TRY(tell_dead_rule(review, i));
  }
  return CM_OK;
}
