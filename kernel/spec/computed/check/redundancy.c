/* A lost rule or a stuck operand that no test reveals marks logic that the model can do without. */
#include "kernel/spec/computed/check/review.h"
#include "kernel/spec/slip/witness.h"

typedef struct spare_search {
  flow_review *review;
  slip_list list;
  uint32_t *operator_of; /* for each node, the written connective that it is an operand of */
  uint32_t *rule_of;     /* for each node, the rule whose condition it is part of */
  uint64_t *wanted;
  slip_witnesses found;
  bool *spare; /* for each node: it, or what it is part of, has been told */
} spare_search;

static uint32_t neutral_of(const operation *connective) {
  return connective->op == TERM_AND ? NODE_TRUE : NODE_FALSE;
}

static cm_status map_formulas(spare_search *search) {
  const flow_review *review = search->review;
  const dataflow *flow = review->flow;
  ALLOC(review->arena, search->operator_of, flow->nodes.count);
  ALLOC(review->arena, search->rule_of, flow->nodes.count);
  memset(search->operator_of, 0xff, flow->nodes.count * sizeof *search->operator_of);
  memset(search->rule_of, 0xff, flow->nodes.count * sizeof *search->rule_of);
  for (uint32_t i = 0; i < flow->rules.count; i++)
    search->rule_of[flow->rules.items[i].condition] = i;
  for (uint32_t node = (uint32_t)flow->nodes.count; node--;) {
    const operation *each = &flow->nodes.items[node];
    if (each->origin != FROM_FORMULA || !is_connective(each->op))
      continue;
    for (size_t i = 0; i < each->count; i++) {
      search->rule_of[node_operands(flow, node)[i]] = search->rule_of[node];
      search->operator_of[node_operands(flow, node)[i]] = node;
    }
  }
  return CM_OK;
}

static bool marks_spare_logic(const spare_search *search, slip fault) {
  const flow_review *review = search->review;
  if (fault.site >= search->list.node_count || review->repeated[fault.site])
    return false;
  uint32_t rule = search->rule_of[fault.site], joined = search->operator_of[fault.site];
  if (rule != NO_INDEX && review->told[rule])
    return false;
  if (fault.class == SLIP_LOST_RULE)
    return review->observed[fault.site];
  return joined != NO_INDEX && review->flow->nodes.items[joined].count > 1 &&
         fault.wrong == neutral_of(&review->flow->nodes.items[joined]);
}

/* Another rule of the same target whose condition holds in the example; or NULL. */
static const dataflow_rule *find_stand_in(const flow_review *review, size_t index) {
  for (size_t i = 0; i < review->flow->rules.count; i++) {
    const dataflow_rule *other = &review->flow->rules.items[i];
    if (i != index && review->target_of[i] == review->target_of[index] &&
        example_meets(&review->ask, claim_that(other->condition)))
      return other;
  }
  return NULL;
}

static cm_status tell_spare_rule(flow_review *review, size_t index) {
  const dataflow_rule *spare = &review->flow->rules.items[index], *other;
  answer applies;
  circumstance example;
  TRY(inquire_both(&review->ask, review->valid, claim_that(spare->applies), &applies));
  if (applies != ANSWER_YES || !tells_another(review, "redundant-relation"))
    return CM_OK;
  if (!(other = find_stand_in(review, index))) {
    note(review->job, "redundant-relation", spare->where, "no result changes without %s",
         spare->label);
    return CM_OK;
  }
  claim both[] = {claim_that(spare->applies), claim_that(other->condition)};
  TRY(find_circumstance(&review->ask, review->valid,
                        claim_that(node_of_claims(&review->ask, both, 2)), &example));
  note(review->job, "redundant-relation", spare->where,
       "no result changes without %s: %s on line %u would apply too, as %s", spare->label,
       other->label, other->where.line, example.text);
  return CM_OK;
}

/* Where a whole rule or operator can go, its operands are not told one by one. */
static cm_status tell_spare_logic(spare_search *search) {
  flow_review *review = search->review;
  const dataflow *flow = review->flow;
  for (size_t i = 0; i < flow->rules.count; i++)
    if (search->spare[flow->rules.items[i].condition])
      TRY(tell_spare_rule(review, i));
  for (size_t node = 0; node < flow->nodes.count; node++) {
    const operation *operand = &flow->nodes.items[node];
    uint32_t joined = search->operator_of[node], above = joined;
    while (above != NO_INDEX && !search->spare[above])
      above = search->operator_of[above];
    if (search->spare[node] && joined != NO_INDEX && above == NO_INDEX &&
        tells_another(review, "redundant-operand"))
      note(review->job, "redundant-operand", operand->where,
           "no result changes without '%s' in '%s'", operand->text, flow->nodes.items[joined].text);
  }
  return CM_OK;
}

cm_status check_redundancy(flow_review *review, point_list *tests) {
  spare_search search = {.review = review};
  const slip_list *list = &search.list;
  const settings *settings = review->request->settings;
  input_space space;
  TRY(list_slips(review->job, review->arena, review->flow, 1 << SLIP_STUCK | 1 << SLIP_LOST_RULE,
                 &search.list));
  TRY(input_space_open(review->arena, list, &space));
  TRY(map_formulas(&search));
  ALLOC(review->arena, search.wanted, list->words);
  ALLOC(review->arena, search.spare, review->flow->nodes.count);
  for (size_t fault = 0; fault < list->slips.count; fault++)
    if (marks_spare_logic(&search, list->slips.items[fault]))
      bit_set(search.wanted, fault);
  TRY(find_slip_witnesses(review->job, review->arena, &space, search.wanted, settings->seed,
                          settings->effort, &search.found));
  *tests = search.found.tests;
  FOR_EACH_FAULT (fault, list, search.wanted) {
    uint32_t site = slip_site(list, fault);
    const operation *doubted = &review->flow->nodes.items[site];
    if (!bit_get(search.found.unsettled, fault))
      search.spare[site] = !bit_get(search.found.revealed, fault);
    else if (doubted->text)
      note(review->job, "unfinished-check", doubted->where,
           "it is not known whether a result depends on '%s': the arithmetic is not linear",
           doubted->text);
  }
  return tell_spare_logic(&search);
}
