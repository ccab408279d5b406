#include "tests/support/harness.h"

#include "kernel/params/ipog/ipog.h"
#include "tests/support/random_params.h"
#include "tests/support/tuple_twin.h"

typedef struct column_rig {
  tuple_criterion criterion;
  array_task task;
  space space;
  row_builder builder;
} column_rig;

static bool open_rig(harness *bench, size_t strength, column_rig *made) {
  solver *sat;
  bool any_valid;
  assert_ok(criterion_open(bench->arena, &bench->model->params, strength, &made->criterion));
  assert_ok(task_open(bench->job, bench->arena, &made->criterion, ANY_ROWS, &made->task));
  assert_ok(task_demand_criterion(&made->task));
  assert_ok(task_open_solver(&made->task, &sat, &any_valid));
  assert_true(any_valid);
  assert_ok(space_open(bench->arena, &made->task, NULL, &made->space));
  assert_ok(row_builder_open(bench->arena, &made->space, sat, 1, &made->builder));
  return ipog_applies(&made->space);
}

static rowset build(harness *bench, column_rig *rig, const ipog_plan *plan) {
  rowset rows = {.arena = bench->arena, .width = rig->space.columns};
  uint64_t work = 0;
  assert_ok(build_by_columns(&rig->builder, plan, &work, &rows));
  return rows;
}

static bool has_tuple(const cell *values, const twin_tuple *tuple, size_t width) {
  for (size_t p = 0; p < width; p++)
    if ((tuple->parameters >> p & 1) && values[p] != tuple->values[p])
      return false;
  return true;
}

static void assert_covering(harness *bench, const column_rig *rig, const rowset *rows) {
  const params *model = &bench->model->params;
  size_t width = model->parameters.count;
  cell *values = arena_alloc(bench->arena, rows->count * width, sizeof *values);
  uint64_t *words = arena_alloc(bench->arena, model->logic.gates.count, sizeof *words);
  for (size_t r = 0; r < rows->count; r++) {
    space_get_values(&rig->space, rowset_row(rows, r), values + r * width);
    assert_int_equal(params_first_broken(model, values + r * width, words), NO_INDEX);
  }
  twin_tuples tuples = twin_list(bench->arena, model, rig->criterion.strength);
  for (size_t i = 0; i < tuples.count; i++) {
    size_t r = 0;
    while (r < rows->count && !has_tuple(values + r * width, &tuples.items[i], width))
      r++;
    if (r == rows->count)
      fail_msg("a tuple is missing:\n%s", bench->model->source->text);
  }
}

/* Some cells of random rows, which need not be valid. */
static rowset random_hints(harness *bench, const space *space, rng *random) {
  rowset hints = {.arena = bench->arena, .width = space->columns};
  literal *cells = arena_alloc(bench->arena, space->columns, sizeof *cells);
  for (size_t r = rng_below(random, 12); r; r--) {
    for (size_t c = 0; c < space->shown; c++)
      cells[c] = rng_below(random, 4)
                     ? space->first.items[c] + rng_below(random, space_size(space, c))
                     : NO_INDEX;
    assert_ok(rowset_add(&hints, cells));
  }
  return hints;
}

static void every_promised_tuple_is_in_a_valid_row(void **state) {
  harness *bench = *state;
  size_t built = 0;
  for (uint64_t seed = 0; seed < 400; seed++) {
    const char *text = random_params_text(bench->arena, seed, seed % (WITH_EVERYTHING + 1));
    assert_ok(harness_load(bench, "m.pict", text));
    column_rig rig;
    if (!open_rig(bench, 2 + seed % 3, &rig))
      continue;
    rng random = rng_stream(seed, 0);
    rowset hints = random_hints(bench, &rig.space, &random);
    rowset rows = build(bench, &rig, &(ipog_plan){&hints, seed % 2 * 20000, .seed = seed});
    assert_covering(bench, &rig, &rows);
    built++;
  }
  assert_true(built > 300);
}

static void given_rows_come_first_and_keep_their_cells(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 100; seed++) {
    assert_ok(
        harness_load(bench, "m.pict", random_params_text(bench->arena, seed, WITH_CONSTRAINTS)));
    column_rig rig;
    if (!open_rig(bench, 3, &rig))
      continue;
    rng random = rng_stream(seed, 0);
    rowset *given = &rig.space.given, old = build(bench, &rig, &(ipog_plan){.seed = seed});
    for (size_t r = 0; r < old.count / 2; r++) {
      for (size_t c = 0; c < old.width; c++)
        if (c >= rig.space.shown || !rng_below(&random, 3))
          rowset_row(&old, r)[c] = NO_INDEX;
      assert_ok(rowset_add(given, rowset_row(&old, r)));
    }
    rowset rows = build(bench, &rig, &(ipog_plan){.refining = 10000, .seed = ~seed});
    assert_covering(bench, &rig, &rows);
    for (size_t i = 0; i < given->count * given->width; i++)
      assert_true(given->cells.items[i] == NO_INDEX ||
                  given->cells.items[i] == rows.cells.items[i]);
  }
}

static void load_sizes(harness *bench, const size_t *sizes, size_t count, const char *constraints) {
  buffer text = {.arena = bench->arena};
  for (size_t p = 0; p < count; p++) {
    buffer_format(&text, "P%zu: 0", p);
    for (size_t v = 1; v < sizes[p]; v++)
      buffer_format(&text, ", %zu", v);
    buffer_char(&text, '\n');
  }
  buffer_text(&text, constraints);
  assert_ok(harness_load(bench, "m.pict", buffer_string(&text)));
}

static const size_t SKEWED[] = {19, 9, 7, 6, 5, 5, 4, 3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2};

static void a_large_array_of_a_few_wide_parameters_is_minimal_at_once(void **state) {
  harness *bench = *state;
  load_sizes(bench, SKEWED, COUNT_OF(SKEWED), "");
  suite rows = harness_suite(bench, "strength=4 effort=0");
  assert_int_equal(rows.tests.count, 19 * 9 * 7 * 6);
  assert_true(rows.minimal);
}

static void threads_do_not_change_a_large_array(void **state) {
  harness *bench = *state;
  load_sizes(bench, SKEWED, COUNT_OF(SKEWED),
             "[P0] <> [P4] OR [P9] = [P10];\nIF [P1] < 3 THEN [P12] = 1;\n");
  const char *alone =
      harness_generate(bench, "strength=4 effort=0 format=tsv threads=1 verbose=true");
  alone = text_copy(bench->arena, slice_of(alone));
  assert_contains(harness_messages(bench), "by IPOG");
  assert_string_equal(harness_generate(bench, "threads=3"), alone);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(every_promised_tuple_is_in_a_valid_row),
      HARNESS_TEST(given_rows_come_first_and_keep_their_cells),
      HARNESS_TEST(a_large_array_of_a_few_wide_parameters_is_minimal_at_once),
      HARNESS_TEST(threads_do_not_change_a_large_array),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
