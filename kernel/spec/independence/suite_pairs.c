#include "kernel/spec/independence/suite_pairs.h"

#include "model/test_values.h"

cm_status suite_pairs_open(const request *request, arena *arena, const suite *tests,
                           const bool *usable, suite_pairs *pairs) {
  const dataflow *flow = request->model->spec.flow;
  size_t width = flow->inputs.count, filled = 0;
  int64_t *block;
  const int64_t *lanes[WORD_BITS];
  *pairs = (suite_pairs){0};
  TRY(list_decisions(arena, flow, &pairs->list));
  TRY(pair_table_open(request->job, arena, &pairs->list, &pairs->table));
  TRY(pair_solver_open(request->job, arena, &pairs->list, &pairs->solver));
  ALLOC(arena, pairs->middle, width);
  for (size_t input = 0; input < width; input++) {
    const value_domain *domain = input_domain(flow, input);
    pairs->middle[input] = domain->low + (domain->high - domain->low) / 2;
  }
  ALLOC(arena, block, WORD_BITS * width);
  for (uint32_t i = 0; i < tests->tests.count; i++) {
    if (!usable || usable[i]) {
      test_get_steps(request, &tests->tests.items[i], block + filled * width, NULL);
      lanes[filled] = block + filled * width;
      filled++;
      PUSH(arena, pairs->indexes, i);
    }
    if (filled < WORD_BITS && i + 1 < tests->tests.count)
      continue;
    TRY(progress(request->job, "pairing tests", (double)i / (double)tests->tests.count));
    TRY(pair_table_add(&pairs->table, lanes, filled));
    filled = 0;
  }
  return CM_OK;
}

unsigned promised_rank(const decision_list *list, size_t use, pair_kind kind) {
  if (kind == PAIR_UNIQUE_CAUSE)
    return list->uses.items[use].first == use ? BEST_CONDITION_PAIR : 0;
  return kind == PAIR_SHORT_CIRCUIT ? BEST_USE_PAIR : 0;
}
