/* The smallest cover, after Quine and McCluskey: list the primes, tabulate which of them hold each
   combination, and solve that covering problem. Combinations are tabulated by whole subspaces. */
#include "kernel/logic/set_cover.h"
#include "kernel/spec/merge/cube_set.h"
#include "kernel/spec/merge/knobs.h"
#include "kernel/spec/merge/task.h"

typedef struct tabulation {
  arena *arena;
  diagram *dd;
  cube_list primes;
  bit_matrix having; /* for each literal, the primes that have it */
  bit_matrix alive;  /* at each level, the primes that meet the subspace being split */
  map seen;          /* subspaces, by the last words of `alive` and its row */
  LIST(uint64_t) rows;
} tabulation;

static bool rows_share(const uint64_t *a, const uint64_t *b, size_t words) {
  for (size_t i = 0; i < words; i++)
    if (a[i] & b[i])
      return true;
  return false;
}

static cm_status add_row(tabulation *table, const uint64_t *primes) {
  size_t words = table->having.stride;
  if (table->rows.count / words == PRIMES_MOST_ROWS)
    return CM_OVER_LIMIT;
  RESERVE(table->arena, table->rows, table->rows.count + words);
  cube_copy(table->rows.items + table->rows.count, primes, words);
  table->rows.count += words;
  return CM_OK;
}

/* Adds rows for the combinations of `on`, a function of the levels from `level` on. */
static cm_status tabulate(tabulation *table, bdd on, uint32_t level) {
  if (on == BDD_FALSE)
    return CM_OK;
  size_t words = table->having.stride;
  uint64_t cost = 1 + words / 8;
  if (table->dd->budget < cost)
    return CM_OVER_LIMIT;
  table->dd->budget -= cost;
  uint64_t *alive = matrix_row(&table->alive, level);
  alive[words] = (uint64_t)level << 32 | on;
  size_t seen = table->seen.count;
  uint32_t unused = 0;
  TRY(map_intern(&table->seen, (slice){(const char *)alive, (words + 1) * sizeof *alive}, &unused));
  if (table->seen.count == seen)
    return CM_OK;
  if (level == table->dd->variable_count)
    return add_row(table, alive);

  const uint64_t *lost[] = {matrix_row(&table->having, literal_of(level, true)),
                            matrix_row(&table->having, literal_of(level, false))};
  bdd sides[] = {diagram_cofactor(table->dd, on, level, 0),
                 diagram_cofactor(table->dd, on, level, 1)};
  /* A side that loses no prime needs rows only where the other side has no combination. */
  int easy = !rows_share(alive, lost[0], words) ? 0 : !rows_share(alive, lost[1], words) ? 1 : -1;
  if (easy >= 0)
    sides[easy] = diagram_and(table->dd, sides[easy], bdd_not(sides[!easy]));
  TRY(table->dd->status);
  for (int value = 0; value < 2; value++) {
    uint64_t *next = matrix_row(&table->alive, level + 1);
    for (size_t i = 0; i < words; i++)
      next[i] = alive[i] & ~lost[value][i];
    TRY(tabulate(table, sides[value], level + 1));
  }
  return CM_OK;
}

/* Leaves out those that hold only invalid combinations. */
static cm_status list_primes(cover_task *task, tabulation *table, bdd off) {
  cube_store store;
  cube_set primes;
  cube_query valid;
  TRY(cube_store_open(table->arena, table->dd, &store));
  TRY(all_primes(&store, bdd_not(off), 8 * PRIMES_MOST, &primes));
  size_t count = (size_t)cube_set_size(&store, primes), width = task->cover.width;
  TRY(cube_list_open(table->arena, width, count, &table->primes));
  cube_set_list(&store, primes, &table->primes);
  TRY(cube_query_open(table->arena, task->valid, &valid));
  table->primes.count = 0;
  for (size_t i = 0; i < count; i++)
    if (query_meets(&valid, cube_at(&table->primes, i)))
      cube_copy(cube_at(&table->primes, table->primes.count++), cube_at(&table->primes, i), width);
  return table->primes.count > PRIMES_MOST ? CM_OVER_LIMIT : CM_OK;
}

static cm_status build_table(cover_task *task, tabulation *table, bit_matrix *covers) {
  size_t levels = task->off.levels;
  bdd off, valid;
  TRY(bdd_thaw(&task->off, table->dd, &off));
  TRY(bdd_thaw(task->valid, table->dd, &valid));
  TRY(list_primes(task, table, off));

  size_t count = table->primes.count;
  bit_matrix literals = {count, 2 * levels, table->primes.width, table->primes.words};
  TRY(matrix_transpose(table->arena, &literals, NULL, count, &table->having));
  size_t words = table->having.stride;
  TRY(matrix_open(table->arena, levels + 1, (words + 1) * WORD_BITS, &table->alive));
  for (size_t i = 0; i < count; i++)
    bit_set(matrix_row(&table->alive, 0), i);
  bdd on = diagram_and(table->dd, valid, bdd_not(off));
  TRY(table->dd->status);
  TRY(tabulate(table, on, 0));
  *covers = (bit_matrix){table->rows.count / words, count, words, table->rows.items};
  return CM_OK;
}

cm_status cover_exactly(cover_task *task) {
  task->minimal = task->cover.count == 1;
  if (task->minimal || task->cover.count > PRIMES_MOST)
    return CM_OK;
  tabulation table = {.arena = task->scratch, .seen.arena = task->scratch};
  uint64_t steps = task->budget / PRIMES_TABULATING_SHARE / PRIMES_WORK_PER_STEP;
  TRY(diagram_open(task->job, task->scratch, task->off.levels, NULL, steps, &table.dd));
  bit_matrix covers;
  cm_status status = build_table(task, &table, &covers);
  task->budget -= (steps - table.dd->budget) * PRIMES_WORK_PER_STEP;
  if (status != CM_OK)
    return status == CM_OVER_LIMIT ? CM_OK : status;

  set_cover chosen;
  TRY(set_cover_solve(task->job, task->scratch, &covers, task->budget / PRIMES_COVERING_SHARE,
                      rng_next(&task->random), &chosen));
  task->budget -= MIN(chosen.work, task->budget);
  task->minimal = cover_is_minimal(&chosen);
  if (chosen.sets.count > task->cover.count)
    return CM_OK;
  task->cover.count = chosen.sets.count;
  for (size_t i = 0; i < chosen.sets.count; i++)
    cube_copy(cube_at(&task->cover, i), cube_at(&table.primes, chosen.sets.items[i]),
              task->cover.width);
  return CM_OK;
}
