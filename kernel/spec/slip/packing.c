#include "kernel/spec/slip/packing.h"

#include "base/phase.h"
#include "kernel/spec/slip/knobs.h"

typedef struct slip_packer {
  const input_space *space;
  const simulated_suite *guides;
  slip_simulator sim;
  rng random;
  uint64_t *locked; /* for each input, the lanes in which a fault depends on it */
  uint64_t *cone;
  bool *support;
} slip_packer;

/* The lanes in which the guide's values upset no fault that is there; `*shared` has those in which
   some of them are there already. */
static uint64_t fitting_lanes(const slip_packer *packer, const int64_t *guide, uint64_t *shared) {
  uint64_t fitting = ALL_LANES;
  *shared = 0;
  for (size_t input = 0; input < packer->space->width; input++) {
    if (!packer->support[input])
      continue;
    FOR_EACH_LANE (lane, packer->locked[input] & fitting)
      if (!steps_compare_alike(packer->space, input, packer->sim.lanes.steps[input][lane],
                               guide[input]))
        fitting &= ~(UINT64_C(1) << lane);
    *shared |= packer->locked[input];
  }
  return fitting;
}

static bool place_fault(slip_packer *packer, size_t fault) {
  const simulated_suite *guides = packer->guides;
  size_t first = rng_below(&packer->random, guides->count), tries = 0;
  mark_support(packer->space, fault, packer->cone, packer->support);
  for (size_t i = 0; i < guides->count && tries < PACK_GUIDES; i++) {
    simulated_test guide = guides->items[(first + i) % guides->count];
    if (!signature_has(packer->space->list, guide.signature, fault))
      continue;
    uint64_t shared, fitting = fitting_lanes(packer, guide.steps, &shared);
    tries++;
    if (!fitting)
      continue;
    size_t lane = lowest_one(fitting & shared ? fitting & shared : fitting);
    for (size_t input = 0; input < packer->space->width; input++) {
      int64_t steps[WORD_BITS];
      uint64_t bit = (uint64_t)packer->support[input] << lane;
      steps[lane] = guide.steps[input];
      lanes_set(&packer->sim.lanes, input, steps, bit & ~packer->locked[input]);
      packer->locked[input] |= bit;
    }
    lanes_settle(&packer->sim.lanes);
    return true;
  }
  return false;
}

/* Returns how many faults it has placed. */
static size_t fill_lanes(slip_packer *packer, const uint64_t *hard) {
  const slip_list *list = packer->space->list;
  size_t fits = 0;
  memset(packer->locked, 0, packer->space->width * sizeof *packer->locked);
  FOR_EACH_FAULT (fault, list, hard) {
    /* A fault that a lane reveals by chance is left to chance. */
    if (!revealing_lanes(&packer->sim, fault, ALL_LANES))
      fits += place_fault(packer, fault);
  }
  return fits;
}

cm_status pack_slips(job *job, arena *arena, const input_space *space, const uint64_t *wanted,
                     uint64_t seed, simulated_suite *tests) {
  const slip_list *list = space->list;
  phase timed = phase_begin(job, "dynamic compaction");
  slip_packer packer = {space, tests, .random = rng_stream(seed, UINT32_MAX)};
  simulated_suite packed = {0};
  uint64_t *open, *hard;
  TRY(slip_simulator_open(arena, list, &packer.sim));
  ALLOC(arena, packer.locked, space->width);
  ALLOC(arena, packer.support, space->width);
  ALLOC(arena, packer.cone, words_for(list->node_count));
  NEED(open = arena_copy(arena, wanted, list->words, sizeof *wanted));
  NEED(hard = arena_copy(arena, wanted, list->words, sizeof *wanted));
  TRY(start_random_walk(job, space, &packer.sim, &packer.random));
  for (size_t fits = PACK_LEAST_FITS; fits >= PACK_LEAST_FITS;) {
    TRY(progress(job, "packing faults into tests", -1));
    memcpy(hard, open, list->words * sizeof *hard);
    drop_revealed_slips(&packer.sim, valid_lanes(&packer.sim), hard);
    if (!packed.count)
      memset(hard + list->slip_words, 0, (list->words - list->slip_words) * sizeof *hard);
    fits = fill_lanes(&packer, hard);
    drop_revealed_slips(&packer.sim, valid_lanes(&packer.sim), open);
    FOR_EACH_LANE (lane, valid_lanes(&packer.sim)) {
      PUSH(arena, packed, (simulated_test){0});
      ALLOC(arena, packed.items[packed.count - 1].steps, space->width);
      lane_to_test(&packer.sim.lanes, lane, packed.items[packed.count - 1].steps);
    }
    TRY(start_random_walk(job, space, &packer.sim, &packer.random));
  }
  TRY(simulate_tests(job, arena, &packer.sim, wanted, &packed));
  for (size_t i = 0; i < packed.count; i++)
    PUSH(arena, *tests, packed.items[i]);
  phase_end(&timed, packer.sim.lanes.work, "%zu tests leave %s faults", packed.count,
            grouped(count_faults_in(list, open)).text);
  return CM_OK;
}
