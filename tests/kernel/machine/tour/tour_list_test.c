/* The strategy `tours`: its order, its counts and its shards. */
#include "kernel/machine/strategies.h"
#include "kernel/machine/tour_count.h"
#include "tests/support/toy_machine.h"

enum { MACHINES = 200 };

static bool keeps_limits(const uint32_t *steps, size_t count, size_t max_length,
                         size_t max_repeat) {
  size_t uses[TOY_TRANSITIONS] = {0};
  for (size_t i = 0; i < count; i++)
    if (++uses[steps[i]] > max_repeat)
      return false;
  return count <= max_length;
}

static bool is_tour(const toy_machine *toy, const toy_walk *walk, size_t max_length,
                    size_t max_repeat) {
  uint32_t longer[TOY_LENGTH + 1];
  memcpy(longer, walk->steps, sizeof walk->steps);
  for (int i = 0; !toy->exits && i < toy->transition_count; i++) {
    longer[walk->length] = (uint32_t)i;
    if (keeps_limits(longer, walk->length + 1, max_length, max_repeat) &&
        toy_worlds(toy, longer, walk->length + 1))
      return false;
  }
  return keeps_limits(walk->steps, walk->length, max_length, max_repeat) &&
         toy_may_end(toy, walk->steps, walk->length);
}

/* Returns the number of tours. */
static size_t assert_in_order(const toy_machine *toy, const suite *tests, size_t max_length,
                              size_t max_repeat) {
  const test *next = tests->tests.items, *end = next + tests->tests.count;
  size_t tours = 0;
  for (const toy_walk *walk = toy->walks.items; walk < toy->walks.items + toy->walks.count;
       walk++) {
    if (!is_tour(toy, walk, max_length, max_repeat))
      continue;
    tours++;
    assert_true(next < end && same_steps(next, walk->steps, walk->length));
    while (next < end && same_steps(next, walk->steps, walk->length))
      next++;
  }
  assert_ptr_equal(next, end);
  return tours;
}

static void assert_shards_join(harness *bench, unsigned count) {
  const char *whole =
      text_copy(bench->arena, slice_of(harness_generate(bench, "format=jsonl threads=1")));
  buffer joined = {.arena = bench->arena};
  for (unsigned i = 1; i <= count; i++)
    buffer_text(&joined, harness_generate(
                             bench, text_format(bench->arena, "threads=3 shard=%u/%u", i, count)));
  assert_true(strcmp(buffer_string(&joined), whole) == 0);
  harness_set(bench, "shard=1/1");
}

static void tours_are_the_paths_within_the_limits_in_order(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < MACHINES; seed++) {
    toy_machine toy = toy_load(bench, seed);
    size_t max_length = 3 + seed / 4 % 4, max_repeat = (size_t[]){1, 2, 1, 3, 6}[seed % 5];
    if (seed & 2)
      max_length = MIN(max_length, 4);
    if (!toy_has_test(&toy, max_length))
      continue;
    harness_set(bench,
                text_format(bench->arena, "max-length=%zu max-repeat=%zu", max_length, max_repeat));
    suite tests = harness_suite(bench, "strategy=tours effort=0");
    size_t tours = assert_in_order(&toy, &tests, max_length, max_repeat);
    if (seed & 2)
      toy_check_suite(&toy, &tests);
    natural size = {0};
    assert_ok(machine_tours_size(&bench->request, &size));
    assert_int_equal(natural_clamp(&size), tests.tests.count);
    coverage found = {.arena = bench->arena};
    assert_ok(judge_tours(&bench->request, &tests, &found));
    assert_true(coverage_complete(&found));
    assert_int_equal(found.counts[FINDING_NEEDLESS], 0);
    assert_contains(harness_count(bench, "format=json"),
                    text_format(bench->arena, "\"tours\": \"%zu\"", tours));
    assert_shards_join(bench, 3);
  }
}

/* Every state leads to every state, by `ways` transitions. */
static void load_complete(harness *bench, int states, int ways) {
  buffer text = {.arena = bench->arena};
  buffer_text(&text, "entry s0\n");
  for (int i = 0; i < states * states * ways; i++)
    buffer_format(&text, "s%d -> s%d: t%d\n", i % states, i / states % states, i);
  assert_ok(harness_load(bench, "m.fsm", buffer_string(&text)));
}

static void many_pieces_on_many_threads_give_the_same_bytes(void **state) {
  harness *bench = *state;
  load_complete(bench, 3, 3);
  harness_set(bench, "strategy=tours max-length=5");
  assert_shards_join(bench, 1);
  assert_shards_join(bench, 7);
}

static void parallel_loops_are_counted_as_one_family(void **state) {
  harness *bench = *state;
  load_complete(bench, 1, 25);
  assert_contains(harness_count(bench, "format=json max-length=100"),
                  "\"15511210043330985984000000\"");
}

static void a_far_shard_is_found_without_walking_to_it(void **state) {
  harness *bench = *state;
  load_complete(bench, 1, 2);
  harness_set(bench, "max-length=60 max-repeat=60");
  reachability reach;
  tour_space space;
  tour_iterator place;
  uint64_t number = 0x0123456789abcdef;
  assert_ok(reachability_open(&bench->request, &reach));
  assert_ok(tour_space_open(&reach, &space));
  assert_ok(iterator_open(bench->arena, &space, &place));
  assert_ok(seek_tour(&place, number));
  assert_int_equal(place.depth, 60);
  for (uint32_t i = 0; i < place.depth; i++)
    assert_int_equal(place.steps[i], number >> (59 - i) & 1);
}

static void where_groups_are_too_many_the_paths_are_walked(void **state) {
  harness *bench = *state;
  load_complete(bench, 20, 1);
  harness_set(bench, "max-length=5");
  reachability reach;
  tour_space space;
  natural walked = {0};
  bool exact;
  assert_ok(reachability_open(&bench->request, &reach));
  assert_ok(tour_space_open(&reach, &space));
  assert_ok(count_tours(&space, COUNT_QUICKLY, &walked, &exact));
  uint64_t expected = 0;
  for (uint32_t path = 0; path < 3200000; path++) {
    uint32_t steps[] = {path / 160000, path / 8000, path / 400 % 400, path / 20 % 400, path % 400};
    bool distinct = true;
    for (size_t i = 0; i < 5; i++)
      for (size_t j = 0; j < i; j++)
        distinct &= steps[i] != steps[j];
    expected += distinct;
  }
  assert_true(exact);
  assert_int_equal(natural_clamp(&walked), expected);
}

static void a_transition_beyond_the_repeat_limit_is_named(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.fsm",
                         "counter n = 0\nentry a\nexit z\na -> a: up / n = n + 1\n"
                         "a -> z: leave\na -> z: win [n = 2]\n"));
  harness_generate(bench, "strategy=tours");
  assert_contains(harness_messages(bench), "'a -> z: win': that takes more than --max-repeat");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(tours_are_the_paths_within_the_limits_in_order),
      HARNESS_TEST(many_pieces_on_many_threads_give_the_same_bytes),
      HARNESS_TEST(parallel_loops_are_counted_as_one_family),
      HARNESS_TEST(a_far_shard_is_found_without_walking_to_it),
      HARNESS_TEST(where_groups_are_too_many_the_paths_are_walked),
      HARNESS_TEST(a_transition_beyond_the_repeat_limit_is_named),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
