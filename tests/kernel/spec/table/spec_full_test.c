#include <stdlib.h>

#include "kernel/spec/table/tile_walk.h"
#include "tests/support/harness.h"
#include "tests/support/random_spec.h"
#include "tests/support/tangled_spec.h"

static const spec *load(harness *bench, const char *text) {
  assert_ok(harness_load(bench, "m.ceg", text));
  return &bench->model->spec;
}

/* Compares the suite with the table made one rule at a time. */
static void check_table(harness *bench, const suite *found, bool all_rules) {
  const spec *spec = &bench->model->spec;
  bool rule[WORD_BITS], shown[WORD_BITS];
  bool *gates = arena_alloc(bench->arena, spec->logic.gates.count, 1);
  size_t next = 0;
  for (uint64_t bits = 0; bits >> spec->causes.count == 0; bits++) {
    rule_from_bits(spec, bits, rule);
    uint32_t broken = evaluate_rule(spec, rule, gates);
    if (broken != NO_INDEX && !all_rules)
      continue;
    assert_true(next < found->tests.count);
    const test *row = &found->tests.items[next++];
    assert_int_equal(row->id, next);
    assert_int_equal(strtoull(row->rule, NULL, 10), bits + 1);
    assert_int_equal(row->validity, broken == NO_INDEX ? RULE_VALID : RULE_EXCLUDED + broken);
    for (size_t i = 0; i < spec->effects.count; i++)
      assert_int_equal(row->cells[spec->first_effect + i],
                       wire_value(gates, spec->effects.items[i].value));
    if (broken == NO_INDEX) {
      spec_get_rule(spec, &bench->model->columns, row->cells, shown);
      assert_memory_equal(shown, rule, spec->causes.count);
    }
  }
  assert_int_equal(next, found->tests.count);
}

static void every_valid_rule_comes_once_in_order_with_its_effects(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 30; seed++) {
    size_t inputs = seed % 4 == 0 ? 2 : 0;
    spec_recipe recipe = {1 + seed % (inputs ? 9 : 15), 3, seed % 5, seed % 4, seed % 2, inputs};
    load(bench, random_spec(bench->arena, seed, recipe));
    setenv("CASEMILL_SIMD", (simd_at(seed % 3) ? simd_at(seed % 3) : simd_at(0))->name, 1);
    suite found = harness_suite(bench, "strategy=full");
    check_table(bench, &found, false);
  }
}

static void all_rules_marks_each_excluded_one_with_its_first_broken_constraint(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 20; seed++) {
    load(bench, random_spec(bench->arena, seed, (spec_recipe){1 + seed % 9, 3, 2, 3, 1, seed % 2}));
    suite found = harness_suite(bench, "strategy=full all-rules");
    check_table(bench, &found, true);
  }
}

static void an_input_shows_no_value_where_its_comparisons_contradict_each_other(void **state) {
  harness *bench = *state;
  load(bench, "input age: 0..99\neffect fits\nif age >= 18 and age < 65 then fits\n");
  suite found = harness_suite(bench, "strategy=full all-rules");
  assert_int_equal(found.tests.count, 4);
  for (const test *row = found.tests.items; row < found.tests.items + 4; row++)
    assert_int_equal(row->cells[0] == CELL_NONE, row->validity != RULE_VALID);
}

static char *generate(harness *bench, const char *options) {
  return text_copy(bench->arena, slice_of(harness_generate(bench, options)));
}

static void threads_change_no_byte(void **state) {
  harness *bench = *state;
  load(bench, tangled_spec(bench->arena, 1, 19, 3));
  const char *alone = generate(bench, "strategy=full format=csv threads=1");
  assert_true(strcmp(alone, generate(bench, "threads=2")) == 0);
  assert_true(strcmp(alone, generate(bench, "threads=5")) == 0);
}

/* Cause i equals cause i + pairs. In declared order, that takes a diagram of 2^pairs nodes. */
static const char *equal_halves(harness *bench, size_t pairs) {
  buffer text = {.arena = bench->arena};
  for (size_t i = 0; i < 2 * pairs; i++)
    buffer_format(&text, "cause c%zu\n", i);
  for (size_t i = 0; i < pairs; i++)
    buffer_format(&text, "require not (c%zu xor c%zu)\n", i, i + pairs);
  buffer_text(&text, "effect e\nif c0 then e\n");
  return buffer_string(&text);
}

static void shards_join_into_the_whole(void **state) {
  harness *bench = *state;
  const char *specs[] = {tangled_spec(bench->arena, 2, 15, 3), equal_halves(bench, 13)};
  for (size_t i = 0; i < COUNT_OF(specs); i++) {
    load(bench, specs[i]);
    const char *rest = generate(bench, "strategy=full format=jsonl shard=1/1");
    for (int part = 1; part <= 3; part++) {
      const char *bytes = generate(bench, text_format(bench->arena, "shard=%d/3", part));
      assert_true(*bytes && strncmp(rest, bytes, strlen(bytes)) == 0);
      rest += strlen(bytes);
    }
    assert_string_equal(rest, "");
  }
}

/* Starts a walk at 400 valid rules from the end, and returns how many of its tile's to skip. */
static uint64_t start_near_the_end(harness *bench, uint64_t budget, tile_walk *walk) {
  assert_ok(tile_walk_open(bench->job, bench->arena, &bench->model->spec, 2, budget, walk));
  assert_int_equal(walk->dd != NULL, budget > 0);
  assert_ok(tile_walk_count(walk));
  uint64_t rank = walk->total - MIN(walk->total, 400);
  assert_ok(tile_walk_seek(walk, &rank));
  return rank;
}

static void a_walk_without_a_diagram_finds_the_same_tiles(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 12; seed++) {
    spec_recipe recipe = {.causes = 24, .effects = 2, .nodes = 4, .constraints = 14};
    load(bench, seed ? random_spec(bench->arena, seed, recipe) : equal_halves(bench, 12));
    tile_walk guided, blind;
    assert_int_equal(start_near_the_end(bench, UINT64_MAX, &guided),
                     start_near_the_end(bench, 0, &blind));
    while (tile_walk_next(&guided) == CM_OK) {
      assert_ok(tile_walk_next(&blind));
      assert_memory_equal(blind.high, guided.high, guided.high_causes);
    }
    assert_int_equal(tile_walk_next(&blind), CM_STOP);
  }
}

static void rules_far_apart_in_an_endless_table_come_at_once(void **state) {
  harness *bench = *state;
  load(bench, equal_halves(bench, 70));
  suite found = harness_suite(bench, "strategy=full limit=3");
  assert_int_equal(found.tests.count, 3);
  assert_string_equal(found.tests.items[2].rule, "2361183241434822606851");
}

static void a_table_too_long_to_number_is_not_sharded(void **state) {
  harness *bench = *state;
  buffer text = {.arena = bench->arena};
  for (size_t i = 0; i < 70; i++)
    buffer_format(&text, "cause c%zu\n", i);
  buffer_text(&text, "effect e\nif c0 then e\n");
  load(bench, buffer_string(&text));
  harness_set(bench, "strategy=full format=csv shard=2/2");
  assert_int_equal(cm_generate(bench->handle, bench->model, &bench->output), CM_OVER_LIMIT);
  assert_contains(harness_messages(bench), "--limit");
  assert_string_equal(harness_suite(bench, "limit=10").tests.items[0].rule, "6");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(every_valid_rule_comes_once_in_order_with_its_effects),
      HARNESS_TEST(all_rules_marks_each_excluded_one_with_its_first_broken_constraint),
      HARNESS_TEST(an_input_shows_no_value_where_its_comparisons_contradict_each_other),
      HARNESS_TEST(threads_change_no_byte),
      HARNESS_TEST(shards_join_into_the_whole),
      HARNESS_TEST(a_walk_without_a_diagram_finds_the_same_tiles),
      HARNESS_TEST(rules_far_apart_in_an_endless_table_come_at_once),
      HARNESS_TEST(a_table_too_long_to_number_is_not_sharded),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
