#include <stdlib.h>

#include "kernel/spec/count/count.h"
#include "kernel/spec/count/exhaustive.h"
#include "kernel/spec/count/exhaustive_plan.h"
#include "kernel/spec/strategies.h"
#include "tests/support/harness.h"
#include "tests/support/random_spec.h"
#include "tests/support/tangled_spec.h"

enum { EFFECTS = 4, MOST_FIGURES = 16 };

static const spec *load(harness *bench, const char *text) {
  assert_ok(harness_load(bench, "m.ceg", text));
  return &bench->model->spec;
}

static figure_list figures_of(harness *bench, const char *options) {
  figure_list figures = {0};
  harness_set(bench, options);
  assert_ok(spec_count(&bench->request, &figures));
  return figures;
}

/* Adds up the counts among the figures: rules, valid, each constraint's and each effect's. */
static void add_figures(figure_list figures, uint64_t *sums) {
  for (size_t i = 0; i < figures.count; i++)
    if (figures.items[i].name && !figures.items[i].of_model)
      *sums++ += strtoull(figures.items[i].value, NULL, 10);
}

static void count_rule_by_rule(harness *bench, const spec *spec, uint64_t *sums) {
  bool rule[WORD_BITS], *gates = arena_alloc(bench->arena, spec->logic.gates.count, 1);
  for (uint64_t bits = 0; bits >> spec->causes.count == 0; bits++) {
    rule_from_bits(spec, bits, rule);
    uint32_t broken = evaluate_rule(spec, rule, gates);
    sums[0]++;
    sums[broken == NO_INDEX ? 1 : 2 + broken]++;
    for (size_t i = 0; broken == NO_INDEX && i < spec->effects.count; i++)
      sums[2 + spec->constraints.count + i] += wire_value(gates, spec->effects.items[i].value);
  }
}

static void figures_match_a_count_rule_by_rule_and_shards_add_up(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 48; seed++) {
    spec_recipe recipe = {1 + seed % 11, EFFECTS, seed % 7, seed % 4, seed % 2, seed % 5 == 0};
    uint64_t expected[MOST_FIGURES] = {0}, whole[MOST_FIGURES] = {0}, parts[MOST_FIGURES] = {0};
    count_rule_by_rule(bench, load(bench, random_spec(bench->arena, seed, recipe)), expected);
    add_figures(figures_of(bench, "shard=1/1"), whole);
    for (uint64_t part = 1, count = 2 + seed % 6; part <= count; part++)
      add_figures(
          figures_of(bench, text_format(bench->arena, "shard=%d/%d", (int)part, (int)count)),
          parts);
    assert_memory_equal(whole, expected, sizeof expected);
    assert_memory_equal(parts, expected, sizeof expected);
  }
}

static count_query ask_effects(harness *bench, const spec *spec, rule_range rules, wire *wires) {
  count_query question;
  assert_ok(ask_valid_rules(bench->arena, spec, NULL, 0, &question));
  for (size_t i = 0; i < EFFECTS; i++)
    wires[i] = spec->effects.items[i].value;
  question.rules = rules;
  question.wires = wires;
  question.wire_count = EFFECTS;
  return question;
}

/* The circuit as written, on 64 rules at a time. */
static void count_word_by_word(harness *bench, const count_query *question, uint64_t *sums) {
  const spec *spec = &bench->model->spec;
  size_t causes = spec->causes.count, shift = causes - question->rules.causes;
  uint64_t *words = arena_alloc(bench->arena, spec->logic.gates.count, sizeof *words);
  range span = question->rules.span;
  for (uint64_t first = span.first << shift; first >> shift < span.first + span.count;
       first += WORD_BITS) {
    for (size_t bit = 0; bit < causes; bit++) {
      column_fill_counting(&words[causes - bit], 1, bit);
      words[causes - bit] |= 0 - (first >> bit & 1);
    }
    circuit_evaluate(&spec->logic, words);
    for (size_t i = 0; i < EFFECTS; i++)
      sums[i] += count_ones(wire_word(words, spec->valid) & wire_word(words, question->wires[i]));
  }
}

/* Claiming far more work than there is makes the planner use all that it has. */
static void every_plan_counts_alike_on_any_instruction_set_and_threads(void **state) {
  harness *bench = *state;
  const rule_range ranges[] = {ALL_RULES, ALL_RULES, {3, {3, 2}}};
  for (uint64_t seed = 0; seed < 9; seed++) {
    rule_range rules = ranges[seed % COUNT_OF(ranges)];
    spec_recipe recipe = {.causes = 21, .effects = EFFECTS, .nodes = 30, .constraints = 3};
    const spec *spec =
        load(bench, seed < 6 ? tangled_spec(bench->arena, seed, 16 + seed + rules.causes, 4)
                             : random_spec(bench->arena, seed, recipe));
    wire wires[EFFECTS];
    uint64_t expected[EFFECTS] = {0};
    count_query question = ask_effects(bench, spec, rules, wires);
    count_word_by_word(bench, &question, expected);
    for (size_t set = 0; simd_at(set); set++) {
      natural counts[EFFECTS] = {0};
      setenv("CASEMILL_SIMD", simd_at(set)->name, 1);
      bench->job->threads = 1 + (seed + set) % 3;
      assert_ok(count_exhaustively(bench->job, bench->arena, &question, 1e9, bench->arena, counts));
      for (size_t i = 0; i < EFFECTS; i++)
        assert_int_equal(natural_clamp(&counts[i]), expected[i]);
    }
  }
}

static void a_large_plan_unrolls_causes_and_skips_what_constraints_empty(void **state) {
  harness *bench = *state;
  wire wires[EFFECTS];
  const spec *spec = load(bench, tangled_spec(bench->arena, 1, 32, 5));
  count_query question = ask_effects(bench, spec, ALL_RULES, wires);
  exhaustive_plan plan;
  assert_ok(exhaustive_plan_make(bench->job, bench->arena, &question, 1e9, &plan));
  assert_true(plan.unrolled >= 3);
  assert_int_equal(plan.guards.count, 2);
  assert_int_equal(plan.words, RUN_WORDS);
}

static const char *many_causes(harness *bench, size_t count, const char *rest) {
  buffer text = {.arena = bench->arena};
  for (size_t i = 0; i < count; i++)
    buffer_format(&text, "cause c%zu\n", i);
  buffer_text(&text, "effect any\nif c0");
  for (size_t i = 1; i < count; i++)
    buffer_format(&text, " or c%zu", i);
  buffer_format(&text, " then any\n%s", rest);
  return buffer_string(&text);
}

static void counts_are_exact_past_64_bits_in_shards_too(void **state) {
  harness *bench = *state;
  load(bench, many_causes(bench, 100, "E(c0, c99)\n"));
  const char *whole = harness_count(bench, "format=json");
  assert_contains(whole, "\"valid\": \"950737950171172051122527404032\"");
  assert_contains(whole, "\"any\": \"950737950171172051122527404031\"");
  assert_contains(harness_count(bench, "shard=2/2"), "\"any\": \"316912650057057350374175801344\"");
}

static void tangled_effects_on_different_causes_are_swept_one_by_one(void **state) {
  harness *bench = *state;
  circuit logic;
  wire parities[4] = {0};
  assert_ok(circuit_open(bench->arena, &logic));
  for (size_t i = 0; i < 64; i++)
    circuit_input(&logic);
  for (size_t i = 0; i < 64; i++)
    parities[i % 4] = circuit_xor(&logic, parities[i % 4], cause_wire(i));
  count_query question = {.logic = &logic, .rules = ALL_RULES, .wires = parities, .wire_count = 4};
  natural counts[4] = {0};
  /* This limit is too low for any diagram. */
  assert_ok(count_models(bench->job, &question, 10000, bench->arena, counts));
  for (size_t i = 0; i < 4; i++)
    assert_int_equal(natural_clamp(&counts[i]), UINT64_C(1) << 63);
}

static void what_neither_way_can_count_is_refused_with_a_way_forward(void **state) {
  harness *bench = *state;
  wire wires[EFFECTS];
  natural counts[EFFECTS] = {0};
  const spec *spec = load(bench, tangled_spec(bench->arena, 1, 50, 10));
  count_query question = ask_effects(bench, spec, ALL_RULES, wires);
  assert_int_equal(count_models(bench->job, &question, COUNT_WORK_QUICK, bench->arena, counts),
                   CM_OVER_LIMIT);
  assert_int_equal(refuse_count(bench->job, &question, true), CM_OVER_LIMIT);
  assert_contains(harness_messages(bench), "--shard I/");
  assert_contains(harness_messages(bench), "--strategy mcdc");
}

static void the_summary_tells_of_exclusions_only_by_m(void **state) {
  harness *bench = *state;
  load(bench, many_causes(bench, 12, "E(c0, c1)\n"));
  harness_generate(bench, "strategy=full format=csv limit=1");
  assert_null(strstr(cm_job_summary(bench->handle), "exclude"));
  load(bench, many_causes(bench, 12, "M(c0, c1)\n"));
  harness_generate(bench, "");
  assert_contains(cm_job_summary(bench->handle), "inputs that M excludes");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(figures_match_a_count_rule_by_rule_and_shards_add_up),
      HARNESS_TEST(every_plan_counts_alike_on_any_instruction_set_and_threads),
      HARNESS_TEST(a_large_plan_unrolls_causes_and_skips_what_constraints_empty),
      HARNESS_TEST(counts_are_exact_past_64_bits_in_shards_too),
      HARNESS_TEST(tangled_effects_on_different_causes_are_swept_one_by_one),
      HARNESS_TEST(what_neither_way_can_count_is_refused_with_a_way_forward),
      HARNESS_TEST(the_summary_tells_of_exclusions_only_by_m),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
