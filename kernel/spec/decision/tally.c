#include "kernel/spec/decision/tally.h"

#include "kernel/spec/decision/knobs.h"

cm_status cell_tally_open(arena *arena, const cell_slips *list, cell_tally *tally) {
  const rule_index *index = list->index;
  *tally = (cell_tally){arena, .list = list};
  ALLOC(arena, tally->hits, list->slips.count);
  ALLOC(arena, tally->hitters, list->slips.count);
  ALLOC(arena, tally->dashes, index->inputs * index->words);
  for (size_t i = 0; i < index->inputs; i++)
    copy_rules(index, tally->dashes + i * index->words, index->all);
  return CM_OK;
}

static void watch_dashes(cell_tally *tally, const cell_slip *changed) {
  const cell_slips *list = tally->list;
  uint64_t *column = tally->dashes + changed->input * list->index->words;
  bit_clear(column, changed->rule);
  for (uint32_t i = first_slip(list, changed->rule, changed->input);
       i < first_slip(list, changed->rule, changed->input + 1U); i++)
    if (list->slips.items[i].kind == CELL_DASH && tally->hits[i] < TALLY_ENOUGH_HITS)
      bit_set(column, changed->rule);
}

/* `change` is 1 or -1. */
static void count_hit(cell_tally *tally, uint32_t slip, uint32_t test, int change) {
  if (tally->hits[slip] == 1)
    tally->tests.items[tally->hitters[slip]].own--;
  tally->hits[slip] += (uint32_t)change;
  tally->hitters[slip] ^= test;
  if (tally->hits[slip] == 1)
    tally->tests.items[tally->hitters[slip]].own++;
  if (tally->hits[slip] + (change < 0) == TALLY_ENOUGH_HITS &&
      tally->list->slips.items[slip].kind == CELL_DASH)
    watch_dashes(tally, &tally->list->slips.items[slip]);
}

static void forget_hits(cell_tally *tally, uint32_t test) {
  index_list *revealed = &tally->tests.items[test].revealed;
  for (; revealed->count > 0; revealed->count--)
    count_hit(tally, revealed->items[revealed->count - 1], test, -1);
}

cm_status replace_test(cell_tally *tally, uint32_t test, const int64_t *steps,
                       const index_list *revealed) {
  tallied_test *held = &tally->tests.items[test];
  forget_hits(tally, test);
  memcpy(held->steps, steps, tally->list->index->inputs * sizeof *steps);
  for (size_t i = 0; i < revealed->count; i++) {
    uint32_t slip = revealed->items[i];
    if (tally->hits[slip] >= TALLY_ENOUGH_HITS && tally->list->slips.items[slip].kind == CELL_DASH)
      continue;
    PUSH(tally->arena, held->revealed, slip);
    count_hit(tally, slip, test, 1);
  }
  return CM_OK;
}

cm_status tally_test(cell_tally *tally, const int64_t *steps, const index_list *revealed) {
  enum { USUAL_MOST_REVEALED = 128 };
  tallied_test added = {0};
  ALLOC(tally->arena, added.steps, tally->list->index->inputs);
  RESERVE(tally->arena, added.revealed, MIN(revealed->count, USUAL_MOST_REVEALED));
  PUSH(tally->arena, tally->tests, added);
  tally->count++;
  return replace_test(tally, (uint32_t)tally->tests.count - 1, steps, revealed);
}

cm_status simulate_test(cell_tally *tally, rule_match *match, const int64_t *steps,
                        index_list *revealed) {
  match_test(match, steps);
  TRY(list_revealed(tally->arena, tally->list, match, tally->dashes, revealed));
  return tally_test(tally, steps, revealed);
}

void drop_test(cell_tally *tally, uint32_t test) {
  forget_hits(tally, test);
  tally->tests.items[test].steps = NULL;
  tally->count--;
}

void drop_needless_tests(cell_tally *tally) {
  for (size_t test = tally->tests.count; test-- > tally->fixed;)
    if (tally->tests.items[test].steps && tally->tests.items[test].own == 0)
      drop_test(tally, (uint32_t)test);
}
