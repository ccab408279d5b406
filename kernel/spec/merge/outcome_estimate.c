/* The birthday bound: however rules are drawn, two have the same one of n outcomes with a chance of
   at least 1 / n. */
#include "kernel/spec/merge/outcome_estimate.h"

#include "base/sort.h"
#include "kernel/spec/merge/knobs.h"
#include "kernel/spec/random_patterns.h"

/* Sets a hash of the outcome of each of 64 rules. */
static void hash_outcomes(const spec *spec, const uint64_t *words, uint64_t *hashes) {
  for (size_t first = 0; first < spec->effects.count; first += WORD_BITS) {
    uint64_t square[WORD_BITS] = {0};
    for (size_t i = first; i < MIN(first + WORD_BITS, spec->effects.count); i++)
      square[i - first] = wire_word(words, spec->effects.items[i].value);
    transpose_square(square);
    for (size_t lane = 0; lane < WORD_BITS; lane++)
      hashes[lane] = scramble(hashes[lane] + square[lane]);
  }
}

cm_status underestimate_outcomes(job *job, const spec *spec, uint64_t *outcomes) {
  arena *scratch;
  rule_space space;
  pattern_source source;
  uint64_t *hashes, *lanes, *words;
  NEED(scratch = arena_child(job->arena));
  TRY(rule_space_open(scratch, spec, false, &space));
  TRY(pattern_source_open(job, scratch, &space, 0, &source));
  ALLOC(scratch, hashes, OUTCOME_SAMPLES);
  ALLOC(scratch, lanes, space.variables.count);
  ALLOC(scratch, words, space.logic.gates.count);
  rule_list drawn = rule_list_of(scratch, &space);
  for (size_t first = 0; first < OUTCOME_SAMPLES; first += WORD_BITS) {
    drawn.matrix.rows = 0;
    TRY(job_poll(job));
    TRY(add_random_patterns(&source, 4, &drawn));
    evaluate_rules(&space, &drawn, 0, lanes, words);
    hash_outcomes(spec, words, hashes + first);
  }
  sort_words(hashes, OUTCOME_SAMPLES);
  uint64_t alike = 0, pairs = (uint64_t)OUTCOME_SAMPLES * (OUTCOME_SAMPLES - 1) / 2;
  for (size_t i = 1, run = 0; i < OUTCOME_SAMPLES; i++)
    alike += run = hashes[i] == hashes[i - 1] ? run + 1 : 0;
  *outcomes = pairs / (2 * alike + OUTCOME_SPARE_PAIRS);
  arena_free(scratch);
  return CM_OK;
}
