#include "base/sort.h"
#include "kernel/params/finish.h"
#include "kernel/params/full/walk.h"
#include "kernel/params/strategies.h"
#include "tests/support/random_params.h"
#include "tests/support/row_text.h"

typedef struct tree_order {
  const suite *rows;
  index_list levels;
} tree_order;

static int by_levels(const void *context, uint32_t a, uint32_t b) {
  const tree_order *order = context;
  for (size_t level = 0; level < order->levels.count; level++) {
    uint32_t p = order->levels.items[level];
    int difference = order->rows->tests.items[a].cells[p] - order->rows->tests.items[b].cells[p];
    if (difference)
      return difference;
  }
  return 0;
}

static index_list levels_of(arena *arena, const params *model, bool fast) {
  size_t count = model->parameters.count - params_result_count(model), placed = 0;
  index_list levels = {identity_indexes(arena, count), count, count};
  for (size_t size = 64; size; size--)
    for (uint32_t p = 0; p < count; p++)
      if (model->parameters.items[p].values.count == size)
        levels.items[fast ? count - ++placed : placed++] = p;
  return levels;
}

static suite sorted_rows(harness *bench, bool fast) {
  suite rows = every_row(bench->arena, &bench->model->params),
        sorted = {bench->arena, .width = rows.width};
  tree_order order = {&rows, levels_of(bench->arena, &bench->model->params, fast)};
  uint32_t *indexes = identity_indexes(bench->arena, rows.tests.count);
  sort_indexes(indexes, rows.tests.count, by_levels, &order);
  for (size_t r = 0; r < rows.tests.count; r++)
    assert_ok(suite_add_copy(&sorted, &rows.tests.items[indexes[r]]));
  return sorted;
}

static void assert_window(const harness *bench, const suite *found, const suite *all,
                          range window) {
  assert_int_equal(found->tests.count, window.count);
  for (size_t r = 0; r < window.count; r++) {
    assert_int_equal(found->tests.items[r].id, window.first + r + 1);
    for (size_t c = 0; c < all->width; c++)
      assert_int_equal(
          column_value(&bench->model->columns.items[c], found->tests.items[r].cells[c]),
          all->tests.items[window.first + r].cells[c]);
  }
}

static void assert_both_orders(harness *bench) {
  for (int fast = 0; fast < 2; fast++) {
    suite all = sorted_rows(bench, fast);
    harness_set(bench, fast ? "strategy=fast" : "strategy=full");
    suite whole = harness_suite(bench, "shard=1/1"), part = harness_suite(bench, "shard=2/3");
    assert_window(bench, &whole, &all, (range){0, all.tests.count});
    assert_window(bench, &part, &all, shard_range((shard){1, 3}, all.tests.count));
  }
}

static void every_valid_row_comes_once_in_tree_order(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 120; seed++) {
    unsigned features = seed % 2 ? WITH_EVERYTHING : WITH_CONSTRAINTS | WITH_NEGATIVES;
    assert_ok(harness_load(bench, "m.pict", random_params_text(bench->arena, seed, features)));
    assert_both_orders(bench);
  }
}

static void packed_blocks_hold_the_same_rows(void **state) {
  assert_ok(
      harness_load(*state, "m.pict",
                   "A: 1, 2, 3, 4, 5, 6, 7\nB: <A>\nC: 1, 2, 3, 4, 5\nD: <C>, ~0\nE: 1, 2, ~3\n"
                   "F: 1\nG: <C>\nH: 1, 2, 3\n[A] <> [C];\nIF [B] < 3 THEN [G] = [H];\n"
                   "IF [A] = 4 THEN [C] = 1 AND [D] = [G] AND [H] = 2;\n"));
  assert_both_orders(*state);
}

/* The rule at the end of a long model makes half of its tree invalid. */
static void a_deep_contradiction_is_never_entered(void **state) {
  harness *bench = *state;
  buffer text = {.arena = bench->arena};
  for (unsigned p = 0; p < 90; p++)
    buffer_format(&text, "P%u: 0, 1\n", p);
  buffer_text(&text, "IF [P0] = 0 THEN [P89] = 0;\nIF [P0] = 0 THEN [P89] = 1;\n");
  assert_ok(harness_load(bench, "m.pict", buffer_string(&text)));
  harness_set(bench, "strategy=full shard=2/2");
  assert_int_equal(cm_generate(bench->handle, bench->model, &bench->output), CM_OVER_LIMIT);
  suite rows = harness_suite(bench, "shard=1/1 limit=2");
  assert_true(rows.tests.items[0].cells[0] == 1 && rows.tests.items[1].cells[89] == 1);
}

/* Each of the first 22 switches equals one of the last: a diagram would need 2^22 nodes. */
static void a_tree_without_a_small_diagram_is_walked_in_parts(void **state) {
  enum { HALF = 22, ROWS = 3000 };
  harness *bench = *state;
  buffer text = {.arena = bench->arena};
  for (unsigned p = 0; p < 2 * HALF; p++)
    buffer_format(&text, "P%u: 0, 1\n", p);
  for (unsigned p = 0; p < HALF; p++)
    buffer_format(&text, "[P%u] <> [P%u];\n", p, p + HALF);
  assert_ok(harness_load(bench, "m.pict", buffer_string(&text)));
  suite rows = harness_suite(bench, "strategy=full limit=6000 shard=2/2");
  assert_int_equal(rows.tests.count, ROWS);
  for (size_t r = 0; r < ROWS; r++)
    for (size_t p = 0; p < HALF; p++) {
      assert_int_equal(rows.tests.items[r].cells[p], ((ROWS + r) >> (HALF - 1 - p)) & 1);
      assert_int_equal(rows.tests.items[r].cells[p + HALF], !rows.tests.items[r].cells[p]);
    }
}

static void the_solver_finds_the_same_subtrees_as_the_diagram(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 60; seed++) {
    assert_ok(
        harness_load(bench, "m.pict", random_params_text(bench->arena, seed, WITH_EVERYTHING)));
    const params *model = &bench->model->params;
    suite all = sorted_rows(bench, false);
    row_tree tree;
    assert_ok(tree_open(bench->arena, model, levels_of(bench->arena, model, false), &tree));
    tree_walk walk = {bench->job, bench->arena, &tree, tree.levels.count - seed % 2, .budget = 0};
    size_t count = 0;
    cell row[8];
    for (subtree part; walk_next(&walk, arena_child(bench->arena), &part) == CM_OK;)
      for (uint64_t rank = 0; rank < part.size; rank++, count++) {
        subtree_descend(&part, rank, tree.levels.count, row);
        if (count < all.tests.count)
          assert_memory_equal(row, all.tests.items[count].cells, tree.levels.count * sizeof *row);
      }
    assert_int_equal(count, all.tests.count);
  }
}

static void threads_change_no_byte(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.pict",
                         "A: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9\nB: <A>\nC: <A>\nD: <A>\nE: <A>\nF: <A>\n"
                         "IF [A] < 4 THEN [E] = [F] AND [D] = 1;\n"));
  const char *alone = harness_generate(bench, "strategy=full format=tsv threads=1");
  assert_true(strcmp(harness_generate(bench, "threads=3"), alone) == 0);
}

static void kept_rows_come_first_and_are_not_repeated(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.pict", "A: 1, 2\nB: x, y\nIF [A] = 2 THEN [B] = \"y\";\n"));
  const char *old = harness_file(bench, "old.csv", "id,A,B\n4,2,\n9,2,x\n5,1,x\n");
  harness_set(bench, text_format(bench->arena, "strategy=full format=csv keep=%s", old));
  assert_string_equal(harness_generate(bench, ""), "id,A,B\n4,2,y\n5,1,x\n10,1,y\n");
  assert_contains(harness_messages(bench), "kept test 9 (line 3) is dropped: it breaks line 3");
  assert_string_equal(harness_generate(bench, "shard=3/3"), "id,A,B\n10,1,y\n");
}

static void a_shard_of_a_vast_kept_suite_starts_at_once(void **state) {
  harness *bench = *state;
  buffer text = {.arena = bench->arena};
  for (int p = 0; p < 11; p++)
    buffer_format(&text, "%c: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9\n", 'A' + p);
  assert_ok(harness_load(bench, "m.pict", buffer_string(&text)));
  const char *old = harness_file(bench, "old.csv",
                                 "id,A,B,C,D,E,F,G,H,I,J,K\n"
                                 "1,0,0,0,0,0,0,0,0,0,0,7\n2,9,9,9,9,9,9,9,9,9,9,8\n");
  harness_set(bench, text_format(bench->arena, "strategy=full format=csv keep=%s", old));
  const char *last = harness_generate(bench, "shard=1000000/1000000 only=99999999999-100000000000");
  assert_string_equal(last, "id,A,B,C,D,E,F,G,H,I,J,K\n99999999999,9,9,9,9,9,9,9,9,9,9,7\n"
                            "100000000000,9,9,9,9,9,9,9,9,9,9,9\n");
}

static void a_kept_result_guides_a_partial_row_or_is_corrected(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.pict",
                         "A: p, q\nB: x, y\n$R: ok, bad\n"
                         "IF [A] = \"p\" THEN [$R] = \"ok\" ELSE [$R] = \"bad\";\n"));
  const char *old = harness_file(bench, "old.csv", "id,A,B,$R\n1,,x,bad\n2,p,y,bad\n");
  harness_set(bench, text_format(bench->arena, "strategy=fast format=csv keep=%s", old));
  assert_string_equal(harness_generate(bench, ""),
                      "id,A,B,$R\n1,q,x,bad\n2,p,y,ok\n3,p,x,ok\n4,q,y,bad\n");
  assert_contains(harness_messages(bench), "test 2 (line 3) is corrected: it now expects $R = ok");
}

static void the_verifier_notices_an_invalid_row_and_a_repeated_one(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.pict", "A: 0, 1, 2\nB: <A>\n[A] <> [B];\n"));
  suite rows = harness_suite(bench, "strategy=full");
  assert_ok(suite_add_copy(&rows, &(test){.cells = (cell[]){1, 1}}));
  assert_int_equal(params_verify_full(&bench->request, &rows), CM_INTERNAL);
  rows.tests.items[6].cells[1] = 0;
  assert_int_equal(params_verify_full(&bench->request, &rows), CM_INTERNAL);
}

static void every_alias_appears_in_a_full_suite(void **state) {
  assert_ok(harness_load(*state, "m.pict", "A: a | b, c\nB: 1, 2\n"));
  assert_string_equal(harness_generate(*state, "strategy=full format=csv"),
                      "id,A,B\n1,a,1\n2,b,2\n3,c,1\n4,c,2\n");
}

static void finishing_rotates_names_and_fills_results(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.pict",
                         "A: x, a | b | c\n$R: no, yes\nIF [A] = \"x\" THEN [$R] = \"yes\";"));
  suite rows = {bench->arena, .width = 2};
  for (uint32_t r = 0; r < 6; r++)
    assert_ok(suite_add_copy(&rows, &(test){.cells = (cell[]){r != 2, 0}, .line = r == 1}));
  assert_ok(finish_rows(bench->job, &bench->model->params, &bench->model->columns, &rows));
  buffer shown = {.arena = bench->arena};
  for (size_t r = 0; r < rows.tests.count; r++)
    for (size_t c = 0; c < 2; c++)
      buffer_text(&shown,
                  column_text(&bench->model->columns.items[c], rows.tests.items[r].cells[c]));
  assert_string_equal(buffer_string(&shown), "a?a?xyesc?a?b?");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(every_valid_row_comes_once_in_tree_order),
      HARNESS_TEST(packed_blocks_hold_the_same_rows),
      HARNESS_TEST(a_deep_contradiction_is_never_entered),
      HARNESS_TEST(a_tree_without_a_small_diagram_is_walked_in_parts),
      HARNESS_TEST(the_solver_finds_the_same_subtrees_as_the_diagram),
      HARNESS_TEST(threads_change_no_byte),
      HARNESS_TEST(kept_rows_come_first_and_are_not_repeated),
      HARNESS_TEST(a_shard_of_a_vast_kept_suite_starts_at_once),
      HARNESS_TEST(a_kept_result_guides_a_partial_row_or_is_corrected),
      HARNESS_TEST(the_verifier_notices_an_invalid_row_and_a_repeated_one),
      HARNESS_TEST(every_alias_appears_in_a_full_suite),
      HARNESS_TEST(finishing_rotates_names_and_fills_results),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
