#include <stdlib.h>

#include "base/random.h"
#include "kernel/logic/evaluate.h"
#include "tests/support/harness.h"
#include "tests/support/random_spec.h"

enum { SEEDS = 60 };

static const circuit *load_random(harness *bench, uint64_t seed) {
  spec_recipe recipe = {.causes = 1 + seed % 12, .effects = 4, .nodes = seed % 9, .constraints = 2};
  assert_ok(harness_load(bench, "m.ceg", random_spec(bench->arena, seed, recipe)));
  return &bench->model->spec.logic;
}

static uint64_t *random_words(harness *bench, uint64_t seed, size_t count) {
  uint64_t *words = arena_alloc(bench->arena, count, sizeof *words);
  rng random = rng_stream(seed, 1);
  for (size_t i = 0; i < count; i++)
    words[i] = rng_next(&random);
  return words;
}

/* Sets `gates` from one word of each input's column. */
static void evaluate_slowly(const circuit *logic, const uint64_t *inputs, size_t words,
                            uint64_t *gates) {
  for (size_t input = 0; input < logic->input_count; input++)
    gates[input + 1] = inputs[input * words];
  circuit_evaluate(logic, gates);
}

static void check_program(harness *bench, const circuit *logic, uint64_t seed, size_t words) {
  wire outputs[8] = {WIRE_FALSE, WIRE_TRUE, wire_not(cause_wire(0))};
  rng random = rng_stream(seed, 2);
  for (size_t i = 3; i < COUNT_OF(outputs); i++)
    outputs[i] = rng_below(&random, 2 * logic->gates.count);
  program compiled;
  assert_ok(program_compile(bench->arena, logic, outputs, COUNT_OF(outputs), &compiled));
  uint64_t *columns = random_words(bench, seed, compiled.column_count * words);
  uint64_t *inputs = random_words(bench, seed, logic->input_count * words);
  uint64_t *gates = arena_alloc(bench->arena, logic->gates.count, sizeof *gates);
  for (size_t input = 0; input < logic->input_count; input++)
    if (!compiled.reads[input])
      memset(columns + input * words, 0, words * sizeof *columns);
  program_run(&compiled, columns, words);
  for (size_t at = 0; at < words; at++) {
    evaluate_slowly(logic, inputs + at, words, gates);
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
      assert_int_equal(program_output(&compiled, columns, words, i)[at],
                       wire_word(gates, outputs[i]));
  }
}

static void a_program_computes_its_wires_from_the_inputs_that_it_reads(void **state) {
  for (uint64_t seed = 0; seed < SEEDS; seed++) {
    const circuit *logic = load_random(*state, seed);
    for (size_t set = 0; simd_at(set); set++) {
      setenv("CASEMILL_SIMD", simd_at(set)->name, 1);
      check_program(*state, logic, seed, LINE_WORDS);
      check_program(*state, logic, seed, RUN_WORDS);
    }
  }
}

static void gate_by_gate_gives_each_its_column(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < SEEDS; seed++) {
    const circuit *logic = load_random(bench, seed);
    size_t count = logic->gates.count;
    uint64_t *columns = random_words(bench, seed, count * LINE_WORDS);
    uint64_t **column_of = arena_alloc(bench->arena, count, sizeof *column_of);
    uint64_t *gates = arena_alloc(bench->arena, count, sizeof *gates);
    for (size_t index = 0; index < count; index++)
      column_of[index] = columns + index * LINE_WORDS;
    for (size_t index = logic->input_count + 1; index < count; index++) {
      const gate *gate = &logic->gates.items[index];
      evaluate_gate(simd_best(), gate->op, gate_operands(logic, gate), gate->count,
                    (const uint64_t *const *)column_of, column_of[index], LINE_WORDS);
    }
    evaluate_slowly(logic, column_of[1] + 3, LINE_WORDS, gates);
    for (size_t index = 1; index < count; index++)
      assert_int_equal(column_of[index][3], gates[index]);
  }
}

static void a_full_adder_takes_two_steps(void **state) {
  harness *bench = *state;
  circuit logic;
  assert_ok(circuit_open(bench->arena, &logic));
  wire a = circuit_input(&logic), b = circuit_input(&logic), c = circuit_input(&logic);
  wire both = circuit_and(&logic, a, b);
  wire odd = circuit_and(&logic, circuit_or(&logic, a, b), wire_not(both));
  wire outputs[] = {circuit_xor(&logic, odd, c),
                    circuit_or(&logic, both, circuit_and(&logic, odd, c))};
  program compiled;
  assert_ok(program_compile(bench->arena, &logic, outputs, 2, &compiled));
  assert_int_equal(compiled.steps.count, 2 + COUNT_OF(outputs));
}

static void counting_columns_spell_each_case_s_number(void **state) {
  (void)state;
  uint64_t column[RUN_WORDS];
  for (size_t bit = 0; bit < 14; bit++) {
    column_fill_counting(column, RUN_WORDS, bit);
    for (size_t number = 0; number < RUN_WORDS * WORD_BITS; number++)
      assert_int_equal(bit_get(column, number), number >> bit & 1);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(a_program_computes_its_wires_from_the_inputs_that_it_reads),
      HARNESS_TEST(gate_by_gate_gives_each_its_column),
      HARNESS_TEST(a_full_adder_takes_two_steps),
      cmocka_unit_test(counting_columns_spell_each_case_s_number),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
