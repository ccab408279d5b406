#include "model/hit_policy.h"

#include "base/sort.h"

typedef struct policy_lowering {
  dataflow *flow;
  const lowered_table *table;
  uint32_t *order;   /* of the rules, by rank */
  uint32_t *applies; /* a node for each of those */
  index_list rules;  /* their places in the graph's */
  index_list operands, conflicts;
  arena *scratch;
} policy_lowering;

static uint64_t rank_of(const lowered_table *table, uint32_t rule) {
  return rule_rank(table->policy, &table->rules[rule].head, rule);
}

static int by_rank(const void *table, uint32_t a, uint32_t b) {
  return (rank_of(table, a) > rank_of(table, b)) - (rank_of(table, a) < rank_of(table, b));
}

static uint32_t add_or(dataflow *flow, uint32_t known, uint32_t added) {
  return known == NODE_FALSE ? added : dataflow_join(flow, TERM_OR, known, added);
}

/* Sets `*matched` to a node that holds where any rule matches. */
static cm_status add_rules(policy_lowering *work, uint32_t *matched) {
  dataflow *flow = work->flow;
  const lowered_table *table = work->table;
  uint32_t unclaimed = NODE_TRUE; /* no rule of a lower rank matches */
  *matched = NODE_FALSE;
  for (size_t i = 0; i < table->rule_count; i++) {
    const lowered_rule *rule = &table->rules[work->order[i]];
    bool yields = i > 0 && by_rank(table, work->order[i - 1], work->order[i]) != 0;
    if (yields)
      unclaimed = dataflow_join(flow, TERM_NOT, *matched, NO_INDEX);
    uint32_t holds = dataflow_join(flow, TERM_HOLDS, rule->condition, NO_INDEX);
    work->applies[i] =
        unclaimed == NODE_TRUE ? holds : dataflow_join(flow, TERM_AND, holds, unclaimed);
    if (table->policy == HIT_UNIQUE && i > 0 && !yields)
      PUSH(work->scratch, work->conflicts,
           dataflow_join(flow, TERM_AND, work->applies[i], *matched));
    *matched = add_or(flow, *matched, holds);
    PUSH(flow->arena, work->rules, (uint32_t)flow->rules.count);
    PUSH(flow->arena, flow->rules,
         (dataflow_rule){rule->head.label, rule->head.where, rule->condition, work->applies[i],
                         .is_else = yields && table->policy >= HIT_FIRST});
  }
  return flow->status;
}

static cm_status add_output(policy_lowering *work, size_t index) {
  dataflow *flow = work->flow;
  const lowered_table *table = work->table;
  lowered_output *output = &table->outputs[index];
  work->operands.count = 0;
  for (size_t i = 0; i < table->rule_count; i++) {
    PUSH(work->scratch, work->operands, work->applies[i]);
    PUSH(work->scratch, work->operands, table->rules[work->order[i]].outputs[index]);
  }
  if (output->fallback != NODE_NULL) {
    PUSH(work->scratch, work->operands, NODE_TRUE);
    PUSH(work->scratch, work->operands, output->fallback);
  }
  operation select = {.op = TERM_SELECT, output->type, .domain = output->domain};
  output->result = dataflow_add(flow, select, work->operands.items, work->operands.count);
  for (size_t i = 1; table->policy == HIT_ANY && i < table->rule_count; i++) {
    uint32_t given = table->rules[work->order[i]].outputs[index];
    uint32_t differs = dataflow_join(flow, TERM_UNEQUAL, output->result, given);
    PUSH(work->scratch, work->conflicts, dataflow_join(flow, TERM_AND, work->applies[i], differs));
  }
  return flow->status;
}

static cm_status add_hazard(policy_lowering *work, hazard_kind kind, uint32_t occurs) {
  PUSH(work->flow->arena, work->flow->hazards,
       (dataflow_hazard){kind, work->table->name, work->table->where, occurs, work->rules});
  return work->flow->status;
}

cm_status lower_hit_policy(arena *scratch, dataflow *flow, const lowered_table *table) {
  policy_lowering work = {flow, table, .scratch = scratch};
  uint32_t matched;
  NEED(work.order = identity_indexes(scratch, table->rule_count));
  ALLOC(scratch, work.applies, table->rule_count);
  sort_indexes(work.order, table->rule_count, by_rank, table);
  TRY(add_rules(&work, &matched));
  for (size_t i = 0; i < table->output_count; i++)
    TRY(add_output(&work, i));
  if (work.conflicts.count > 0) {
    uint32_t conflict =
        dataflow_add(flow, (operation){.op = TERM_OR}, work.conflicts.items, work.conflicts.count);
    flow->valid = dataflow_join(flow, TERM_AND, flow->valid,
                                dataflow_join(flow, TERM_NOT, conflict, NO_INDEX));
    TRY(add_hazard(&work, HAZARD_CONFLICT, conflict));
  }
  return add_hazard(&work, HAZARD_GAP, dataflow_join(flow, TERM_NOT, matched, NO_INDEX));
}
