#include "kernel/params/search/rare_tuples.h"

#include "base/random.h"
#include "kernel/params/search/knobs.h"

enum {
  FEW_LITERALS = 48, /* in the pool, which can be looked at one by one */
  LONGEST_BAND = 32, /* in words of rows; with more, it pays to stop at the second holder */
  BLOCK_WORDS = 8,   /* of rows, between two looks at whether a tuple is held twice */
};

typedef uint64_t word_pair __attribute__((vector_size(16), aligned(8), may_alias));

cm_status tuple_walk_open(arena *arena, const indexed_rows *rows, tuple_walk *opened) {
  const space *space = rows->space;
  size_t literals = space->first.items[space->shown];
  *opened = (tuple_walk){rows, .kernels = simd_best()};
  ALLOC(arena, opened->keys, literals);
  ALLOC(arena, opened->few, FEW_LITERALS + 1);
  ALLOC(arena, opened->bands, FEW_LITERALS * MIN(rows->row_words, LONGEST_BAND));
  ALLOC(arena, opened->few_below, literals);
  ALLOC(arena, opened->pool, rows->stride);
  ALLOC(arena, opened->once, rows->stride);
  ALLOC(arena, opened->twice, rows->stride);
  ALLOC(arena, opened->levels, space->layers.items[0].strength * rows->row_words);
  for (size_t l = 0; l < literals; l++)
    opened->keys[l] = scramble(l + 1);
  return CM_OK;
}

/* Or NO_INDEX. */
static uint32_t first_common_row(const uint64_t *some, const uint64_t *others, size_t words) {
  for (size_t w = 0; w < words; w++)
    if (some[w] & others[w])
      return (uint32_t)(w * WORD_BITS + lowest_one(some[w] & others[w]));
  return NO_INDEX;
}

/* Visits the stem with `last`. One of the stem's `rows` at most has that, and only if
 * `may_be_held`. */
static void pass_tuple(tuple_walk *walk, uint64_t key, const uint64_t *rows, literal last,
                       bool may_be_held) {
  rare_tuple *tuple = &walk->tuple;
  tuple->holder =
      first_common_row(rows, rows_holding(walk->rows, last), may_be_held ? walk->row_words : 0);
  tuple->literals[tuple->size - 1] = last;
  tuple->key = key + walk->keys[last];
  walk->work += 16 + walk->row_words / 2;
  if ((tuple->holder != NO_INDEX || !walk->held_only) &&
      (!walk->layer->capped || space_wants(walk->rows->space, walk->layer, tuple->literals)))
    walk->visit(walk->context, tuple);
}

/* 0, 1, or 2 for more. The sets have an even number of words. */
static size_t count_common_rows(const uint64_t *some, const uint64_t *others, size_t words,
                                uint64_t *work) {
  word_pair once = {0}, twice = {0};
  uint64_t any = 0;
  for (size_t w = 0; w < words;) {
    for (size_t end = MIN(w + BLOCK_WORDS, words); w < end; w += 2) {
      word_pair common = *(const word_pair *)(some + w) & *(const word_pair *)(others + w);
      twice |= once & common;
      once |= common;
    }
    any = once[0] | once[1];
    *work += 3;
    if (twice[0] | twice[1] | (once[0] & once[1]) | (any & (any - 1)))
      return 2;
  }
  return any != 0;
}

/* In a long and narrow array, a tuple mostly shows twice within the first rows. */
static void scan_holders(tuple_walk *walk, uint64_t key, const uint64_t *rows, size_t end) {
  uint64_t work = 0;
  for (const literal *each = walk->few; *each < end; each++) {
    size_t count = count_common_rows(rows, rows_holding(walk->rows, *each), walk->row_words, &work);
    if (count < 2)
      pass_tuple(walk, key, rows, *each, count);
  }
  walk->work += work;
}

/* The same for the first `count` of the few literals, many at once. */
static void scan_bands(tuple_walk *walk, uint64_t key, const uint64_t *rows, size_t count) {
  uint64_t rare = walk->kernels->scarce(walk->bands, count, rows, walk->row_words);
  walk->work += 2 + divide_up(count, LINE_WORDS) * (4 + walk->row_words) / 2;
  for (; rare; rare &= rare - 1)
    pass_tuple(walk, key, rows, walk->few[lowest_one(rare)], true);
}

static void tally_rows(tuple_walk *walk, uint64_t key, const uint64_t *rows, size_t end) {
  if (!end)
    return;
  size_t words = column_words(end);
  column_choice holders = {walk->rows->bits, walk->rows->stride, rows, walk->row_words};
  size_t seen = walk->kernels->tally(&holders, words, walk->once, walk->twice);
  walk->work += (4 + 4 * walk->row_words + seen) * (words / LINE_WORDS);
  for (size_t w = 0; w < words_for(end); w++) {
    uint64_t rare = walk->pool[w] & ~walk->twice[w] & low_ones(end - w * WORD_BITS);
    for (rare &= walk->held_only ? walk->once[w] : UINT64_MAX; rare; rare &= rare - 1)
      pass_tuple(walk, key, rows, literal_at(w, rare), walk->once[w] & rare & -rare);
  }
}

/* Finds the literals below `end` that fewer than two of the stem's `rows` have. */
static void count_holders(tuple_walk *walk, uint64_t key, const uint64_t *rows, size_t end) {
  if (walk->scan == BY_BANDS)
    scan_bands(walk, key, rows, walk->few_below[end]);
  else if (walk->scan == BY_LITERALS)
    scan_holders(walk, key, rows, end);
  else
    tally_rows(walk, key, rows, end);
}

static size_t column_start(const space *space, literal each) {
  return space->first.items[space->column_of.items[each]];
}

/* The parts take the second literals in turn. */
static bool is_own_turn(tuple_walk *walk) {
  bool is_own = !walk->to_turn;
  walk->to_turn = (is_own ? walk->part.count : walk->to_turn) - 1;
  return is_own;
}

/* `rows` hold the tuple's first `place` literals. The others come from below `end`, falling. */
static void descend(tuple_walk *walk, size_t place, uint64_t key, const uint64_t *rows,
                    size_t end) {
  if (place + 1 == walk->tuple.size) {
    count_holders(walk, key, rows, end);
    return;
  }
  size_t row_words = walk->row_words, to_skip = walk->tuple.size - place - 1;
  uint64_t *restrict narrowed = walk->levels + place * row_words;
  for (size_t word = 0; word * WORD_BITS < end; word++) {
    uint64_t left = walk->pool[word] & low_ones(end - word * WORD_BITS);
    for (; left && to_skip; to_skip--)
      left &= left - 1;
    for (; left; left &= left - 1) {
      if (place == 1 && !is_own_turn(walk))
        continue;
      literal next = walk->tuple.literals[place] = literal_at(word, left);
      const uint64_t *holders = rows_holding(walk->rows, next);
      uint64_t any = 0;
      for (size_t w = 0; w < row_words; w++)
        any |= narrowed[w] = rows[w] & holders[w];
      walk->work += 4 + row_words / 2;
      if (any || !walk->held_only)
        descend(walk, place + 1, key + walk->keys[next], narrowed,
                column_start(walk->rows->space, next));
    }
  }
}

static void pass_single(tuple_walk *walk, uint64_t key, literal own) {
  const uint64_t *rows = rows_holding(walk->rows, own);
  size_t count = 0;
  for (size_t w = 0; w < walk->row_words && count < 2; w++)
    count += (rows[w] != 0) + ((rows[w] & (rows[w] - 1)) != 0);
  if (count < 2)
    pass_tuple(walk, key, rows, own, count);
}

static bool list_few(tuple_walk *walk) {
  size_t count = 0;
  for (size_t w = 0; w < walk->layer->words; w++)
    for (uint64_t left = walk->pool[w]; left; left &= left - 1) {
      if (count == FEW_LITERALS)
        return false;
      walk->few[count++] = literal_at(w, left);
    }
  walk->few[count] = NO_INDEX;
  return true;
}

static void gather_bands(tuple_walk *walk) {
  size_t words = walk->row_words, i = 0;
  for (; walk->few[i] != NO_INDEX; i++) {
    const uint64_t *holders = rows_holding(walk->rows, walk->few[i]);
    uint64_t *lane = walk->bands + (i - i % LINE_WORDS) * words + i % LINE_WORDS;
    for (size_t w = 0; w < words; w++)
      lane[w * LINE_WORDS] = holders[w];
    size_t start = column_start(walk->rows->space, walk->few[i]);
    if (!i || walk->few[i - 1] < start)
      walk->few_below[start] = (uint32_t)i;
  }
  walk->work += i * (2 + words / 2);
}

/* Only long tuples have stems enough to repay gathering the bands. */
static void choose_scan(tuple_walk *walk) {
  bool suits_bands = walk->tuple.size > 3 && walk->row_words <= LONGEST_BAND;
  walk->scan = BY_ROWS;
  if ((suits_bands || walk->row_words > 2) && list_few(walk))
    walk->scan = suits_bands ? BY_BANDS : BY_LITERALS;
  if (walk->scan == BY_BANDS)
    gather_bands(walk);
}

/* The tuples of `own` and literals of `others`; or, without those, of any lower ones. */
static void walk_layers(tuple_walk *walk, literal own, const uint64_t *others) {
  const space *space = walk->rows->space;
  walk->held_only = !others;
  walk->to_turn = walk->part.index;
  for (size_t i = 0; i < space->layers.count; i++) {
    const tuple_layer *each = walk->layer = &space->layers.items[i];
    if (!bit_get(each->literals, own) || (each->strength < 3 && walk->part.index))
      continue;
    uint64_t key = scramble(~(uint64_t)i);
    walk->tuple.size = each->strength;
    if (each->strength == 1) {
      pass_single(walk, key, own);
      continue;
    }
    for (size_t w = 0; w < each->words; w++)
      walk->pool[w] = each->literals[w] & (others ? others[w] : UINT64_MAX);
    choose_scan(walk);
    walk->tuple.literals[0] = own;
    descend(walk, 1, key + walk->keys[own], rows_holding(walk->rows, own),
            others ? each->words * WORD_BITS : column_start(space, own));
  }
}

void visit_rare_tuples(tuple_walk *walk, size_t count, size_t row, literal own, shard part,
                       rare_tuple_visitor *visit, void *context) {
  walk->row_words = row_set_words(count);
  walk->visit = visit;
  walk->context = context;
  walk->part = part;
  walk_layers(walk, own, row_literals(walk->rows, row));
}

void visit_sole_tuples(tuple_walk *walk, size_t count, literal highest, rare_tuple_visitor *visit,
                       void *context) {
  walk->row_words = row_set_words(count);
  walk->visit = visit;
  walk->context = context;
  walk->part = (shard){0, 1};
  walk_layers(walk, highest, NULL);
}

cm_status report_long_walks(const tuple_walk *walk) {
  job *job = walk->rows->space->task->job;
  return walk->work > LONGEST_SILENCE ? progress(job, "searching", -1) : CM_OK;
}
