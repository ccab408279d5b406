#include "tests/support/harness.h"

#include "kernel/params/greedy/aetg.h"
#include "kernel/params/search/tabu_search.h"
#include "tests/support/random_params.h"

typedef struct rig {
  tuple_criterion criterion;
  array_task task;
  space space;
  row_builder builder;
} rig;

static void open_rig(harness *bench, const params *model, size_t strength, rig *made) {
  solver *sat;
  bool any_valid;
  assert_ok(criterion_open(bench->arena, model, strength, &made->criterion));
  assert_ok(task_open(bench->job, bench->arena, &made->criterion, ANY_ROWS, &made->task));
  assert_ok(task_demand_criterion(&made->task));
  assert_ok(task_open_solver(&made->task, &sat, &any_valid));
  made->space.columns = 0;
  if (!any_valid)
    return;
  assert_ok(space_open(bench->arena, &made->task, NULL, &made->space));
  assert_ok(row_builder_open(bench->arena, &made->space, sat, 1, &made->builder));
}

/* A model of five parameters under a tangle of shared gates of all kinds. */
static params tangled_model(harness *bench, rng *random) {
  params model;
  wire wires[64];
  size_t count = 0;
  assert_ok(params_open(bench->arena, &model));
  for (size_t p = 0; p < 5; p++) {
    assert_ok(params_add_parameter(&model, "P", NOWHERE));
    for (size_t v = 1 + rng_below(random, 4); v; v--)
      assert_ok(params_add_value(&model, "v"));
  }
  assert_ok(params_wire(&model));
  for (size_t p = 0; p < 5; p++)
    for (size_t v = 0; v < model.parameters.items[p].values.count; v++)
      wires[count++] = params_holds(&model, p, v);
  for (size_t end = count + 5 + rng_below(random, 30); count < end; count++) {
    wire operands[5];
    size_t size = 1 + rng_below(random, COUNT_OF(operands));
    for (size_t i = 0; i < size; i++)
      operands[i] = wires[rng_below(random, count)] ^ rng_below(random, 2);
    wires[count] = circuit_gate(&model.logic, GATE_AND + rng_below(random, 3), operands, size);
  }
  model.constraints.items = arena_alloc(bench->arena, 2, sizeof(constraint));
  for (; model.constraints.count < 2; model.constraints.count++)
    model.constraints.items[model.constraints.count].holds = wires[--count] ^ rng_below(random, 2);
  return model;
}

static bool next_row(const space *space, literal *cells) {
  for (size_t c = 0; c < space->shown; c++) {
    if (++cells[c] < space->first.items[c + 1])
      return true;
    cells[c] = space->first.items[c];
  }
  return false;
}

static void the_clauses_allow_exactly_the_valid_rows(void **state) {
  harness *bench = *state;
  size_t hidden = 0;
  for (uint64_t seed = 0; seed < 300; seed++) {
    rng random = rng_stream(seed, 0);
    params model = tangled_model(bench, &random);
    rig own;
    open_rig(bench, &model, 2, &own);
    if (!own.space.columns)
      continue;
    hidden += own.space.columns > own.space.shown;
    uint64_t *words = arena_alloc(bench->arena, model.logic.gates.count, sizeof *words);
    literal *cells = arena_copy(bench->arena, own.space.first.items, 5, sizeof *cells);
    do {
      cell values[5];
      bool possible;
      space_get_values(&own.space, cells, values);
      assert_ok(row_builder_start(&own.builder, cells, 5, &possible));
      assert_int_equal(possible, params_first_broken(&model, values, words) == NO_INDEX);
    } while (next_row(&own.space, cells));
  }
  assert_true(hidden > 50);
}

static const literal *cells_of(const cover_counts *counts, size_t row) {
  return row_cells(cover_counts_rows(counts, 0), row);
}

static size_t count_holders(const cover_counts *counts, const literal *tuple, size_t size) {
  size_t count = 0;
  for (size_t r = 0; r < counts->count; r++) {
    size_t held = 0;
    for (size_t i = 0; i < size; i++)
      held += cells_of(counts, r)[counts->space->column_of.items[tuple[i]]] == tuple[i];
    count += held == size;
  }
  return count;
}

/* Adds 1 to the cells of each tuple of the row that no other row holds. */
static void add_sole_tuples(const cover_counts *counts, const tuple_layer *layer, size_t row,
                            uint32_t *losses) {
  for (unsigned set = 0; set < 1U << layer->columns.count; set++) {
    literal tuple[16];
    size_t size = 0;
    for (unsigned left = set; left; left &= left - 1) {
      tuple[size] = cells_of(counts, row)[layer->columns.items[lowest_one(left)]];
      size += bit_get(layer->literals, tuple[size]);
    }
    if (size != layer->strength || size != count_ones(set) ||
        !space_wants(counts->space, layer, tuple) || count_holders(counts, tuple, size) != 1)
      continue;
    for (size_t i = 0; i < size; i++)
      losses[counts->space->column_of.items[tuple[i]]]++;
  }
}

static void assert_figures_right(const cover_counts *counts) {
  const space *space = counts->space;
  for (size_t r = 0; r < counts->count; r++) {
    uint32_t losses[16] = {0};
    for (size_t i = 0; i < space->layers.count; i++)
      add_sole_tuples(counts, &space->layers.items[i], r, losses);
    assert_memory_equal(losses, cell_losses(counts, r), space->shown * sizeof *losses);
  }
  for (size_t i = 0; i < counts->weights.missing.count; i++)
    assert_int_equal(count_holders(counts, missing_literals(&counts->weights, i),
                                   counts->weights.missing.items[i].size),
                     0);
}

static void change_row(cover_counts *counts, size_t row, const literal *cells) {
  cell_change changes[64];
  size_t count = 0;
  for (size_t c = 0; c < counts->space->columns; c++)
    if (cells_of(counts, row)[c] != cells[c])
      changes[count++] = (cell_change){cells_of(counts, row)[c], cells[c]};
  assert_ok(cover_counts_change(counts, row, changes, count));
}

typedef struct editing {
  cover_counts counts;
  rowset rows;
  rng random;
} editing;

/* Each batch gives up to three rows the cells of others. */
static cm_status edit_in_batches(void *context, worker_pool *pool) {
  editing *run = context;
  cover_counts *counts = &run->counts;
  counts->pool = pool;
  TRY(cover_counts_load(counts, &run->rows));
  for (size_t step = 0; step < 8 && counts->count > 1; step++) {
    assert_figures_right(counts);
    uint32_t row = rng_below(&run->random, counts->count - 1);
    if (step % 4 == 2)
      TRY(cover_counts_drop(counts, (uint32_t[]){row, (uint32_t)counts->count - 1}, 1 + step / 4));
    for (size_t r = row; step % 4 != 2 && r < MIN(row + 3, counts->count); r++)
      change_row(counts, r, rowset_row(&run->rows, rng_below(&run->random, run->rows.count)));
    counts->edit_work = step % 2 * 3 * LEAST_ITEM_WORK;
    TRY(cover_counts_update(counts));
  }
  return CM_OK;
}

/* Parameters of these sizes; with `tied`, each one's first value rules out the next one's. */
static void load_sizes(harness *bench, size_t count, const size_t *sizes, size_t kinds, bool tied) {
  buffer text = {.arena = bench->arena};
  for (size_t p = 0; p < count; p++) {
    buffer_format(&text, "P%zu: 0", p);
    for (size_t v = 1; v < sizes[p % kinds]; v++)
      buffer_format(&text, ", %zu", v);
    buffer_char(&text, '\n');
  }
  for (size_t p = 1; tied && p < count; p++)
    buffer_format(&text, "IF [P%zu] = 0 THEN [P%zu] <> 0;\n", p - 1, p);
  assert_ok(harness_load(bench, "m.pict", buffer_string(&text)));
}

/* Returns the rows that it started from. */
static size_t check_counts(harness *bench, size_t strength, uint64_t seed) {
  rig own;
  table_list tables;
  open_rig(bench, &bench->model->params, strength, &own);
  editing run = {.rows = {.arena = bench->arena, .width = own.space.columns},
                 .random = rng_stream(seed, 0)};
  size_t workers = 1 + seed % 3;
  assert_ok(tuple_tables_open(bench->arena, &own.space, MOST_STRENGTH, &tables));
  assert_ok(build_greedily(&own.builder, &tables, NULL, &run.rows));
  assert_ok(cover_counts_open(bench->arena, &own.space, run.rows.count, workers, &run.counts));
  assert_ok(pool_run(bench->job, workers, edit_in_batches, &run));
  return run.rows.count;
}

static void counts_stay_exact_through_batches_of_changes_and_drops(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 60; seed++) {
    assert_ok(
        harness_load(bench, "m.pict", random_params_text(bench->arena, seed, WITH_EVERYTHING)));
    check_counts(bench, 2 + seed % 4, seed);
  }
}

static void counts_stay_exact_in_long_arrays(void **state) {
  harness *bench = *state;
  load_sizes(bench, 5, (size_t[]){14, 11, 2, 2, 2}, 5, true);
  for (size_t strength = 2; strength <= 4; strength++)
    assert_true(check_counts(bench, strength, strength) > 2 * (size_t)WORD_BITS);
}

static void the_search_reaches_the_known_minimums(void **state) {
  harness *bench = *state;
  load_sizes(bench, 5, (size_t[]){3, 2, 2, 2, 3}, 5, false);
  assert_int_equal(harness_suite(bench, "").tests.count, 9);
  load_sizes(bench, 10, (size_t[]){2}, 1, false);
  suite rows = harness_suite(bench, "strength=3");
  assert_int_equal(rows.tests.count, 12);
  assert_true(rows.minimal);
  load_sizes(bench, 6, (size_t[]){150, 70, 3, 2, 9, 4}, 6, true);
  rows = harness_suite(bench, "strength=2");
  assert_int_equal(rows.tests.count, 150 * 70 - 1);
  assert_true(rows.minimal);
}

static void tuples_that_exclude_each_other_prove_a_suite_minimal(void **state) {
  harness *bench = *state;
  buffer text = {.arena = bench->arena};
  for (int a = 0; a < 12; a++)
    buffer_format(&text, "P%d: 0, 1\n", a);
  for (int a = 0; a < 12; a++)
    for (int b = 0; b < a; b++)
      buffer_format(&text, "[P%d] = 0 OR [P%d] = 0;\n", a, b);
  assert_ok(harness_load(bench, "m.pict", buffer_string(&text)));
  suite rows = harness_suite(bench, "");
  assert_int_equal(rows.tests.count, 12);
  assert_true(rows.minimal);
}

static void threads_do_not_change_the_suite(void **state) {
  harness *bench = *state;
  load_sizes(bench, 50, (size_t[]){2, 3, 4, 2}, 4, true);
  const char *alone = harness_generate(bench, "strength=3 effort=0.1 format=tsv threads=1");
  alone = text_copy(bench->arena, slice_of(alone));
  assert_string_equal(harness_generate(bench, "threads=3"), alone);
  assert_string_not_equal(harness_generate(bench, "seed=5"), alone);
}

/* The constraints bring repairs and cliques; without them, constructions run beside the search. */
static void threads_do_not_change_a_search_that_they_share(void **state) {
  harness *bench = *state;
  for (int tied = 0; tied < 2; tied++) {
    load_sizes(bench, 12, (size_t[]){4, 3, 5}, 3, tied);
    size_t first = harness_suite(bench, "strength=4 effort=0").tests.count;
    const char *alone = harness_generate(bench, "effort=0.25 format=tsv threads=1");
    alone = text_copy(bench->arena, slice_of(alone));
    assert_string_equal(harness_generate(bench, "threads=2"), alone);
    assert_string_equal(harness_generate(bench, "threads=5"), alone);
    assert_true(harness_suite(bench, "threads=2").tests.count < first);
  }
}

static void the_effort_that_a_timed_search_names_repeats_it(void **state) {
  harness *bench = *state;
  const char *model = "A: 0, 1, 2, 3, ~4\nB: <A>\nC: <A>\nD: <A>\nE: <A>\nF: <A>\nG: <A>\n"
                      "[A] <> [B] OR [C] = 0;\n";
  assert_ok(harness_load(bench, "m.pict", model));
  const char *timed = harness_generate(bench, "strength=3 time=0.1 format=tsv");
  const char *effort = strstr(cm_job_summary(bench->handle), "--effort ");
  assert_non_null(effort);
  effort += strlen("--effort ");

  void *other;
  assert_int_equal(harness_setup(&other), 0);
  assert_ok(harness_load(other, "m.pict", model));
  const char *options = text_format(bench->arena, "strength=3 format=tsv effort=%.*s",
                                    (int)strcspn(effort, " "), effort);
  assert_string_equal(harness_generate(other, options), timed);
  harness_teardown(&other);
}

static void a_table_too_large_for_memory_is_refused_with_its_size(void **state) {
  harness *bench = *state;
  load_sizes(bench, 300, (size_t[]){10}, 1, false);
  for (size_t strength = 6; strength < 300; strength *= 3) {
    harness_set(bench, text_format(bench->arena, "strength=%zu", strength));
    assert_int_equal(cm_generate(bench->handle, bench->model, &bench->output), CM_OVER_LIMIT);
  }
  assert_contains(harness_messages(bench), "strength 6 means about 9.63e+17 tuples");
  assert_contains(harness_messages(bench), "COVER");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(the_clauses_allow_exactly_the_valid_rows),
      HARNESS_TEST(counts_stay_exact_through_batches_of_changes_and_drops),
      HARNESS_TEST(counts_stay_exact_in_long_arrays),
      HARNESS_TEST(the_search_reaches_the_known_minimums),
      HARNESS_TEST(tuples_that_exclude_each_other_prove_a_suite_minimal),
      HARNESS_TEST(threads_do_not_change_the_suite),
      HARNESS_TEST(threads_do_not_change_a_search_that_they_share),
      HARNESS_TEST(the_effort_that_a_timed_search_names_repeats_it),
      HARNESS_TEST(a_table_too_large_for_memory_is_refused_with_its_size),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
