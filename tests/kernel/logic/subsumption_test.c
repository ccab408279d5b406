#include "tests/support/harness.h"

#include "base/random.h"
#include "kernel/logic/subsumption.h"

enum { INPUTS = 6 };

static uint64_t truth_table(const uint64_t *words, const constraint_list *constraints) {
  uint64_t all = UINT64_MAX;
  for (size_t c = 0; c < constraints->count; c++)
    all &= wire_word(words, constraints->items[c].holds);
  return all;
}

static void the_essential_constraints_allow_the_same_rows(void **state) {
  harness *bench = *state;
  size_t dropped = 0;
  for (uint64_t seed = 0; seed < 500; seed++) {
    rng random = rng_stream(seed, 0);
    circuit logic;
    constraint items[12] = {0};
    constraint_list all = {items, 1 + rng_below(&random, COUNT_OF(items)), 0}, essential;
    uint64_t words[1 + INPUTS + COUNT_OF(items)] = {0};
    assert_ok(circuit_open(bench->arena, &logic));
    for (size_t i = 0; i < INPUTS; i++)
      for (size_t gate = wire_gate(circuit_input(&logic)), row = 0; row < 64; row++)
        words[gate] |= (uint64_t)(row >> i & 1) << row;
    for (size_t c = 0; c < all.count; c++) {
      wire operands[4];
      size_t count = 1 + rng_below(&random, COUNT_OF(operands));
      for (size_t i = 0; i < count; i++)
        operands[i] = gate_wire(1 + rng_below(&random, INPUTS)) ^ !rng_below(&random, 8);
      gate_op op = GATE_AND + rng_below(&random, 3);
      items[c].holds =
          circuit_gate(&logic, op, operands, count) ^ (op == GATE_AND) ^ !rng_below(&random, 10);
    }
    circuit_evaluate(&logic, words);
    assert_ok(list_essential(bench->arena, &logic, &all, &essential));
    assert_int_equal(truth_table(words, &essential), truth_table(words, &all));
    dropped += all.count - essential.count;
  }
  assert_true(dropped > 200);
}

int main(void) {
  const struct CMUnitTest tests[] = {HARNESS_TEST(the_essential_constraints_allow_the_same_rows)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
