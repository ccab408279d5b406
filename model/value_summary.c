#include "model/value_summary.h"

#include "base/sort.h"

enum { MOST_PAIRS = 1 << 20 };

static int by_number(const void *context, uint32_t a, uint32_t b) {
  const guarded_value *all = context;
  int64_t first = all[a].value.number, second = all[b].value.number;
  return (first > second) - (first < second);
}

static cm_status join_equal(arena *arena, circuit *logic, value_summary all,
                            value_summary *joined) {
  uint32_t *order;
  wire *whens;
  NEED(order = identity_indexes(arena, all.count));
  ALLOC(arena, whens, all.count);
  sort_indexes(order, all.count, by_number, all.items);
  *joined = (value_summary){0};
  for (size_t i = 0, count = 0; i < all.count; i++) {
    whens[count++] = all.items[order[i]].when;
    if (i + 1 < all.count && by_number(all.items, order[i], order[i + 1]) == 0)
      continue;
    wire when = circuit_fold(logic, GATE_OR, whens, count);
    PUSH(arena, *joined, (guarded_value){all.items[order[i]].value, when});
    count = 0;
  }
  return logic->status;
}

cm_status check_pair_count(job *job, location where, size_t pairs) {
  if (pairs <= MOST_PAIRS)
    return CM_OK;
  return refuse(job, where,
                "an operator here meets more than %s pairs of values; give its operands fewer",
                grouped(MOST_PAIRS).text);
}

cm_status summary_apply(job *job, arena *arena, circuit *logic, location where, term_op op,
                        value_summary left, value_summary right, value_summary *result) {
  TRY(check_pair_count(job, where, left.count * right.count));
  value_summary all = {0};
  for (size_t a = 0; a < left.count; a++)
    for (size_t b = 0; b < right.count; b++) {
      if ((op == TERM_DIVIDE || op == TERM_REMAINDER) && right.items[b].value.number == 0)
        continue;
      datum value = datum_apply(op, left.items[a].value, right.items[b].value);
      if (value.number || !is_comparison(op))
        PUSH(arena, all,
             (guarded_value){value, circuit_and(logic, left.items[a].when, right.items[b].when)});
    }
  TRY(job_poll(job));
  return join_equal(arena, logic, all, result);
}
