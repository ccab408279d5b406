/* Which tests reach each goal that a strategy promises. */
#pragma once

#include "base/job.h"
#include "kernel/logic/bit_matrix.h"

/* Start one as `goal_table goals = {job, .tests = count};`. It lives in the job's arena. */
typedef struct goal_table {
  job *job;
  size_t tests, goals;
  LIST(uint64_t) words;
} goal_table;

/* Adds goals that no test reaches yet. `added` has a row for each, until the next call. */
cm_status goal_table_add(goal_table *table, size_t count, bit_matrix *added);

static inline bit_matrix goal_matrix(const goal_table *table) {
  return (bit_matrix){table->goals, table->tests, words_for(table->tests), table->words.items};
}
