#include "kernel/suite/goal_table.h"

#include "base/text.h"

/* docs/limits.md lists it. */
static const uint64_t LIMIT_GOALS_TIMES_TESTS = 10000000000;

cm_status goal_table_add(goal_table *table, size_t count, bit_matrix *added) {
  size_t stride = words_for(table->tests), before = table->goals * stride;
  table->goals += count;
  if (saturating_multiply(table->goals, table->tests) > LIMIT_GOALS_TIMES_TESTS)
    return refuse(table->job, NOWHERE,
                  "tests times goals are more than the limit of %s; reduce the suite in parts",
                  grouped(LIMIT_GOALS_TIMES_TESTS).text);
  RESERVE(table->job->arena, table->words, table->goals * stride + 1);
  *added = (bit_matrix){count, table->tests, stride, table->words.items + before};
  return CM_OK;
}
