#include "tests/support/harness.h"

#include "base/bits.h"
#include "base/random.h"
#include "kernel/logic/conflict.h"

enum { INPUTS = 6, GATES = 30 };

/* A word holds every assignment of six inputs. */
static uint64_t *truth_tables(arena *memory, const circuit *logic) {
  uint64_t *words = arena_alloc(memory, logic->gates.count, sizeof *words);
  for (size_t bit = 0; bit < WORD_BITS; bit++)
    for (size_t i = 0; i < INPUTS; i++)
      words[i + 1] |= (uint64_t)((bit >> i) & 1) << bit;
  circuit_evaluate(logic, words);
  return words;
}

static wire any_wire(rng *random, const circuit *logic) {
  return rng_below(random, 2 * logic->gates.count);
}

static circuit random_circuit(arena *memory, rng *random, size_t gates) {
  circuit logic;
  assert_ok(circuit_open(memory, &logic));
  for (size_t i = 0; i < INPUTS; i++)
    circuit_input(&logic);
  while (gates--) {
    wire operands[4];
    for (size_t i = 0; i < COUNT_OF(operands); i++)
      operands[i] = any_wire(random, &logic);
    circuit_gate(&logic, GATE_AND + rng_below(random, 3), operands, rng_below(random, 5));
  }
  return logic;
}

static void solver_agrees_with_truth_tables(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 200; seed++) {
    arena *memory = arena_child(bench->arena);
    rng random = rng_stream(seed, 0);
    circuit logic = random_circuit(memory, &random, GATES);
    const uint64_t *words = truth_tables(memory, &logic);
    wire required = any_wire(&random, &logic);
    solver *sat;
    assert_ok(solver_open(bench->job, memory, &logic, &sat));
    solver_require(sat, required);
    for (int question = 0; question < 10; question++) {
      wire assumed[] = {any_wire(&random, &logic), any_wire(&random, &logic)};
      uint64_t solutions =
          wire_word(words, required) & wire_word(words, assumed[0]) & wire_word(words, assumed[1]);
      bool possible;
      assert_ok(solver_solve(sat, assumed, 2, &possible));
      assert_int_equal(possible, solutions != 0);
      size_t found = 0;
      for (size_t i = 0; possible && i < INPUTS; i++)
        found |= (size_t)solver_value(sat, gate_wire(i + 1)) << i;
      assert_true(!possible || (solutions >> found) & 1);
    }
    arena_free(memory);
  }
}

static void folded_and_counting_gates_mean_what_they_say(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 500; seed++) {
    rng random = rng_stream(seed, 1);
    circuit logic = random_circuit(bench->arena, &random, 0);
    wire operands[9];
    size_t count = rng_below(&random, COUNT_OF(operands) + 1);
    for (size_t i = 0; i < count; i++)
      operands[i] = any_wire(&random, &logic);
    gate_op op = GATE_AND + rng_below(&random, 3);
    wire plain = circuit_gate(&logic, op, operands, count),
         folded = circuit_fold(&logic, op, operands, count);
    wire at_most = circuit_at_most_one(&logic, operands, count),
         exactly = circuit_exactly_one(&logic, operands, count);
    const uint64_t *words = truth_tables(bench->arena, &logic);
    uint64_t one = 0, two = 0;
    for (size_t i = 0; i < count; i++) {
      two |= one & wire_word(words, operands[i]);
      one |= wire_word(words, operands[i]);
    }
    assert_int_equal(wire_word(words, folded), wire_word(words, plain));
    assert_int_equal(wire_word(words, at_most), ~two);
    assert_int_equal(wire_word(words, exactly), one & ~two);
  }
}

static uint64_t allowed(const uint64_t *words, const constraint_list *all, const index_list *some,
                        size_t spared) {
  uint64_t solutions = UINT64_MAX;
  for (size_t i = 0; i < some->count; i++)
    solutions &= i == spared ? UINT64_MAX : wire_word(words, all->items[some->items[i]].holds);
  return solutions;
}

static void no_constraint_of_a_conflict_can_be_left_out(void **state) {
  harness *bench = *state;
  size_t conflicts = 0;
  for (uint64_t seed = 0; seed < 200; seed++) {
    rng random = rng_stream(seed, 2);
    circuit logic = random_circuit(bench->arena, &random, GATES);
    const uint64_t *words = truth_tables(bench->arena, &logic);
    constraint items[12];
    constraint_list constraints = {items, COUNT_OF(items), COUNT_OF(items)};
    uint64_t solutions = UINT64_MAX;
    for (size_t i = 0; i < COUNT_OF(items); i++) {
      wire holds = any_wire(&random, &logic);
      items[i] = (constraint){.holds = wire_is(holds, count_ones(wire_word(words, holds)) >= 32)};
      solutions &= wire_word(words, items[i].holds);
    }
    if (solutions)
      continue;
    solver *sat;
    index_list culprits;
    assert_ok(solver_open(bench->job, bench->arena, &logic, &sat));
    assert_ok(find_conflict(bench->arena, sat, &constraints, NULL, 0, &culprits));
    assert_false(allowed(words, &constraints, &culprits, SIZE_MAX));
    for (size_t i = 0; i < culprits.count; i++)
      assert_true(allowed(words, &constraints, &culprits, i));
    conflicts++;
  }
  assert_true(conflicts > 20);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(solver_agrees_with_truth_tables),
      HARNESS_TEST(folded_and_counting_gates_mean_what_they_say),
      HARNESS_TEST(no_constraint_of_a_conflict_can_be_left_out),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
