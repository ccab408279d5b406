#include "kernel/params/search/cover_counts.h"

#include <string.h>

typedef enum update_kind {
  LEAVING,  /* the row gives up the tuples */
  ENTERING, /* the row takes them on */
  LOADING   /* all tuples are looked at, and no row is singled out */
} update_kind;

/* A walk over tuples of one layer that come from the pool. */
typedef struct count_update {
  cover_counts *counts;
  const tuple_layer *layer;
  update_kind kind;
  size_t row;
  size_t row_words;          /* in use */
  sole_tuple_visitor *visit; /* or NULL, if the losses are to be counted */
  void *context;
  literal tuple[MOST_STRENGTH];
} count_update;

cm_status cover_counts_open(arena *arena, const space *space, size_t capacity,
                            cover_counts *opened) {
  size_t literals = space->first.items[space->shown], strength = space->layers.items[0].strength;
  *opened = (cover_counts){.space = space,
                           .kernels = simd_best(),
                           .stride = column_words(space->literals),
                           .row_words = words_for(capacity)};
  ALLOC(arena, opened->cells, capacity * space->columns);
  ALLOC(arena, opened->bits, capacity * opened->stride);
  ALLOC(arena, opened->holders, literals * opened->row_words);
  ALLOC(arena, opened->losses, capacity * space->shown);
  ALLOC(arena, opened->keys, literals);
  ALLOC(arena, opened->pool, opened->stride);
  ALLOC(arena, opened->once, opened->stride);
  ALLOC(arena, opened->twice, opened->stride);
  ALLOC(arena, opened->levels, (strength + 1) * opened->row_words);
  for (size_t l = 0; l < literals; l++)
    opened->keys[l] = scramble(l + 1);
  return tuple_weights_open(arena, strength, &opened->weights);
}

static void add_loss(const count_update *walk, size_t row, uint32_t weight) {
  uint32_t *losses = cell_losses(walk->counts, row);
  const uint32_t *column_of = walk->counts->space->column_of.items;
  for (size_t i = 0; i < walk->layer->strength; i++)
    losses[column_of[walk->tuple[i]]] += weight;
}

/* No other row holds the tuple. */
static void pass_unshared(const count_update *walk, uint64_t key) {
  cover_counts *counts = walk->counts;
  if (counts->status != CM_OK)
    return;
  if (walk->kind == ENTERING) {
    add_loss(walk, walk->row, mark_covered(&counts->weights, key));
    return;
  }
  add_loss(walk, walk->row, -covered_weight(&counts->weights, key));
  counts->status = mark_missing(&counts->weights, key, walk->tuple, walk->layer->strength);
}

/* One other row holds it: the one of `rows` that has its last literal. */
static void pass_shared(const count_update *walk, uint64_t key, const uint64_t *rows) {
  const uint64_t *holders = rows_holding(walk->counts, walk->tuple[walk->layer->strength - 1]);
  size_t w = 0;
  while (!(rows[w] & holders[w]))
    w++;
  size_t row = w * WORD_BITS + lowest_one(rows[w] & holders[w]);
  if (walk->visit) {
    walk->visit(walk->context, row, walk->tuple, walk->layer->strength, key);
    return;
  }
  uint32_t weight = covered_weight(&walk->counts->weights, key);
  add_loss(walk, row, walk->kind == ENTERING ? -weight : weight);
}

/* The tuples that end in `rare`, literals of one word of which `rows` hold those in `once`. */
static void pass_tuples(count_update *walk, uint64_t key, const uint64_t *rows, size_t word,
                        uint64_t rare, uint64_t once) {
  cover_counts *counts = walk->counts;
  for (rare &= walk->kind == LOADING ? once : UINT64_MAX; rare; rare &= rare - 1) {
    literal last = walk->tuple[walk->layer->strength - 1] = literal_at(word, rare);
    counts->work += 16 + walk->row_words / 2;
    if (walk->layer->capped && !space_wants(counts->space, walk->layer, walk->tuple))
      continue;
    if (once & rare & -rare)
      pass_shared(walk, key + counts->keys[last], rows);
    else
      pass_unshared(walk, key + counts->keys[last]);
  }
}

/* Finds the literals below `end` that fewer than two of the stem's `rows` have. */
static void count_holders(count_update *walk, uint64_t key, const uint64_t *rows, size_t end) {
  cover_counts *counts = walk->counts;
  if (!end)
    return;
  size_t words = column_words(end);
  column_choice holders = {counts->bits, counts->stride, rows, walk->row_words};
  size_t seen = counts->kernels->tally(&holders, words, counts->once, counts->twice);
  counts->work += (4 + 4 * walk->row_words + seen) * (words / LINE_WORDS);
  for (size_t w = 0; w < words_for(end); w++) {
    uint64_t rare = counts->pool[w] & ~counts->twice[w] & low_ones(end - w * WORD_BITS);
    if (rare)
      pass_tuples(walk, key, rows, w, rare, counts->once[w]);
  }
}

/* `rows` hold the tuple's first `place` literals. The others come from below `end`, falling. */
static void descend(count_update *walk, size_t place, uint64_t key, const uint64_t *rows,
                    size_t end) {
  cover_counts *counts = walk->counts;
  const space *space = counts->space;
  if (place + 1 == walk->layer->strength) {
    count_holders(walk, key, rows, end);
    return;
  }
  uint64_t *narrowed = counts->levels + (place + 1) * counts->row_words;
  size_t to_skip = walk->kind == LOADING ? 0 : walk->layer->strength - place - 1;
  for (size_t word = 0; word * WORD_BITS < end; word++) {
    uint64_t left = counts->pool[word] & low_ones(end - word * WORD_BITS);
    for (; left && to_skip; to_skip--)
      left &= left - 1;
    for (; left; left &= left - 1) {
      literal next = walk->tuple[place] = literal_at(word, left);
      const uint64_t *holders = rows_holding(counts, next);
      uint64_t any = 0;
      for (size_t w = 0; w < walk->row_words; w++)
        any |= narrowed[w] = rows[w] & holders[w];
      counts->work += 4 + walk->row_words / 2;
      if (any || walk->kind != LOADING)
        descend(walk, place + 1, key + counts->keys[next], narrowed,
                space->first.items[space->column_of.items[next]]);
    }
  }
}

static uint64_t layer_key(const cover_counts *counts, const tuple_layer *each) {
  return scramble(~(uint64_t)(each - counts->space->layers.items));
}

static void pass_single(count_update *walk, uint64_t key, literal own) {
  const uint64_t *rows = rows_holding(walk->counts, own);
  size_t count = 0;
  for (size_t w = 0; w < walk->row_words && count < 2; w++)
    count += (rows[w] != 0) + ((rows[w] & (rows[w] - 1)) != 0);
  uint64_t bit = UINT64_C(1) << (own % WORD_BITS);
  if (count < 2)
    pass_tuples(walk, key, rows, own / WORD_BITS, bit, count ? bit : 0);
}

/* Accounts for the tuples of `own` and the row's literals. The row must not have `own`. */
static void pass_literal(cover_counts *counts, size_t row, literal own, update_kind kind) {
  const uint64_t *bits = counts->bits + row * counts->stride;
  count_update walk;
  walk.counts = counts;
  walk.kind = kind;
  walk.row = row;
  walk.visit = NULL;
  walk.row_words = words_for(counts->count);
  for (size_t i = 0; i < counts->space->layers.count; i++) {
    const tuple_layer *each = walk.layer = &counts->space->layers.items[i];
    if (!bit_get(each->literals, own))
      continue;
    if (each->strength == 1) {
      pass_single(&walk, layer_key(counts, each), own);
      continue;
    }
    for (size_t w = 0; w < each->words; w++)
      counts->pool[w] = bits[w] & each->literals[w];
    walk.tuple[0] = own;
    descend(&walk, 1, layer_key(counts, each) + counts->keys[own], rows_holding(counts, own),
            each->words * WORD_BITS);
  }
}

static bool is_shown(const cover_counts *counts, literal each) {
  return each < counts->space->first.items[counts->space->shown];
}

static void put_literal(cover_counts *counts, size_t row, literal added) {
  row_cells(counts, row)[counts->space->column_of.items[added]] = added;
  bit_set(counts->bits + row * counts->stride, added);
  if (is_shown(counts, added))
    bit_set(rows_holding(counts, added), row);
}

static void take_literal(cover_counts *counts, size_t row, literal taken) {
  bit_clear(counts->bits + row * counts->stride, taken);
  if (is_shown(counts, taken))
    bit_clear(rows_holding(counts, taken), row);
}

/* All old cells leave before a new one enters, so no tuple in between is an impossible one. */
void cover_counts_change(cover_counts *counts, size_t row, const cell_change *changes,
                         size_t count) {
  for (size_t i = 0; i < count; i++) {
    assert(bit_get(counts->bits + row * counts->stride, changes[i].from));
    take_literal(counts, row, changes[i].from);
    pass_literal(counts, row, changes[i].from, LEAVING);
  }
  for (size_t i = 0; i < count; i++) {
    pass_literal(counts, row, changes[i].to, ENTERING);
    put_literal(counts, row, changes[i].to);
  }
}

void cover_counts_drop(cover_counts *counts, size_t row) {
  const space *space = counts->space;
  for (size_t c = space->columns; c--;) {
    take_literal(counts, row, row_cells(counts, row)[c]);
    pass_literal(counts, row, row_cells(counts, row)[c], LEAVING);
  }
  size_t last = --counts->count;
  for (size_t c = 0; c < space->columns && row != last; c++) {
    take_literal(counts, last, row_cells(counts, last)[c]);
    put_literal(counts, row, row_cells(counts, last)[c]);
  }
  memmove(cell_losses(counts, row), cell_losses(counts, last), space->shown * sizeof(uint32_t));
}

void cover_counts_visit(cover_counts *counts, const rowset *rows, sole_tuple_visitor *visit,
                        void *context) {
  const space *space = counts->space;
  assert(words_for(rows->count) <= counts->row_words);
  counts->count = rows->count;
  memset(counts->bits, 0, rows->count * counts->stride * sizeof *counts->bits);
  memset(counts->holders, 0,
         space->first.items[space->shown] * counts->row_words * sizeof(uint64_t));
  memset(counts->losses, 0, rows->count * space->shown * sizeof *counts->losses);
  tuple_weights_clear(&counts->weights);
  for (size_t r = 0; r < rows->count; r++)
    for (size_t c = 0; c < space->columns; c++)
      put_literal(counts, r, rowset_row(rows, r)[c]);
  counts->work += 3 * rows->count * space->columns + counts->weights.capacity / 2;

  count_update walk = {.counts = counts,
                       .kind = LOADING,
                       .row_words = words_for(rows->count),
                       .visit = visit,
                       .context = context};
  for (size_t w = 0; w < walk.row_words; w++)
    counts->levels[w] = low_ones(rows->count - w * WORD_BITS);
  for (size_t i = 0; i < space->layers.count; i++) {
    const tuple_layer *each = walk.layer = &space->layers.items[i];
    memcpy(counts->pool, each->literals, each->words * sizeof *counts->pool);
    descend(&walk, 0, layer_key(counts, each), counts->levels, each->words * WORD_BITS);
  }
}

void cover_counts_load(cover_counts *counts, const rowset *rows) {
  cover_counts_visit(counts, rows, NULL, NULL);
}
