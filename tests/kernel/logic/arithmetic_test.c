/* The solver for numbers, beside a walk through every point of a small box. */
#include "base/random.h"
#include "kernel/logic/arithmetic/arithmetic.h"
#include "tests/support/harness.h"

enum { UNKNOWNS = 3, LOW = -3, SPAN = 8, POINTS = SPAN * SPAN * SPAN };

typedef struct twin_number {
  quantity symbolic;
  rational at[POINTS];
} twin_number;

typedef struct twin_condition {
  wire symbolic;
  bool at[POINTS];
} twin_condition;

typedef struct formula_maker {
  arena *arena;
  arithmetic *theory;
  circuit logic;
  rng random;
  bool linear;
} formula_maker;

static int coordinate(size_t point, size_t unknown) {
  for (; unknown; unknown--)
    point /= SPAN;
  return LOW + (int)(point % SPAN);
}

static twin_number *random_number(formula_maker *maker, int depth);

static twin_condition random_comparison(formula_maker *maker, int depth) {
  twin_number *a = random_number(maker, depth), *b = random_number(maker, depth);
  bool equal = rng_below(&maker->random, 3) == 0, negated = rng_below(&maker->random, 2);
  twin_condition made = {.symbolic = (equal ? quantity_equal : quantity_at_least)(
                                         maker->theory, a->symbolic, b->symbolic) ^
                                     negated};
  for (size_t p = 0; p < POINTS; p++) {
    int order = rational_compare(a->at[p], b->at[p]);
    made.at[p] = (equal ? order == 0 : order >= 0) != negated;
  }
  return made;
}

static twin_number *random_leaf(formula_maker *maker, bool constant) {
  twin_number *made = arena_alloc(maker->arena, 1, sizeof *made);
  uint32_t unknown = rng_below(&maker->random, UNKNOWNS);
  rational fixed = {(int)rng_below(&maker->random, 11) - 4, 1 + rng_below(&maker->random, 4)};
  made->symbolic =
      constant ? quantity_of_constant(fixed) : quantity_of_unknown(maker->theory, unknown);
  for (size_t p = 0; p < POINTS; p++)
    made->at[p] = constant ? fixed : rational_of(coordinate(p, unknown));
  return made;
}

static twin_number *random_number(formula_maker *maker, int depth) {
  enum { ADD, SUBTRACT, MULTIPLY, DIVIDE, FLOOR, ROUND, CHOOSE, OPERATORS };
  if (depth <= 0 || rng_below(&maker->random, 4) == 0)
    return random_leaf(maker, rng_below(&maker->random, 3) == 0);
  arithmetic *theory = maker->theory;
  uint32_t op = rng_below(&maker->random, OPERATORS), decimals = rng_below(&maker->random, 2);
  twin_number *a = random_number(maker, depth - 1);
  twin_number *b = maker->linear && (op == MULTIPLY || op == DIVIDE)
                       ? random_leaf(maker, true)
                       : random_number(maker, depth - 1);
  twin_condition condition = random_comparison(maker, depth - 2);
  quantity x = a->symbolic, y = b->symbolic, zero = quantity_of_constant(rational_of(0));
  quantity all[] = {
      quantity_add(theory, x, y),
      quantity_subtract(theory, x, y),
      quantity_multiply(theory, x, y),
      quantity_choose(theory, quantity_equal(theory, y, zero), zero, quantity_divide(theory, x, y)),
      quantity_floor(theory, x),
      quantity_round(theory, x, decimals),
      quantity_choose(theory, condition.symbolic, x, y)};
  a->symbolic = all[op];
  for (size_t p = 0; p < POINTS; p++) {
    rational u = a->at[p], v = b->at[p];
    rational each[] = {rational_add(u, v),      rational_subtract(u, v),
                       rational_multiply(u, v), v.numerator ? rational_divide(u, v) : v,
                       rational_floor(u),       rational_round(u, decimals),
                       condition.at[p] ? u : v};
    a->at[p] = each[op];
  }
  return a;
}

/* Returns how many of the questions were left open. */
static size_t ask_random_questions(harness *bench, bool linear, size_t questions) {
  size_t open = 0, impossible = 0;
  for (uint64_t seed = 0; seed < questions; seed++) {
    formula_maker maker = {arena_child(bench->arena), .random = rng_stream(seed, linear),
                           .linear = linear};
    assert_ok(circuit_open(maker.arena, &maker.logic));
    assert_ok(arithmetic_open(bench->job, maker.arena, &maker.logic, &maker.theory));
    for (size_t i = 0; i < UNKNOWNS; i++)
      arithmetic_unknown(maker.theory, (interval){LOW, LOW + SPAN - 1});
    twin_condition parts[3];
    for (size_t i = 0; i < COUNT_OF(parts); i++)
      parts[i] = random_comparison(&maker, 2);
    arithmetic_require(maker.theory, parts[0].symbolic);
    uint64_t budget = 2000;
    answer found;
    assert_ok(arithmetic_try(maker.theory, (wire[]){parts[1].symbolic, parts[2].symbolic}, 2,
                             &budget, &found));
    size_t solution = 0;
    for (uint32_t i = UNKNOWNS; i--;)
      solution = solution * SPAN + (size_t)(arithmetic_value(maker.theory, i) - LOW);
    for (size_t p = 0; p < POINTS; p++)
      if (found == ANSWER_NO || (found == ANSWER_YES && p == solution))
        assert_int_equal(parts[0].at[p] && parts[1].at[p] && parts[2].at[p], found == ANSWER_YES);
    open += found == ANSWER_UNKNOWN;
    impossible += found == ANSWER_NO;
    arena_free(maker.arena);
  }
  assert_in_range(impossible, questions / 10, questions - questions / 10);
  return open;
}

static void linear_questions_are_all_answered_rightly(void **state) {
  assert_int_equal(ask_random_questions(*state, true, 150), 0);
}

static void questions_with_products_are_never_answered_wrongly(void **state) {
  assert_in_range(ask_random_questions(*state, false, 80), 0, 3);
}

static void an_opaque_condition_gives_no_yes(void **state) {
  harness *bench = *state;
  circuit logic;
  arithmetic *theory;
  assert_ok(circuit_open(bench->arena, &logic));
  assert_ok(arithmetic_open(bench->job, bench->arena, &logic, &theory));
  wire unsure = quantity_at_least(theory, OPAQUE_QUANTITY, quantity_of_constant(rational_of(1)));
  uint64_t budget = 100;
  answer found;
  assert_ok(arithmetic_try(theory, &unsure, 1, &budget, &found));
  assert_int_equal(found, ANSWER_UNKNOWN);
  assert_ok(arithmetic_try(theory, (wire[]){unsure, wire_not(unsure)}, 2, &budget, &found));
  assert_int_equal(found, ANSWER_NO);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(linear_questions_are_all_answered_rightly),
      HARNESS_TEST(questions_with_products_are_never_answered_wrongly),
      HARNESS_TEST(an_opaque_condition_gives_no_yes),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
