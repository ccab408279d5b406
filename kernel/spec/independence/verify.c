/* The second check of unique-cause: evaluates the two tests of each pair that is claimed, and walks
   the decision in both as a program would. */
#include "kernel/spec/flow_tests.h"
#include "kernel/spec/independence/strategy.h"
#include "kernel/spec/independence/suite_pairs.h"
#include "model/test_values.h"

typedef struct pair_walk {
  const dataflow *flow;
  const rational *values[2];
  uint32_t use; /* its node */
  bool changed, other_condition_changed, other_evaluated_use_changed;
} pair_walk;

static void walk(pair_walk *pair, uint32_t node, bool evaluated_in_both) {
  const operation *part = &pair->flow->nodes.items[node];
  if (is_connective(part->op) || part->op == TERM_HOLDS) {
    for (size_t i = 0; i < part->count; i++) {
      uint32_t operand = node_operands(pair->flow, node)[i];
      walk(pair, operand, evaluated_in_both);
      for (size_t test = 0; test < 2 && (part->op == TERM_AND || part->op == TERM_OR); test++)
        evaluated_in_both &= value_holds(pair->values[test][operand]) == (part->op == TERM_AND);
    }
  } else if (value_holds(pair->values[0][node]) != value_holds(pair->values[1][node])) {
    pair->changed |= node == pair->use;
    pair->other_condition_changed |=
        part->canonical != pair->flow->nodes.items[pair->use].canonical;
    pair->other_evaluated_use_changed |= evaluated_in_both != (node == pair->use);
  }
}

static bool is_pair(const dataflow *flow, const rational *const values[2], uint32_t outcome,
                    uint32_t use, pair_kind kind, unsigned rank) {
  pair_walk pair = {flow, {values[0], values[1]}, .use = use};
  size_t inputs = 0;
  walk(&pair, outcome, true);
  for (size_t i = 0; i < flow->inputs.count; i++)
    inputs +=
        !values_equal(values[0][flow->inputs.items[i].node], values[1][flow->inputs.items[i].node]);
  return value_holds(values[0][outcome]) != value_holds(values[1][outcome]) && pair.changed &&
         !(kind == PAIR_UNIQUE_CAUSE ? pair.other_condition_changed
                                     : pair.other_evaluated_use_changed) &&
         (inputs == 1 || !pair_has_one_input(rank));
}

cm_status flow_verify_pairs(const request *request, const suite *tests) {
  const suite_pairs *claimed = tests->certificate;
  const dataflow *flow = request->model->spec.flow;
  arena *scratch;
  rational **values;
  TRY(flow_verify_tests(request, tests));
  NEED(scratch = arena_child(request->job->arena));
  ALLOC(scratch, values, tests->tests.count);
  for (size_t i = 0; i < tests->tests.count; i++) {
    ALLOC(scratch, values[i], evaluation_size(flow));
    test_get_values(request, &tests->tests.items[i], values[i] + flow->nodes.count);
    dataflow_evaluate(flow, values[i] + flow->nodes.count, values[i]);
  }
  for (size_t d = 0; d < claimed->list.decisions.count; d++) {
    const decision *in = &claimed->list.decisions.items[d];
    for (size_t goal = 0; goal < in->use_count * PAIR_KINDS; goal++) {
      size_t use = in->first_use + goal / PAIR_KINDS;
      independence_pair pair = claimed->table.best[use][goal % PAIR_KINDS];
      if (pair.rank &&
          (MAX(pair.tests[0], pair.tests[1]) >= tests->tests.count ||
           !is_pair(flow, (const rational *[]){values[pair.tests[0]], values[pair.tests[1]]},
                    in->rule->condition, claimed->list.uses.items[use].node, goal % PAIR_KINDS,
                    pair.rank)))
        return fail(request->job, CM_INTERNAL, "the self-check found that a pair of %s is none",
                    in->rule->label);
    }
  }
  arena_free(scratch);
  return CM_OK;
}
