#include "tests/support/harness.h"

#include <gmp.h>
#include <stdlib.h>

#include "base/bits.h"
#include "base/natural.h"
#include "base/phase.h"
#include "base/random.h"
#include "base/sort.h"

static void arena_refuses_past_its_cap_and_takes_freed_room_back(void **state) {
  (void)state;
  arena *root = arena_new(1 << 20), *child = arena_child(root);
  assert_non_null(arena_alloc(child, 600, 1024));
  assert_null(arena_alloc(root, 600, 1024));
  assert_null(arena_alloc(root, SIZE_MAX / 2, 4));
  arena_free(child);
  assert_int_equal(arena_room(root), 1 << 20);
  assert_non_null(arena_alloc(root, 600, 1024));
  arena_free(root);
}

static void resized_arrays_keep_their_items_and_zero_the_rest(void **state) {
  arena *memory = ((harness *)*state)->arena;
  uint32_t *arrays[3] = {0};
  for (size_t old = 0, size = 1; size < 300000; old = size, size = 3 * size + 1)
    for (size_t a = 0; a < COUNT_OF(arrays); a++) {
      arrays[a] = arena_resize(memory, arrays[a], old, size, sizeof(uint32_t));
      assert_true(size < 16 || (uintptr_t)arrays[a] % CACHE_LINE == 0);
      for (size_t i = 0; i < size; i++) {
        assert_true(arrays[a][i] == (i < old ? i + a : 0));
        arrays[a][i] = (uint32_t)(i + a);
      }
    }
}

static void count_call(void *calls) { ++*(int *)calls; }

static void clearing_runs_deferred_calls_of_children_and_zeroes_memory(void **state) {
  arena *parent = arena_child(((harness *)*state)->arena);
  int calls = 0;
  assert_ok(arena_defer(arena_child(parent), count_call, &calls));
  memset(arena_alloc(parent, 100, 1), 7, 100);
  arena_clear(parent);
  assert_int_equal(calls, 1);
  assert_memory_equal(arena_alloc(parent, 100, 1), (char[100]){0}, 100);
}

static void naturals_agree_with_gmp(void **state) {
  arena *memory = ((harness *)*state)->arena;
  rng random = rng_stream(1, 0);
  natural sum = {0}, other = {0}, read = {0};
  mpz_t twin, term;
  mpz_inits(twin, term, NULL);
  for (int round = 0; round < 60; round++) {
    uint64_t word = rng_next(&random) >> rng_below(&random, 64);
    size_t shift = rng_below(&random, 200);
    mpz_set_ui(term, word);
    mpz_mul_2exp(term, term, shift);
    assert_ok(natural_set(memory, &other, 0));
    assert_ok(natural_add_word(memory, &other, word, shift));
    if (round % 3 == 2) {
      assert_ok(natural_multiply(memory, &sum, &other));
      mpz_mul(twin, twin, term);
    } else if (round % 3 == 1 && natural_compare(&sum, &other) >= 0) {
      natural_subtract(&sum, &other);
      mpz_sub(twin, twin, term);
    } else {
      assert_ok(natural_add(memory, &sum, &other, 0));
      mpz_add(twin, twin, term);
    }
    char *digits = mpz_get_str(arena_alloc(memory, mpz_sizeinbase(twin, 10) + 2, 1), 10, twin);
    assert_string_equal(natural_text(memory, &sum), digits);
    assert_ok(natural_read(memory, &read, digits));
    assert_int_equal(natural_compare(&read, &sum), 0);
  }
  mpz_clears(twin, term, NULL);
}

static void map_keeps_the_first_index_of_each_key(void **state) {
  arena *memory = ((harness *)*state)->arena;
  map names = {.arena = memory};
  for (uint32_t i = 0; i < 3000; i++) {
    uint32_t index = i;
    assert_ok(map_intern(&names, slice_of(text_format(memory, "key %u", i % 1000)), &index));
    assert_int_equal(index, i % 1000);
  }
  assert_int_equal(map_find(&names, slice_of("key 999")), 999);
  assert_int_equal(map_find(&names, slice_of("")), NO_INDEX);
}

static const char *guess_for(const char *typed) {
  static const char *const names[] = {"member", "members_only", "discount", "x"};
  nearest guess = {.wanted = slice_of(typed)};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    nearest_offer(&guess, names[i]);
  return guess.best;
}

static void only_a_close_name_is_suggested(void **state) {
  (void)state;
  assert_string_equal(guess_for("membr"), "member");
  assert_string_equal(guess_for("Dicsount"), "discount");
  assert_null(guess_for("price"));
  assert_null(guess_for("y"));
}

static void text_is_trimmed_folded_and_measured_in_any_script(void **state) {
  arena *memory = ((harness *)*state)->arena;
  assert_true(slice_is(slice_trim(slice_of("\u3000 北京\u00A0\n")), "北京"));
  assert_int_equal(text_width(slice_of("北京 e\u0301")), 6);
  assert_string_equal(text_fold(memory, slice_of("GRO\u0308SSE")),
                      text_fold(memory, slice_of("größe")));
  assert_string_equal(grouped(1234567).text, "1,234,567");
}

static int by_parity(const void *context, uint32_t a, uint32_t b) {
  (void)context;
  return (int)(a % 2) - (int)(b % 2);
}

static void ties_are_sorted_by_index(void **state) {
  (void)state;
  uint32_t indexes[] = {5, 4, 1, 0, 3, 2};
  sort_indexes(indexes, COUNT_OF(indexes), by_parity, NULL);
  assert_memory_equal(indexes, ((uint32_t[]){0, 2, 4, 1, 3, 5}), sizeof indexes);
}

static void note_stage(void *last, const char *stage, double fraction) {
  (void)fraction;
  *(const char **)last = stage;
}

static const char *stage_after_silence(job *job, const char **last) {
  *last = NULL;
  job->reported_at = 0;
  assert_ok(job_poll(job));
  return *last;
}

static void a_silent_job_repeats_its_stage_until_the_phase_ends(void **state) {
  job *job = ((harness *)*state)->job;
  const char *last;
  job->on_progress = note_stage;
  job->progress_context = &last;
  phase counting = phase_begin(job, "counting");
  assert_ok(progress(job, "counting", 0.5));
  assert_string_equal(stage_after_silence(job, &last), "counting");
  phase_end(&counting, 0, "done");
  assert_string_equal(stage_after_silence(job, &last), "working");
  job->on_progress = NULL;
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(arena_refuses_past_its_cap_and_takes_freed_room_back),
      HARNESS_TEST(resized_arrays_keep_their_items_and_zero_the_rest),
      HARNESS_TEST(clearing_runs_deferred_calls_of_children_and_zeroes_memory),
      HARNESS_TEST(naturals_agree_with_gmp),
      HARNESS_TEST(map_keeps_the_first_index_of_each_key),
      HARNESS_TEST(only_a_close_name_is_suggested),
      HARNESS_TEST(text_is_trimmed_folded_and_measured_in_any_script),
      HARNESS_TEST(ties_are_sorted_by_index),
      HARNESS_TEST(a_silent_job_repeats_its_stage_until_the_phase_ends),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
