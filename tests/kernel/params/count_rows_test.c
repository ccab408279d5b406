#include "base/random.h"
#include "base/sort.h"
#include "kernel/logic/model_count.h"
#include "kernel/params/count/bucket_count.h"
#include "tests/support/harness.h"
#include "tests/support/random_params.h"

static void assert_valid(harness *bench, const char *options, const char *count) {
  harness_set(bench, options);
  assert_contains(harness_count(bench, "format=json"),
                  text_format(bench->arena, "\"valid\": \"%s\"", count));
}

static void the_count_is_that_of_brute_force(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 200; seed++) {
    assert_ok(
        harness_load(bench, "m.pict", random_params_text(bench->arena, seed, WITH_EVERYTHING)));
    size_t rows = every_row(bench->arena, &bench->model->params).tests.count;
    assert_valid(bench, "", text_format(bench->arena, "%zu", rows));
  }
}

static cm_status search(harness *bench, const circuit *logic, wire holds, const wire_list *counted,
                        uint64_t budget, natural *count) {
  cnf clauses;
  TRY(cnf_of_wire(bench->arena, logic, holds, counted, &clauses));
  return count_solutions(bench->job, bench->arena, &clauses, budget, count);
}

static cm_status search_rows(harness *bench, uint64_t budget, natural *count) {
  const params *model = &bench->model->params;
  circuit logic;
  TRY(circuit_copy(bench->arena, &model->logic, &logic));
  wire_list counted = {0};
  for (size_t p = 0; p < model->parameters.count - params_result_count(model); p++)
    for (size_t v = 0; v < model->parameters.items[p].values.count; v++)
      PUSH(bench->arena, counted, params_holds(model, p, v));
  return search(bench, &logic, params_valid(model, &logic), &counted, budget, count);
}

static void the_search_counts_inputs_and_not_results(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 200; seed++) {
    assert_ok(
        harness_load(bench, "m.pict", random_params_text(bench->arena, seed, WITH_EVERYTHING)));
    natural count = {0};
    assert_ok(search_rows(bench, UINT64_MAX, &count));
    assert_int_equal(natural_clamp(&count),
                     every_row(bench->arena, &bench->model->params).tests.count);
  }
}

static cm_status count_in_buckets(harness *bench, natural *count) {
  const params *model = &bench->model->params;
  size_t width = model->parameters.count;
  row_tree tree;
  TRY(tree_open(bench->arena, model, (index_list){identity_indexes(bench->arena, width), width, 0},
                &tree));
  return count_by_buckets(bench->job, bench->arena, &tree, UINT32_MAX, count);
}

static void bucket_elimination_counts_as_brute_force_does(void **state) {
  harness *bench = *state;
  size_t counted = 0;
  for (uint64_t seed = 0; seed < 200; seed++) {
    unsigned features = WITH_CONSTRAINTS | WITH_NEGATIVES | WITH_CONDITIONS;
    assert_ok(harness_load(bench, "m.pict", random_params_text(bench->arena, seed, features)));
    natural count = {0};
    cm_status status = count_in_buckets(bench, &count);
    if (status == CM_OVER_LIMIT)
      continue;
    assert_ok(status);
    assert_int_equal(natural_clamp(&count),
                     every_row(bench->arena, &bench->model->params).tests.count);
    counted++;
  }
  assert_true(counted > 150);
}

/* Parameters that all differ have tables so large that it takes a cutset. */
static void bucket_elimination_counts_the_arrangements(void **state) {
  harness *bench = *state;
  buffer text = {.arena = bench->arena};
  for (int p = 0; p < 8; p++)
    buffer_format(&text, "P%d: 1, 2, 3, 4, 5, 6, 7, 8, 9\n", p);
  for (int p = 0; p < 8; p++)
    for (int q = 0; q < p; q++)
      buffer_format(&text, "[P%d] <> [P%d];\n", p, q);
  assert_ok(harness_load(bench, "m.pict", buffer_string(&text)));
  natural count = {0};
  assert_ok(count_in_buckets(bench, &count));
  assert_int_equal(natural_clamp(&count), 9 * 8 * 7 * 6 * 5 * 4 * 3 * 2);
}

static void the_search_agrees_with_a_truth_table(void **state) {
  static const uint64_t columns[] = {0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc, 0xf0f0f0f0f0f0f0f0,
                                     0xff00ff00ff00ff00, 0xffff0000ffff0000, 0xffffffff00000000};
  enum { GATES = 14 };
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 500; seed++) {
    rng random = rng_stream(seed, 0);
    circuit logic;
    assert_ok(circuit_open(bench->arena, &logic));
    wire inputs[COUNT_OF(columns)], top = WIRE_FALSE;
    uint64_t words[GATES] = {0};
    for (size_t i = 0; i < COUNT_OF(columns); i++)
      words[wire_gate(inputs[i] = circuit_input(&logic))] = columns[i];
    while (logic.gates.count < GATES) {
      wire operands[4];
      for (size_t o = 0; o < COUNT_OF(operands); o++)
        operands[o] = rng_below(&random, 2 * logic.gates.count);
      top = circuit_gate(&logic, GATE_AND + rng_below(&random, 3), operands,
                         1 + rng_below(&random, 4));
    }
    circuit_evaluate(&logic, words);
    natural count = {0};
    assert_ok(
        search(bench, &logic, top, &(wire_list){inputs, COUNT_OF(inputs), 0}, UINT64_MAX, &count));
    assert_int_equal(natural_clamp(&count), __builtin_popcountll(wire_word(words, top)));
  }
}

/* 64 pairs of opposite switches, too far apart for a diagram, and 3^10 free rows. */
static void counts_are_exact_past_64_bits(void **state) {
  harness *bench = *state;
  buffer text = {.arena = bench->arena};
  for (unsigned p = 0; p < 138; p++)
    buffer_format(&text, "P%u: 0, 1%s\n", p, p < 128 ? "" : ", 2");
  for (unsigned p = 0; p < 64; p++)
    buffer_format(&text, "[P%u] <> [P%u];\n", p, p + 64);
  assert_ok(harness_load(bench, "m.pict", buffer_string(&text)));
  assert_valid(bench, "", "1089261790808475313373184");
  natural count = {0};
  assert_int_equal(search_rows(bench, 100, &count), CM_OVER_LIMIT);
}

static void shards_add_up(void **state) {
  assert_ok(harness_load(*state, "m.pict", "A: 1, 2, 3\nB: <A>\n[A] <> 1 OR [B] <> 1;\n"));
  assert_valid(*state, "shard=1/3", "3");
  assert_valid(*state, "shard=2/3", "3");
  assert_valid(*state, "shard=3/3", "2");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(the_count_is_that_of_brute_force),
      HARNESS_TEST(the_search_counts_inputs_and_not_results),
      HARNESS_TEST(bucket_elimination_counts_as_brute_force_does),
      HARNESS_TEST(bucket_elimination_counts_the_arrangements),
      HARNESS_TEST(the_search_agrees_with_a_truth_table),
      HARNESS_TEST(counts_are_exact_past_64_bits),
      HARNESS_TEST(shards_add_up),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
