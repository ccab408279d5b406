#include "kernel/spec/slip/tally.h"

#include <assert.h>

cm_status simulate_tests(job *job, arena *arena, slip_simulator *sim, const uint64_t *wanted,
                         simulated_suite *tests) {
  for (size_t first = 0; first < tests->count; first += WORD_BITS) {
    TRY(progress(job, "simulating faults", (double)first / (double)tests->count));
    size_t count = MIN(tests->count - first, WORD_BITS);
    const int64_t *steps[WORD_BITS];
    uint64_t *signatures[WORD_BITS];
    for (size_t lane = 0; lane < count; lane++) {
      ALLOC(arena, signatures[lane], signature_words(sim->lanes.list));
      steps[lane] = tests->items[first + lane].steps;
      tests->items[first + lane].signature = signatures[lane];
    }
    lanes_load(&sim->lanes, steps, count);
    take_signatures(sim, low_ones(count), wanted, NULL, signatures);
  }
  return CM_OK;
}

static uint64_t *count_bits(const slip_tally *tally, size_t word) {
  return tally->counts + word * tally->depth;
}

static void add_to_counts(const slip_tally *tally, size_t word, uint64_t rising, uint64_t falling) {
  for (uint64_t *bit = count_bits(tally, word); rising | falling; bit++) {
    assert(bit < count_bits(tally, word + 1));
    *bit ^= rising | falling;
    rising &= ~*bit;
    falling &= *bit;
  }
}

static uint64_t counts_above_one(const slip_tally *tally, size_t word) {
  uint64_t above = 0;
  for (size_t bit = 1; bit < tally->depth; bit++)
    above |= count_bits(tally, word)[bit];
  return above;
}

static bool has_count(const slip_tally *tally, size_t fault, bool one) {
  uint64_t lowest = *count_bits(tally, fault / WORD_BITS), bit = UINT64_C(1) << fault % WORD_BITS;
  return (one ? lowest : ~lowest) & bit & ~counts_above_one(tally, fault / WORD_BITS);
}

bool tally_lacks(const slip_tally *tally, size_t fault) { return has_count(tally, fault, false); }

/* Lists those of these faults whose count is now 1, or 0. */
static cm_status list_scarce(slip_tally *tally, size_t word, uint64_t faults,
                             const int64_t *guide) {
  FOR_EACH_LANE (bit, faults ? faults & ~counts_above_one(tally, word) : 0) {
    uint32_t fault = (uint32_t)(word * WORD_BITS + bit), test = 0;
    if (!(*count_bits(tally, word) >> bit & 1)) {
      PUSH(tally->arena, tally->lost, (lost_slip){fault, guide});
      continue;
    }
    while (!tally->tests.items[test].signature ||
           !signature_has(tally->list, tally->tests.items[test].signature, fault))
      test++;
    PUSH(tally->arena, tally->essentials, (essential_fault){fault, test});
  }
  return CM_OK;
}

cm_status tally_open(arena *arena, const slip_list *list, const uint64_t *wanted,
                     simulated_suite tests, slip_tally *tally) {
  *tally = (slip_tally){arena, list, wanted, tests, .depth = 1};
  while (tests.count >> tally->depth)
    tally->depth++;
  NEED(tally->guides = arena_child(arena));
  ALLOC(arena, tally->counts, list->words * tally->depth);
  ALLOC(arena, tally->sets[0], list->words);
  ALLOC(arena, tally->sets[1], list->words);
  for (size_t test = 0; test < tests.count; test++) {
    signature_expand(list, tests.items[test].signature, wanted, tally->sets[0]);
    for (size_t word = 0; word < list->words; word++)
      add_to_counts(tally, word, tally->sets[0][word], 0);
  }
  for (size_t word = 0; word < list->words; word++)
    TRY(list_scarce(tally, word, wanted[word], NULL));
  assert(!tally->lost.count);
  return CM_OK;
}

/* A fault's entry stands as long as its count does. */
static void unlist_changed(slip_tally *tally, const uint64_t *changed) {
  size_t kept = 0;
  for (size_t i = 0; i < tally->essentials.count; i++)
    if (!bit_get(changed, tally->essentials.items[i].fault))
      tally->essentials.items[kept++] = tally->essentials.items[i];
  tally->essentials.count = kept;
  kept = 0;
  for (size_t i = 0; i < tally->lost.count; i++)
    if (!bit_get(changed, tally->lost.items[i].fault))
      tally->lost.items[kept++] = tally->lost.items[i];
  tally->lost.count = kept;
}

cm_status tally_replace(slip_tally *tally, uint32_t test, simulated_test with) {
  const slip_list *list = tally->list;
  simulated_test *old = &tally->tests.items[test];
  size_t width = list->flow.inputs.count;
  uint64_t *changed = tally->sets[0], *now = tally->sets[1];
  const int64_t *guide;
  if (!tally->lost.count)
    arena_clear(tally->guides);
  NEED(guide = arena_copy(tally->guides, old->steps, width, sizeof *guide));
  signature_expand(list, old->signature, tally->wanted, changed);
  if (with.signature) {
    signature_expand(list, with.signature, tally->wanted, now);
    memcpy(old->signature, with.signature, signature_words(list) * sizeof *with.signature);
    memcpy(old->steps, with.steps, width * sizeof *with.steps);
  } else {
    memset(now, 0, list->words * sizeof *now);
    old->signature = NULL;
  }
  for (size_t word = 0; word < list->words; word++)
    changed[word] ^= now[word];
  unlist_changed(tally, changed);
  for (size_t word = 0; word < list->words; word++) {
    if (!changed[word])
      continue;
    add_to_counts(tally, word, changed[word] & now[word], changed[word] & ~now[word]);
    TRY(list_scarce(tally, word, changed[word], guide));
  }
  return CM_OK;
}
