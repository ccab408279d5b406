/* The min-conflicts heuristic (Minton, Johnston, Philips and Laird, 1992), in a single pass. */
#include "kernel/params/encoding/repair.h"

enum {
  MOST_OPTIONS = 16, /* for one cell or clause; of more, a sample is taken */
  MOST_BREAKS = 16   /* options that break more clauses are all alike */
};

typedef struct repair_options {
  literal items[MOST_OPTIONS];
  size_t seen;
} repair_options;

cm_status repairer_open(arena *arena, const space *space, repairer *opened) {
  *opened = (repairer){.space = space};
  ALLOC(arena, opened->changes, space->columns);
  ALLOC(arena, opened->changed, space->columns);
  ALLOC(arena, opened->blockers, space->occurrence_starts[space->literals]);
  for (size_t i = 0; i < space->occurrence_starts[space->literals]; i++) {
    const clause_term *first = clause_start(space, space->occurrences[i]);
    opened->blockers[i] = literal_at(first->word, first->mask);
  }
  return CM_OK;
}

static void swap_in(const space *space, const row_under_repair *row, literal from, literal to) {
  assert(space->column_of.items[from] == space->column_of.items[to]);
  bit_clear(row->bits, from);
  bit_set(row->bits, to);
  row->cells[space->column_of.items[to]] = to;
}

void repair_undo(const repairer *tool, const row_under_repair *row) {
  for (size_t i = 0; i < tool->count; i++)
    swap_in(tool->space, row, tool->changes[i].to, tool->changes[i].from);
}

/* The first of the occurrences from `next` to `end` whose clause the row breaks; else `end`. */
static size_t find_broken(repairer *tool, const uint64_t *bits, size_t next, size_t end) {
  const space *space = tool->space;
  size_t start = next;
  for (; next < end; next++) {
    if (bit_get(bits, tool->blockers[next]))
      continue;
    const clause_term *each = clause_start(space, space->occurrences[next]);
    const clause_term *last = clause_start(space, space->occurrences[next] + 1);
    while (each < last && !(bits[each->word] & each->mask))
      each++;
    if (each == last)
      break;
    tool->blockers[next] = literal_at(each->word, bits[each->word] & each->mask);
  }
  tool->work += 8 + 2 * (next - start);
  return next;
}

/* The clauses that the literal would leave broken, counted until there are over `enough`. */
static size_t count_breaks(repairer *tool, const row_under_repair *row, literal to, size_t enough) {
  const space *space = tool->space;
  literal from = row->cells[space->column_of.items[to]];
  size_t breaks = 0, next = space->occurrence_starts[to], end = space->occurrence_starts[to + 1];
  swap_in(space, row, from, to);
  while (breaks <= enough && (next = find_broken(tool, row->bits, next, end)) < end) {
    breaks++;
    next++;
  }
  swap_in(space, row, to, from);
  return breaks;
}

static void offer(const repairer *tool, const row_under_repair *row, clause_term offered,
                  rng *random, repair_options *found) {
  if (tool->changed[offered.column] || (row->pinned && row->pinned[offered.column] != NO_INDEX))
    return;
  for (uint64_t left = offered.mask; left; left &= left - 1) {
    literal each = literal_at(offered.word, left);
    if (row->donor && row->donor[offered.column] != each)
      continue;
    size_t place = found->seen < MOST_OPTIONS ? found->seen : rng_below(random, found->seen + 1);
    if (place < MOST_OPTIONS)
      found->items[place] = each;
    found->seen++;
  }
}

static uint32_t column_cost(const space *space, const row_under_repair *row, uint32_t column) {
  return row->costs && column < space->shown ? row->costs[column] : 0;
}

/* Takes the option that breaks the fewest clauses, and of those the cheapest. */
static bool take_best(repairer *tool, const domains *within, const row_under_repair *row,
                      const repair_options *found, rng *random) {
  const space *space = tool->space;
  size_t count = MIN(found->seen, MOST_OPTIONS), fewest = SIZE_MAX;
  if (!count)
    return false;
  literal best = found->items[0];
  uint32_t cheapest = UINT32_MAX;
  for (size_t i = 0, start = rng_below(random, count); count > 1 && i < count; i++) {
    literal each = found->items[(start + i) % count];
    uint32_t cost = column_cost(space, row, space->column_of.items[each]);
    if (!fewest && cost >= cheapest)
      continue;
    size_t breaks = count_breaks(tool, row, each, MIN(fewest, MOST_BREAKS));
    if (breaks < fewest || (breaks == fewest && cost < cheapest)) {
      best = each;
      fewest = breaks;
      cheapest = cost;
    }
  }
  uint32_t column = space->column_of.items[best];
  tool->changes[tool->count++] = (cell_change){row->cells[column], best};
  tool->changed[column] = true;
  tool->work += 20 + 2 * found->seen;
  tool->cost += within->sole[column] == NO_INDEX ? column_cost(space, row, column) : 0;
  swap_in(space, row, row->cells[column], best);
  return !row->too_costly || tool->cost < row->too_costly;
}

/* Replaces the cells that the domains have lost: those with no choice, or the others. */
static bool replace_lost(repairer *tool, const domains *within, checkpoint since,
                         const row_under_repair *row, bool decided, rng *random) {
  const space *space = tool->space;
  tool->work += 2 * (within->now.removals - since.removals);
  for (size_t i = since.removals; i < within->now.removals; i++) {
    size_t word = within->removals[i].word;
    for (uint64_t lost = row->bits[word] & ~within->possible[word]; lost; lost &= lost - 1) {
      uint32_t column = space->column_of.items[literal_at(word, lost)];
      if (decided && within->sole[column] == NO_INDEX)
        continue;
      repair_options found;
      found.seen = 0;
      for (uint32_t w = (uint32_t)first_word(space, column); w < end_word(space, column); w++)
        offer(tool, row,
              (clause_term){within->possible[w] & column_mask(space, column, w), w, column}, random,
              &found);
      if (!take_best(tool, within, row, &found, random))
        return false;
    }
  }
  return true;
}

static bool satisfy(repairer *tool, const domains *within, const row_under_repair *row,
                    size_t clause, rng *random) {
  repair_options found;
  found.seen = 0;
  const clause_term *end = clause_start(tool->space, clause + 1);
  for (const clause_term *each = clause_start(tool->space, clause); each < end; each++)
    offer(tool, row,
          (clause_term){each->mask & within->possible[each->word], each->word, each->column},
          random, &found);
  return take_best(tool, within, row, &found, random);
}

static bool satisfy_all(repairer *tool, const domains *within, const row_under_repair *row,
                        rng *random) {
  const space *space = tool->space;
  for (size_t i = 0; i < tool->count; i++) {
    literal to = tool->changes[i].to;
    size_t next = space->occurrence_starts[to], end = space->occurrence_starts[to + 1];
    for (; (next = find_broken(tool, row->bits, next, end)) < end; next++)
      if (!satisfy(tool, within, row, space->occurrences[next], random))
        return false;
  }
  return true;
}

bool repair_row(repairer *tool, const domains *within, checkpoint since,
                const row_under_repair *row, rng *random) {
  tool->count = tool->cost = 0;
  bool repaired = replace_lost(tool, within, since, row, true, random) &&
                  replace_lost(tool, within, since, row, false, random) &&
                  satisfy_all(tool, within, row, random);
  for (size_t i = 0; i < tool->count; i++)
    tool->changed[tool->space->column_of.items[tool->changes[i].to]] = false;
  if (!repaired)
    repair_undo(tool, row);
  return repaired;
}
