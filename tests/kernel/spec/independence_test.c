/* unique-cause and trace on random decisions, beside a look at every pair of inputs. */
#include <stdio.h>

#include "base/bits.h"
#include "base/random.h"
#include "io/syntax/json.h"
#include "kernel/spec/independence/strategy.h"
#include "tests/support/harness.h"

enum { CAUSES = 6, ROWS = 1 << CAUSES, MOST_NODES = 64 };

typedef struct formula_node {
  int cause; /* or -1 for an operator */
  bool negated, is_and;
  size_t left, right;
} formula_node;

typedef struct random_decision {
  formula_node nodes[MOST_NODES];
  size_t count, uses;
  bool read_once, constrained;
  rng random;
} random_decision;

static size_t grow(random_decision *made, size_t leaves, buffer *text) {
  size_t at = made->count++;
  formula_node *node = &made->nodes[at];
  *node = (formula_node){-1, rng_below(&made->random, 3) == 0, rng_below(&made->random, 2), 0, 0};
  buffer_text(text, node->negated ? "not " : "");
  if (leaves == 1) {
    node->cause = (int)(made->read_once ? made->uses : rng_below(&made->random, CAUSES));
    made->uses++;
    buffer_char(text, (char)('a' + node->cause));
    return at;
  }
  size_t left = 1 + rng_below(&made->random, leaves - 1);
  buffer_char(text, '(');
  node->left = grow(made, left, text);
  buffer_text(text, node->is_and ? " and " : " or ");
  node->right = grow(made, leaves - left, text);
  buffer_char(text, ')');
  return at;
}

/* Sets the bit of each leaf that a program would evaluate. */
static bool evaluate(const random_decision *made, size_t at, size_t row, uint64_t *evaluated) {
  formula_node node = made->nodes[at];
  if (node.cause >= 0) {
    *evaluated |= UINT64_C(1) << at;
    return (row >> node.cause & 1) != node.negated;
  }
  bool value = evaluate(made, node.left, row, evaluated);
  return (value == node.is_and ? evaluate(made, node.right, row, evaluated) : value) !=
         node.negated;
}

typedef struct shown_pairs {
  uint64_t causes, leaves;
} shown_pairs;

static shown_pairs pairs_among(const random_decision *made, uint64_t rows) {
  shown_pairs shown = {0};
  for (size_t pair = 0; pair < (size_t)ROWS * ROWS; pair++) {
    size_t a = pair / ROWS, b = pair % ROWS;
    uint64_t in_a = 0, in_b = 0, differing = 0;
    if (!(rows >> a & rows >> b & 1) || evaluate(made, 0, a, &in_a) == evaluate(made, 0, b, &in_b))
      continue;
    for (size_t at = 0; at < made->count; at++)
      if ((in_a & in_b) >> at & 1 && (a ^ b) >> made->nodes[at].cause & 1)
        differing |= UINT64_C(1) << at;
    shown.causes |= count_ones(a ^ b) == 1 ? a ^ b : 0;
    shown.leaves |= count_ones(differing) == 1 ? differing : 0;
  }
  return shown;
}

static uint64_t load_decision(harness *bench, uint64_t seed, random_decision *made) {
  *made = (random_decision){
      .read_once = seed % 3 == 0, .constrained = seed % 3 == 1, .random = rng_stream(seed, 0)};
  buffer text = {.arena = arena_new(UINT64_MAX)};
  buffer_format(&text, "cause a, b, c, d, e, f\neffect go\n%sD-1: if ",
                made->constrained ? "R(a, b)\n" : "");
  grow(made, made->read_once ? CAUSES : 9, &text);
  buffer_text(&text, " then go\n");
  assert_ok(harness_load(bench, "m.ceg", buffer_string(&text)));
  arena_free(text.arena);
  return made->constrained ? 0xdddddddddddddddd : UINT64_MAX;
}

static uint64_t rows_of(const suite *tests, size_t *row_of_id) {
  uint64_t rows = 0;
  for (size_t i = 0; i < tests->tests.count; i++) {
    size_t row = 0;
    for (size_t cause = 0; cause < CAUSES; cause++)
      row |= (size_t)tests->tests.items[i].cells[cause] << cause;
    row_of_id[tests->tests.items[i].id] = row;
    rows |= UINT64_C(1) << row;
  }
  return rows;
}

static void unique_cause_has_every_pair_that_exists(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 90; seed++) {
    random_decision made;
    size_t row_of_id[ROWS + 1];
    uint64_t valid = load_decision(bench, seed, &made);
    suite tests = harness_suite(bench, "strategy=unique-cause");
    uint64_t rows = rows_of(&tests, row_of_id);
    assert_int_equal(rows & ~valid, 0);
    assert_int_equal(pairs_among(&made, rows).causes, pairs_among(&made, valid).causes);
    assert_int_equal(pairs_among(&made, rows).leaves, pairs_among(&made, valid).leaves);
    if (made.read_once)
      assert_int_equal(tests.tests.count, CAUSES + 1);
  }
}

static void check_conditions(const random_decision *made, json_t *conditions, uint64_t rows,
                             const size_t *row_of_id) {
  shown_pairs shown = pairs_among(made, rows);
  assert_int_equal(json_array_size(conditions), made->uses);
  for (size_t at = 0, use = 0; at < made->count; at++) {
    if (made->nodes[at].cause < 0)
      continue;
    const char *kind = "masking";
    json_int_t fails_in = 0, holds_in = 0;
    json_unpack(json_array_get(conditions, use++), "{s{sssIsI}}", "pair", "kind", &kind, "fails_in",
                &fails_in, "holds_in", &holds_in);
    assert_int_equal(strcmp(kind, "masking") != 0, shown.leaves >> at & 1);
    assert_true(!fails_in || !evaluate(made, 0, row_of_id[fails_in], &(uint64_t){0}));
    assert_true(!holds_in || evaluate(made, 0, row_of_id[holds_in], &(uint64_t){0}));
  }
}

static void trace_lists_the_deciding_tests_and_the_pairs_of_any_suite(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 45; seed++) {
    random_decision made;
    size_t row_of_id[ROWS + 1], deciding = 0;
    load_decision(bench, seed, &made);
    suite tests = harness_suite(bench, "strategy=tway strength=3 format=json");
    uint64_t rows = rows_of(&tests, row_of_id);
    for (size_t row = 0; row < ROWS; row++)
      deciding += rows >> row & 1 && evaluate(&made, 0, row, &(uint64_t){0});
    bench->written.size = 0;
    assert_int_equal(cm_trace(bench->handle, bench->model, NULL, &bench->output),
                     deciding ? CM_OK : CM_NEGATIVE);
    json_t *report = json_loads(buffer_string(&bench->written), 0, NULL);
    json_t *rule = json_array_get(json_object_get(report, "requirements"), made.constrained);
    assert_string_equal(json_string_value(json_object_get(rule, "label")), "D-1");
    assert_int_equal(json_array_size(json_object_get(rule, "tests")), deciding);
    check_conditions(&made, json_object_get(report, "conditions"), rows, row_of_id);
    json_decref(report);
  }
}

static const char two_inputs[] = "input n: 0..9\ncause a, b\neffect x, y\nnode both\n"
                                 "if a and n > 4 then both\nif both and b then x\nif a then y\n";

static void coverage_asks_for_a_pair_that_shows_at_a_result(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg", two_inputs));
  harness_set(bench, "strategy=unique-cause");
  const char *path = harness_file(bench, "s.csv", "n,a,b\n5,1,0\n4,1,0\n");
  assert_int_equal(cm_coverage(bench->handle, bench->model, path, &bench->output), CM_NEGATIVE);
  assert_contains(buffer_string(&bench->written),
                  "a unique-cause pair for 'n > 4' in R[1] (line 5) that shows at a result");
  path = harness_file(bench, "t.csv", harness_generate(bench, "format=csv"));
  harness_set(bench, "format=table");
  assert_ok(cm_coverage(bench->handle, bench->model, path, &bench->output));
}

static void the_second_check_fails_a_suite_with_a_changed_test(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg", two_inputs));
  suite tests = {bench->arena, .width = bench->request.columns->count};
  assert_ok(flow_unique_cause(&bench->request, &tests));
  assert_ok(flow_verify_pairs(&bench->request, &tests));
  tests.tests.items[1] = tests.tests.items[0];
  assert_int_equal(flow_verify_pairs(&bench->request, &tests), CM_INTERNAL);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(unique_cause_has_every_pair_that_exists),
      HARNESS_TEST(trace_lists_the_deciding_tests_and_the_pairs_of_any_suite),
      HARNESS_TEST(coverage_asks_for_a_pair_that_shows_at_a_result),
      HARNESS_TEST(the_second_check_fails_a_suite_with_a_changed_test),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
