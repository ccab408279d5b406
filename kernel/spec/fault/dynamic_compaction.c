#include "kernel/spec/fault/dynamic_compaction.h"

#include "base/phase.h"
#include "kernel/spec/fault/knobs.h"
#include "kernel/spec/fault/sensitize.h"
#include "kernel/spec/fault/simulate.h"
#include "kernel/spec/random_patterns.h"

typedef struct dynamic_compactor {
  arena *arena;
  const rule_list *guides;
  simulator of_guides, of_lanes;
  sensitizer sensitizer;
  pattern_source source;
  index_list wanted;
  uint64_t *lanes, *trial;
  uint64_t *locked; /* for each variable, the lanes in which a packed fault depends on it */
  size_t fits, misses;
} dynamic_compactor;

/* One of the guides that reveal the fault. */
static const uint64_t *guide_for(dynamic_compactor *state, uint32_t index) {
  size_t words = words_for(rule_count(state->guides));
  size_t word = rng_below(&state->sensitizer.justifier.random, words);
  while (!revealing_word(&state->of_guides, index, word))
    word = (word + 1) % words;
  return rule_at(state->guides,
                 word * WORD_BITS + lowest_one(revealing_word(&state->of_guides, index, word)));
}

/* Sensitizes the fault in all lanes, and keeps the first that changed no locked variable. */
static cm_status fit_fault(dynamic_compactor *state, uint32_t index) {
  sensitizer *sensitizer = &state->sensitizer;
  size_t width = state->guides->matrix.columns;
  memcpy(state->trial, state->lanes, width * sizeof *state->lanes);
  TRY(sensitize_fault(sensitizer, index, guide_for(state, index), state->trial));
  uint64_t fitting = UINT64_MAX;
  for (size_t i = 0; i < width; i++)
    fitting &= ~(state->locked[i] & (state->lanes[i] ^ state->trial[i]));
  if (!fitting) {
    state->misses++;
    return CM_OK;
  }
  uint64_t lane = fitting & (0 - fitting);
  for (size_t i = 0; i < width; i++)
    state->lanes[i] ^= lane & (state->lanes[i] ^ state->trial[i]);
  mark_care_inputs(&sensitizer->justifier, &sensitizer->miter.logic, sensitizer->revealed, lane,
                   state->locked);
  state->fits++;
  state->misses -= MIN(state->misses, DYNAMIC_MISSES_PER_FIT);
  return CM_OK;
}

/* For each place, one of its open faults that no lane reveals now. */
static cm_status list_wanted(dynamic_compactor *state, const index_list *open) {
  const fault *all = state->of_lanes.list->faults.items;
  rng *random = &state->sensitizer.justifier.random;
  size_t at_place = 0;
  state->wanted.count = 0;
  TRY(simulate_lanes(&state->of_lanes, state->lanes));
  for (size_t i = 0; i < open->count; i++) {
    uint32_t index = open->items[i];
    if (revealing_word(&state->of_lanes, index, 0))
      continue;
    if (at_place == 0 ||
        all[state->wanted.items[state->wanted.count - 1]].place != all[index].place) {
      PUSH(state->arena, state->wanted, index);
      at_place = 0;
    }
    if (rng_below(random, ++at_place) == 0)
      state->wanted.items[state->wanted.count - 1] = index;
  }
  state->of_lanes.work += 3 * open->count;
  rng_shuffle(random, state->wanted.items, state->wanted.count);
  return CM_OK;
}

static bool has_room(const dynamic_compactor *state) {
  return state->misses < DYNAMIC_MOST_MISSES &&
         state->sensitizer.justifier.work + state->of_lanes.work < DYNAMIC_MOST_WORK;
}

/* Fitting one fault reveals others by chance, so the lanes are looked at again now and then. */
static cm_status fill_lanes(dynamic_compactor *state, const index_list *open) {
  state->fits = state->misses = 0;
  memset(state->locked, 0, state->guides->matrix.columns * sizeof *state->locked);
  do {
    TRY(list_wanted(state, open));
    size_t batch = MIN(state->wanted.count, state->wanted.count / 4 + WORD_BITS);
    for (size_t i = 0; i < batch && has_room(state); i++) {
      TRY(job_poll(state->of_lanes.job));
      TRY(fit_fault(state, state->wanted.items[i]));
    }
  } while (state->wanted.count > 0 && has_room(state));
  return simulate_lanes(&state->of_lanes, state->lanes);
}

static cm_status compactor_open(const request *request, const fault_list *list,
                                dynamic_compactor *state) {
  arena *arena = state->arena;
  size_t width = list->space.variables.count;
  ALLOC(arena, state->lanes, width);
  ALLOC(arena, state->trial, width);
  ALLOC(arena, state->locked, width);
  TRY(sensitizer_open(arena, list, rng_stream(request->settings->seed, 3), &state->sensitizer));
  TRY(pattern_source_open(request->job, arena, &list->space, request->settings->seed + 1,
                          &state->source));
  TRY(simulator_open(request->job, arena, list, WORD_BITS, &state->of_lanes));
  TRY(simulator_open(request->job, arena, list, rule_count(state->guides), &state->of_guides));
  return simulate_rules(&state->of_guides, state->guides, 0);
}

cm_status compact_dynamically(const request *request, const fault_list *list,
                              const rule_list *guides, index_list *open, rule_list *packed) {
  dynamic_compactor state = {.guides = guides, .fits = DYNAMIC_LEAST_FITS};
  phase packing = phase_begin(request->job, "dynamic compaction");
  NEED(state.arena = arena_child(packed->arena));
  TRY(compactor_open(request, list, &state));
  rule_list fresh = rule_list_of(state.arena, &list->space);
  while (open->count > 0 && state.fits >= DYNAMIC_LEAST_FITS) {
    uint64_t firsts[WORD_BITS] = {0};
    fresh.matrix.rows = 0;
    TRY(add_random_patterns(&state.source, 4, &fresh));
    lanes_from_run(&fresh, 0, state.lanes);
    TRY(fill_lanes(&state, open));
    drop_revealed(&state.of_lanes, open, firsts);
    for (size_t lane = 0; lane < WORD_BITS; lane++)
      TRY(rules_add_lanes(packed, state.lanes, (uint64_t)(firsts[lane] > 0) << lane));
    TRY(progress(request->job, "packing faults into tests", -1));
  }
  phase_end(&packing, state.sensitizer.justifier.work + state.of_lanes.work,
            "%s rules, and %s faults left", grouped(rule_count(packed)).text,
            grouped(open->count).text);
  arena_free(state.arena);
  return CM_OK;
}
