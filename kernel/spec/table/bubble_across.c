/* Merging on the high causes. Two tiles that differ in just that cause hold their partners at the
   same positions, so one walk along both lists finds every pair. */
#include "base/sort.h"
#include "kernel/spec/table/bubble.h"
#include "partition/workers.h"

enum { SURVIVORS_WORTH_THREADS = 1 << 16 };

typedef struct tile_pair {
  bubble_tile *lower, *upper;
} tile_pair;

/* One cause's pass. Tiles that agree on all earlier causes form a run. */
typedef struct bubble_pass {
  const bubble_table *table;
  arena *arena;
  size_t bit;                    /* of a tile's `high` */
  uint32_t *run_start, *run_end; /* by the run's last tile, and by its first */
  LIST(tile_pair) pairs;
  size_t survivors; /* in those pairs */
} bubble_pass;

static bool same_words(const uint64_t *a, const uint64_t *b, size_t count) {
  return a[0] == b[0] && (count == 1 || memcmp(a, b, count * sizeof *a) == 0);
}

static cm_status merge_pair(void *context, size_t item, size_t worker) {
  (void)worker;
  const bubble_pass *work = context;
  tile_pair pair = work->pairs.items[item];
  size_t size = work->table->survivor_words;
  size_t freed = free_bit(work->table->spec, work->table->shape.low_causes + work->bit);
  uint64_t *lower = pair.lower->survivors, *last_lower = lower + (pair.lower->count - 1) * size;
  uint64_t *kept = pair.upper->survivors, *end = kept + pair.upper->count * size;
  for (const uint64_t *upper = kept; upper < end; upper += size) {
    while (lower < last_lower && survivor_position(lower) < survivor_position(upper))
      lower += size;
    if (same_words(lower, upper, size)) {
      bit_set(lower, freed);
      pair.upper->count--;
      continue;
    }
    for (size_t i = 0; i < size; i++)
      *kept++ = upper[i];
  }
  return CM_OK;
}

/* Compares two tiles by the causes after the pass's own. */
static int compare_tails(const bubble_pass *work, const bubble_tile *a, const bubble_tile *b) {
  for (size_t at = words_for(work->bit); at-- > 0;) {
    uint64_t tail = low_ones(work->bit - at * WORD_BITS);
    if ((a->high[at] & tail) != (b->high[at] & tail))
      return (a->high[at] & tail) < (b->high[at] & tail) ? -1 : 1;
  }
  return 0;
}

/* Joins the run that starts at tile `border` to the one before it, and lists their pairs. */
static cm_status join_runs(bubble_pass *work, size_t border) {
  bubble_tile *tiles = work->table->tiles.items;
  uint32_t first = work->run_start[border - 1], last = work->run_end[border];
  work->run_start[last] = first;
  work->run_end[first] = last;
  bubble_tile *lower = tiles + first, *upper = tiles + border;
  while (lower < tiles + border && upper <= tiles + last) {
    int order = compare_tails(work, lower, upper);
    if (order == 0 && lower->count && upper->count) {
      PUSH(work->arena, work->pairs, (tile_pair){lower, upper});
      work->survivors += lower->count + upper->count;
    }
    lower += order <= 0;
    upper += order >= 0;
  }
  return CM_OK;
}

/* The highest bit in which a tile differs from the one before it. */
static uint64_t border_bit(const bubble_table *table, size_t border) {
  const uint64_t *a = table->tiles.items[border - 1].high, *b = table->tiles.items[border].high;
  size_t at = table->high_words - 1;
  while (a[at] == b[at])
    at--;
  return at * WORD_BITS + WORD_BITS - 1 - (unsigned)__builtin_clzll(a[at] ^ b[at]);
}

cm_status merge_across_tiles(bubble_table *table) {
  if (table->tiles.count < 2)
    return CM_OK;
  bubble_pass work = {.table = table, .arena = table->job->arena};
  size_t count = table->tiles.count - 1;
  uint64_t *borders; /* each one's bit, then its tile */
  ALLOC(work.arena, borders, count);
  NEED(work.run_start = identity_indexes(work.arena, table->tiles.count));
  NEED(work.run_end = identity_indexes(work.arena, table->tiles.count));
  for (size_t i = 0; i < count; i++)
    borders[i] = border_bit(table, i + 1) << 32 | (i + 1);
  sort_words(borders, count);
  for (size_t next = 0; next < count;) {
    work.bit = borders[next] >> 32;
    work.pairs.count = work.survivors = 0;
    for (; next < count && borders[next] >> 32 == work.bit; next++)
      TRY(join_runs(&work, (uint32_t)borders[next]));
    size_t workers = work.survivors < SURVIVORS_WORTH_THREADS ? 1 : usable_workers(table->job);
    TRY(parallel_for(table->job, workers, work.pairs.count, merge_pair, &work));
  }
  return CM_OK;
}
