/* The simplex method, beside a walk through every point of a small box. */
#include "base/random.h"
#include "kernel/logic/arithmetic/simplex.h"
#include "tests/support/harness.h"

enum {
  WIDTH = 4,
  HEIGHT = 5,
  LOW = -2,
  SPAN = 6,
  POINTS = SPAN * SPAN * SPAN * SPAN,
  SEEDS = 1500
};

static bool solves(const linear_program *program, const int128 *point) {
  for (size_t i = 0; i < WIDTH; i++)
    if (!interval_holds(program->box[i], point[i]))
      return false;
  for (size_t row = 0; row < program->height; row++) {
    int128 sum = 0;
    for (size_t i = 0; i < WIDTH; i++)
      sum += program->factors[row * WIDTH + i] * point[i];
    if (!interval_holds(program->limits[row], sum))
      return false;
  }
  return true;
}

static bool has_solution(const linear_program *program) {
  for (size_t number = 0; number < POINTS; number++) {
    int128 point[WIDTH];
    for (size_t i = 0, rest = number; i < WIDTH; i++, rest /= SPAN)
      point[i] = LOW + (int)(rest % SPAN);
    if (solves(program, point))
      return true;
  }
  return false;
}

static int128 random_number(rng *random, int128 scale) {
  int128 coarse = ((int)rng_below(random, 11) - 5) * scale;
  return scale > 1 ? coarse + (int)rng_below(random, 1000) : coarse;
}

/* Counts each kind of answer. */
static void try_random_programs(harness *bench, int128 scale, size_t branches, size_t counts[3]) {
  for (uint64_t seed = 0; seed < SEEDS; seed++) {
    rng random = rng_stream(seed, 0);
    interval box[WIDTH], limits[HEIGHT];
    int128 factors[HEIGHT * WIDTH], point[WIDTH];
    linear_program program = {WIDTH, rng_below(&random, HEIGHT + 1), box, factors, limits};
    for (size_t i = 0; i < WIDTH; i++) {
      box[i] = (interval){LOW + (int)rng_below(&random, 3), LOW + SPAN - 1};
      point[i] = random_number(&random, 1);
    }
    for (size_t i = 0; i < COUNT_OF(factors); i++)
      factors[i] = random_number(&random, scale);
    for (size_t row = 0; row < HEIGHT; row++) {
      int128 low = random_number(&random, scale);
      limits[row] = (interval){low, rng_below(&random, 4) ? NO_UPPER_LIMIT : low};
    }
    answer found;
    assert_ok(simplex_solve(bench->arena, &program, &(size_t){branches}, point, &found));
    assert_true(found != ANSWER_YES || solves(&program, point));
    assert_true(found != ANSWER_NO || !has_solution(&program));
    counts[found]++;
  }
}

static void small_programs_are_nearly_all_answered_and_rightly(void **state) {
  size_t counts[3] = {0};
  try_random_programs(*state, 1, 1000, counts);
  assert_true(counts[ANSWER_YES] > SEEDS / 5 && counts[ANSWER_NO] > SEEDS / 5);
  assert_true(counts[ANSWER_UNKNOWN] < SEEDS / 50);
}

static void without_branches_or_room_it_gives_up_and_never_errs(void **state) {
  size_t unbranched[3] = {0}, overflowing[3] = {0};
  try_random_programs(*state, 1, 0, unbranched);
  try_random_programs(*state, (int128)1 << 50, 1000, overflowing);
  assert_true(unbranched[ANSWER_UNKNOWN] > 0 && overflowing[ANSWER_UNKNOWN] > 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(small_programs_are_nearly_all_answered_and_rightly),
      HARNESS_TEST(without_branches_or_room_it_gives_up_and_never_errs),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
