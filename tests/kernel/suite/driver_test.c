/* What the driver promises, under every strategy of the table. */
#include "tests/support/harness.h"

#include <stdio.h>

#include "api/tables.h"
#include "base/random.h"
#include "kernel/logic/lazy_greedy.h"

/* Each old suite has a test 7 that expects a wrong result, and a test 90 that is not valid. */
static const struct example {
  cm_kind kind;
  const char *name, *model, *old;
} examples[] = {
    {CM_SPEC, "m.ceg", "cause a, b, c\neffect x\nif a and c or b then x\nE(a, b)\n",
     "id,a,b,c,x\n7,1,0,1,0\n90,1,1,0,1\n"},
    {CM_PARAMS, "m.pict",
     "A: p, q\nB: x, y, z\nC: 1, 2\n$R: ok, bad\nIF [A] = \"p\" THEN [B] <> \"z\";\n"
     "IF [A] = \"p\" THEN [$R] = \"ok\" ELSE [$R] = \"bad\";\n",
     "id,A,B,C,$R\n7,p,x,2,bad\n90,p,z,1,ok\n"},
    {CM_MACHINE, "m.fsm",
     "entry a\na -> b: go => on\nb -> a: go => off\na -> a: rest => off\n"
     "b -> b: rest => on\n",
     "id,step,from,action,to,output\n7,1,a,go,b,off\n90,1,b,go,a,off\n"},
};

static size_t occurrences(const char *text, const char *part) {
  size_t count = 0;
  for (; (text = strstr(text, part)); text++)
    count++;
  return count;
}

/* Loads the example of the strategy's kind, and keeps its old suite. */
static void load_example(harness *bench, const strategy_row *strategy) {
  const struct example *each = examples;
  while (each->kind != strategy->choice.kinds)
    each++;
  assert_ok(harness_load(bench, each->name, each->model));
  harness_set(bench, text_format(bench->arena, "format=jsonl shard=1/1 strategy=%s keep=%s",
                                 strategy->choice.name, harness_file(bench, "s.csv", each->old)));
}

static void every_strategy_keeps_drops_and_corrects_alike(void **state) {
  harness *bench = *state;
  for (size_t i = 0; strategy_at(i); i++) {
    load_example(bench, strategy_at(i));
    suite made = harness_suite(bench, "");
    assert_int_equal(made.tests.items[0].id, 7);
    for (size_t t = 1; t < made.tests.count; t++)
      assert_int_equal(made.tests.items[t].id, 90 + t);
    assert_int_equal(occurrences(harness_messages(bench), "kept test 7 (line 2) is corrected: "),
                     1);
    assert_int_equal(occurrences(harness_messages(bench), "kept test 90 (line 3) is dropped: "), 1);
  }
}

static void shards_of_a_kept_suite_join_into_the_whole(void **state) {
  harness *bench = *state;
  for (size_t i = 0; strategy_at(i); i++) {
    load_example(bench, strategy_at(i));
    const char *whole = harness_generate(bench, "");
    buffer joined = {.arena = bench->arena};
    for (int part = 1; part <= 3; part++)
      buffer_text(&joined, harness_generate(bench, text_format(bench->arena, "shard=%d/3", part)));
    assert_string_equal(buffer_string(&joined), whole);
  }
}

static void a_suite_that_is_kept_again_does_not_change(void **state) {
  harness *bench = *state;
  for (size_t i = 0; strategy_at(i); i++) {
    load_example(bench, strategy_at(i));
    const char *first = harness_generate(bench, "");
    const char *keep = text_format(bench->arena, "keep=%s", harness_file(bench, "s.jsonl", first));
    assert_int_equal(occurrences(harness_generate(bench, keep), "\n"), occurrences(first, "\n"));
  }
}

static void a_suite_is_never_renewed_in_place_by_a_part(void **state) {
  harness *bench = *state;
  static const char *const cuts[] = {"limit=2", "limit=9 shard=1/2", "shard=1/1 only=3"};
  assert_ok(harness_load(bench, "m.pict", "A: 1, 2, 3\nB: 1, 2, 3\n"));
  bench->output.name = harness_file(bench, "s.csv", harness_generate(bench, "format=csv"));
  harness_generate(bench, text_format(bench->arena, "limit=9 keep=%s", bench->output.name));
  for (size_t i = 0; i < COUNT_OF(cuts); i++) {
    harness_set(bench, cuts[i]);
    assert_int_equal(cm_generate(bench->handle, bench->model, &bench->output), CM_INVALID);
    assert_int_equal(occurrences(harness_messages(bench), "with a part of it"), i + 1);
  }
}

static void a_cut_names_what_it_leaves_out(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.pict", "A: 1, 2\nB: x, y\n"));
  harness_generate(bench, "limit=3");
  assert_contains(harness_messages(bench),
                  "from 4 tests to 3, which leaves uncovered 1 of 4 pairs");
  assert_int_equal(occurrences(harness_messages(bench), "left out: "), 1);
}

static void a_flood_of_like_warnings_is_counted(void **state) {
  harness *bench = *state;
  buffer old = {.arena = bench->arena};
  buffer_text(&old, "a,b\n");
  for (size_t i = 0; i < LIMIT_ALIKE + 5; i++)
    buffer_text(&old, "1,1\n");
  assert_ok(harness_load(bench, "m.ceg", "cause a, b\neffect x\nif a or b then x\nE(a, b)\n"));
  harness_generate(bench, text_format(bench->arena, "keep=%s",
                                      harness_file(bench, "s.csv", buffer_string(&old))));
  assert_int_equal(occurrences(harness_messages(bench), "is dropped"), LIMIT_ALIKE);
  assert_contains(harness_messages(bench), "5 more of this kind are not shown [dropped-test]");
}

enum { TESTS = 12 };

typedef struct goal_words {
  uint64_t of_test[TESTS], reached;
} goal_words;

static uint64_t gain_in_words(void *context, uint32_t test) {
  const goal_words *goals = context;
  return (uint64_t)__builtin_popcountll(goals->of_test[test] & ~goals->reached);
}

static void take_word(void *context, uint32_t test) {
  goal_words *goals = context;
  goals->reached |= goals->of_test[test];
}

static void lazy_order_is_the_plain_greedy_one(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.pict", "A: 1, 2\n"));
  for (uint64_t seed = 0; seed < 300; seed++) {
    rng random = rng_stream(seed, 0);
    goal_words goals = {.reached = 0};
    for (size_t t = 0; t < TESTS; t++) {
      uint64_t bits = rng_next(&random);
      goals.of_test[t] = bits & rng_next(&random) & 0xFFFFF;
    }
    uint32_t order[TESTS], placed = 0;
    size_t fixed = seed % 4, useful;
    assert_ok(order_by_gain(bench->job, &(goal_counter){&goals, gain_in_words, take_word, 0}, TESTS,
                            fixed, order, &useful));
    goals.reached = 0;
    for (size_t at = 0; at < TESTS; at++) {
      uint32_t best = (uint32_t)__builtin_ctz(~placed);
      for (uint32_t t = best; t < TESTS && at >= fixed; t++)
        best = gain_in_words(&goals, t) > gain_in_words(&goals, best) ? t : best;
      assert_int_equal(order[at], best);
      assert_int_equal(at < useful, at < fixed || gain_in_words(&goals, best) > 0);
      take_word(&goals, best);
      placed |= 1U << best;
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(every_strategy_keeps_drops_and_corrects_alike),
      HARNESS_TEST(shards_of_a_kept_suite_join_into_the_whole),
      HARNESS_TEST(a_suite_that_is_kept_again_does_not_change),
      HARNESS_TEST(a_suite_is_never_renewed_in_place_by_a_part),
      HARNESS_TEST(a_cut_names_what_it_leaves_out),
      HARNESS_TEST(a_flood_of_like_warnings_is_counted),
      HARNESS_TEST(lazy_order_is_the_plain_greedy_one),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
