/* Packed batches are written by tables; the same tests, one by one, are their twin. */
#include "tests/support/harness.h"

#include "base/bits.h"
#include "base/random.h"
#include "io/formats.h"
#include "tests/support/random_spec.h"

static encoder_opener *const formats[] = {open_csv, open_tsv, open_jsonl};

static cm_status unpack(void *tests, const test *each) { return suite_add_copy(tests, each); }

static void assert_same_as_unpacked(harness *bench, rng *random, batch packed, uint64_t *valid,
                                    size_t positions) {
  static const uint64_t first_ids[] = {1, 95, 99990, 123456789012};
  arena *scratch = arena_child(bench->arena);
  packed.first_id = first_ids[rng_below(random, COUNT_OF(first_ids))];
  for (size_t i = 0, density = 1 + rng_below(random, 8); i < positions; i++)
    if (rng_below(random, 8) < density) {
      bit_set(valid, i);
      packed.count++;
    }
  packed.count -= rng_below(random, packed.count / 4);
  suite tests = {scratch, .width = bench->model->columns.count};
  assert_ok(batch_visit(&packed, &bench->model->columns, scratch, unpack, &tests));
  for (size_t f = 0; f < COUNT_OF(formats) && packed.count; f++) {
    encoder format = {.head.arena = scratch, .tail.arena = scratch};
    buffer fast = {.arena = scratch}, slow = {.arena = scratch};
    assert_ok(formats[f](&bench->request, &(suite_shape){.numbered = packed.rules}, &format));
    assert_ok(format.encode(format.context, &packed, scratch, &fast));
    assert_ok(format.encode(format.context, &(batch){packed.count, .tests = tests.tests.items},
                            scratch, &slow));
    assert_string_equal(buffer_string(&fast), buffer_string(&slow));
  }
  arena_free(scratch);
}

static uint64_t *random_words(arena *memory, rng *random, size_t count) {
  uint64_t *words = arena_alloc(memory, count, sizeof *words);
  for (size_t i = 0; i < count; i++)
    words[i] = rng_next(random);
  return words;
}

static void packed_rules_are_written_as_single_ones_are(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 120; seed++) {
    rng random = rng_stream(seed, 0);
    size_t causes = 1 + rng_below(&random, seed % 4 ? 12 : 70),
           effects = 1 + rng_below(&random, 18);
    assert_ok(
        harness_load(bench, "m.ceg",
                     random_spec(bench->arena, seed, (spec_recipe){causes, .effects = effects})));
    size_t low = 1 + rng_below(&random, MIN(causes, 9)), words = words_for((size_t)1 << low);
    bool high[70];
    const uint64_t *columns[18];
    for (size_t i = 0; i < causes; i++)
      high[i] = rng_below(&random, 2);
    for (size_t i = 0; i < effects; i++)
      columns[i] = random_words(bench->arena, &random, words);
    uint64_t *valid = arena_alloc(bench->arena, words, sizeof *valid);
    rule_tile tile = {causes, effects, low, high, valid, columns};
    assert_same_as_unpacked(bench, &random, (batch){.rules = &tile}, valid, (size_t)1 << low);
  }
}

static void packed_rows_are_written_as_single_ones_are(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 120; seed++) {
    rng random = rng_stream(seed, 1);
    buffer text = {.arena = bench->arena};
    uint32_t wheels[] = {6, 5, 4, 3, 2, 1, 0};
    cell fixed[COUNT_OF(wheels)];
    size_t sizes[COUNT_OF(wheels)], wheel_count = rng_below(&random, 6), positions = 1;
    for (size_t i = 0; i < COUNT_OF(wheels); i++) {
      sizes[i] = 1 + rng_below(&random, 6);
      fixed[i] = (cell)rng_below(&random, sizes[i]);
      buffer_format(&text, "\nP%zu: %s", i, seed % 2 ? "=\"" : "x");
      for (size_t v = 1; v < sizes[i]; v++)
        buffer_format(&text, ", %0*zu", 1 + (int)rng_below(&random, seed % 2 ? 40 : 1), v);
    }
    assert_ok(harness_load(bench, "m.pict", buffer_string(&text)));
    /* Unshuffled, the last column turns fastest, as under `full`. */
    if (seed % 4)
      rng_shuffle(&random, wheels, COUNT_OF(wheels));
    for (size_t i = 0; i < wheel_count; i++)
      positions *= sizes[wheels[i]];
    uint64_t *valid = arena_alloc(bench->arena, words_for(positions), sizeof *valid);
    row_block block = {fixed, wheels, wheel_count, valid};
    assert_same_as_unpacked(bench, &random, (batch){.rows = &block}, valid, positions);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(packed_rules_are_written_as_single_ones_are),
      HARNESS_TEST(packed_rows_are_written_as_single_ones_are),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
