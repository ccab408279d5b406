#include "kernel/params/greedy/scores.h"

enum {
  PLANES = 40, /* bits of a score */
  BATCH_PLANES = 4,
  BATCH = (1 << BATCH_PLANES) - 1, /* stems that are counted in registers */
  TIES_SEEN = 16                   /* of the best literals, the least used of so many is taken */
};

cm_status scores_open(arena *arena, size_t words, scores *opened) {
  *opened = (scores){.words = words};
  RESERVE(arena, opened->active, words);
  ALLOC(arena, opened->choices, words);
  ALLOC(arena, opened->planes, words * PLANES);
  ALLOC(arena, opened->best, words);
  ALLOC(arena, opened->narrowed, words);
  return CM_OK;
}

void scores_start(scores *all, const uint64_t *choices) {
  all->active.count = 0;
  for (uint32_t w = 0; w < all->words; w++) {
    all->choices[w] = choices[w];
    all->active.items[all->active.count++] = w;
    for (size_t p = 0; p < all->planes_used; p++)
      all->planes[w * PLANES + p] = 0;
  }
  all->planes_used = 0;
}

void scores_narrow(scores *all, const uint64_t *possible) {
  size_t active = 0;
  for (size_t i = 0; i < all->active.count; i++) {
    uint32_t w = all->active.items[i];
    all->choices[w] &= possible[w];
    if (all->choices[w])
      all->active.items[active++] = w;
  }
  all->active.count = active;
}

static void add_batch(scores *all, const tuple_table *table, const uint32_t *ranks, size_t count,
                      size_t word) {
  uint64_t sum[BATCH_PLANES] = {0}, *planes = all->planes + word * PLANES;
  for (size_t i = 0; i < count; i++) {
    uint64_t carry = open_literals(table, ranks[i])[word];
    for (size_t p = 0; p < BATCH_PLANES; p++) {
      sum[p] ^= carry;
      carry &= ~sum[p];
    }
  }
  uint64_t carry = 0;
  size_t p = 0;
  for (; p < BATCH_PLANES; p++) {
    uint64_t added = sum[p] & all->choices[word], half = planes[p] ^ added;
    uint64_t next = (planes[p] & added) | (half & carry);
    planes[p] = half ^ carry;
    carry = next;
  }
  for (; carry; p++) {
    planes[p] ^= carry;
    carry &= ~planes[p];
  }
  assert(p <= PLANES);
  all->planes_used = MAX(all->planes_used, p);
}

static void add_stem(scores *all, const uint64_t *open, size_t words) {
  for (size_t i = 0; i < all->active.count && all->active.items[i] < words; i++) {
    size_t word = all->active.items[i], p = 0;
    uint64_t *planes = all->planes + word * PLANES;
    for (uint64_t carry = open[word] & all->choices[word]; carry; p++) {
      planes[p] ^= carry;
      carry &= ~planes[p];
    }
    all->planes_used = MAX(all->planes_used, p);
  }
}

void scores_add(scores *all, const tuple_table *table, const uint32_t *ranks, size_t count) {
  if (count == 1) {
    add_stem(all, open_literals(table, *ranks), table->layer->words);
    return;
  }
  for (size_t start = 0; start < count; start += BATCH)
    for (size_t i = 0; i < all->active.count && all->active.items[i] < table->layer->words; i++)
      add_batch(all, table, ranks + start, MIN(count - start, BATCH), all->active.items[i]);
}

bool scores_find_best(scores *all) {
  const index_list *active = &all->active;
  bool gains = false;
  for (size_t i = 0; i < active->count; i++)
    all->best[i] = all->choices[active->items[i]];
  for (size_t p = all->planes_used; p--;) {
    uint64_t any = 0, *narrowed = all->narrowed;
    for (size_t i = 0; i < active->count; i++)
      any |= narrowed[i] = all->best[i] & all->planes[active->items[i] * PLANES + p];
    if (any) {
      all->narrowed = all->best;
      all->best = narrowed;
      gains = true;
    }
  }
  return gains;
}

/* Looks from a random word on, and within each word from a random bit on. */
literal scores_pick(const scores *all, const uint32_t *uses, rng *random) {
  size_t count = all->active.count, seen = 0;
  unsigned turn = rng_below(random, WORD_BITS);
  literal chosen = NO_INDEX;
  for (size_t i = rng_below(random, count), left = count; left && seen < TIES_SEEN; left--) {
    uint64_t bits = (all->best[i] >> turn) | (all->best[i] << (-turn % WORD_BITS));
    for (; bits && seen < TIES_SEEN; bits &= bits - 1, seen++) {
      literal each = all->active.items[i] * WORD_BITS + (lowest_one(bits) + turn) % WORD_BITS;
      if (chosen == NO_INDEX || uses[each] < uses[chosen])
        chosen = each;
    }
    i = i + 1 < count ? i + 1 : 0;
  }
  assert(chosen != NO_INDEX);
  return chosen;
}
