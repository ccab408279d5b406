#include "kernel/spec/verify.h"

#include "base/random.h"
#include "kernel/spec/strategies.h"

enum {
  MOST_COMBINATIONS = 4096, /* up to here, all are probed */
  RANDOM_PROBES = 1024,
  MOST_CHANGES = 3 /* to a test's cells, for one probe */
};

uint64_t tests_with(const test_block *block, size_t column, cell value) {
  const struct column *shown = &block->request->columns->items[column];
  uint64_t lanes = 0;
  for (size_t lane = 0; lane < block->count; lane++)
    lanes |= (uint64_t)(column_value(shown, block->tests[lane].cells[column]) == value) << lane;
  return lanes;
}

static uint64_t tests_that_meet(const test_block *block, const cause *compared) {
  if (compared->input == NO_INDEX)
    return tests_with(block, compared->column, 1);
  const input *number = &block->spec->inputs.items[compared->input];
  const column *shown = &block->request->columns->items[number->column];
  uint64_t lanes = 0;
  for (size_t lane = 0; lane < block->count; lane++) {
    int64_t value =
        number->samples.items[column_value(shown, block->tests[lane].cells[number->column])];
    lanes |= (uint64_t)comparison_holds(compared->compare, value, compared->constant) << lane;
  }
  return lanes;
}

static void evaluate_block(test_block *block) {
  const spec *spec = block->spec;
  for (size_t i = 0; i < spec->causes.count; i++)
    block->words[wire_gate(cause_wire(i))] = tests_that_meet(block, &spec->causes.items[i]);
  for (size_t i = 0; i < spec->test_comparisons.count; i++)
    block->words[spec->logic.gates.count + i] =
        tests_that_meet(block, &spec->test_comparisons.items[i]);
  circuit_evaluate(spec->hand_tests.count > 0 ? &spec->test_logic : &spec->logic, block->words);
  block->valid = wire_word(block->words, spec->valid) & low_ones(block->count);
}

cm_status visit_tests(const request *request, const suite *tests, block_visitor *visit,
                      void *context) {
  const spec *spec = &request->model->spec;
  test lanes[WORD_BITS];
  test_block block = {.request = request, .spec = spec, .tests = lanes};
  arena *scratch;
  NEED(scratch = arena_child(request->job->arena));
  ALLOC(scratch, block.words, MAX(spec->logic.gates.count, spec->test_logic.gates.count));
  for (size_t next = 0; next < tests->tests.count;) {
    for (block.count = 0; block.count < WORD_BITS && next < tests->tests.count; next++)
      if (tests->tests.items[next].validity == RULE_VALID)
        lanes[block.count++] = tests->tests.items[next];
    evaluate_block(&block);
    TRY(job_poll(request->job));
    TRY(visit(context, &block));
  }
  arena_free(scratch);
  return CM_OK;
}

static cm_status add_combinations(const layout *columns, size_t count, suite *probes) {
  for (size_t number = 0; number < count; number++) {
    test *probe;
    TRY(suite_add(probes, &probe));
    for (size_t i = 0, rest = number; i < probes->width; rest /= columns->items[i++].value_count)
      probe->cells[i] = (cell)(rest % columns->items[i].value_count);
  }
  return CM_OK;
}

/* Under tight constraints few random tests are valid, but many neighbours of a valid one are. */
static cm_status add_neighbours(const layout *columns, const suite *tests, suite *probes) {
  rng random = rng_stream(0, 0);
  for (size_t i = 0; i < RANDOM_PROBES && tests->tests.count > 0; i++) {
    const test *near = &tests->tests.items[rng_below(&random, tests->tests.count)];
    test *probe;
    if (near->validity != RULE_VALID)
      continue;
    TRY(suite_add(probes, &probe));
    memcpy(probe->cells, near->cells, probes->width * sizeof(cell));
    for (size_t change = 0; change <= i % MOST_CHANGES; change++) {
      size_t column = rng_below(&random, probes->width);
      probe->cells[column] = (cell)rng_below(&random, columns->items[column].value_count);
    }
  }
  return CM_OK;
}

cm_status visit_probes(const request *request, const suite *tests, block_visitor *visit,
                       void *context) {
  suite probes = {.width = request->model->spec.first_effect};
  uint64_t combinations = 1;
  NEED(probes.arena = arena_child(request->job->arena));
  for (size_t i = 0; i < probes.width; i++)
    combinations = saturating_multiply(combinations, request->columns->items[i].value_count);
  TRY(combinations <= MOST_COMBINATIONS ? add_combinations(request->columns, combinations, &probes)
                                        : add_neighbours(request->columns, tests, &probes));
  TRY(visit_tests(request, &probes, visit, context));
  arena_free(probes.arena);
  return CM_OK;
}

static cm_status check_block(void *context, const test_block *block) {
  const spec *spec = block->spec;
  bool *is_met = context;
  uint64_t right = block->valid;
  for (size_t i = 0; i < spec->effects.count; i++)
    right &= wire_word(block->words, spec->effects.items[i].value) ^
             tests_with(block, spec->first_effect + i, 0);
  for (size_t i = 0; i < spec->hand_tests.count; i++)
    is_met[i] |= (right & wire_word(block->words, spec->hand_tests.items[i].condition)) != 0;
  if (right != low_ones(block->count))
    return fail(block->request->job, CM_INTERNAL,
                "self-check: a test is invalid or expects the wrong effects");
  return CM_OK;
}

/* Each test is valid and expects the right effects, and one meets each `test` line. */
cm_status spec_verify_tests(const request *request, const suite *tests) {
  const spec *spec = &request->model->spec;
  bool *is_met;
  ALLOC(request->job->arena, is_met, spec->hand_tests.count);
  TRY(visit_tests(request, tests, check_block, is_met));
  for (size_t i = 0; i < spec->hand_tests.count; i++)
    if (!is_met[i])
      return fail(request->job, CM_INTERNAL, "self-check: the suite lacks test %s",
                  spec->hand_tests.items[i].name);
  return CM_OK;
}
