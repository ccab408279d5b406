#include "kernel/params/array/board.h"

#include <string.h>

/* Words that are tallied together. Two vectors of two words fit every instruction set. */
enum { BLOCK_WORDS = 4 };
typedef uint64_t word_pair __attribute__((vector_size(16), aligned(8), may_alias));

typedef enum passage {
  LEAVING,  /* the row gives up the tuples */
  ENTERING, /* the row takes them on */
  LOADING   /* all tuples are looked at, and no row is singled out */
} passage;

/* A walk over tuples of one layer that come from the board's pool. */
typedef struct sweep {
  board *board;
  const layer *layer;
  passage passage;
  size_t row;
  size_t row_words; /* in use */
  literal tuple[MOST_STRENGTH];
} sweep;

cm_status board_open(arena *arena, const space *space, size_t capacity, board *opened) {
  size_t literals = space->first.items[space->shown], strength = space->layers.items[0].strength;
  *opened = (board){.space = space,
                    .stride = divide_up(space->words, BLOCK_WORDS) * BLOCK_WORDS,
                    .row_words = words_for(capacity)};
  ALLOC(arena, opened->cells, capacity * space->columns);
  ALLOC(arena, opened->bits, capacity * opened->stride);
  ALLOC(arena, opened->holders, literals * opened->row_words);
  ALLOC(arena, opened->losses, capacity * space->shown);
  ALLOC(arena, opened->keys, literals);
  ALLOC(arena, opened->pool, opened->stride);
  ALLOC(arena, opened->levels, (strength + 1) * opened->row_words);
  for (size_t l = 0; l < literals; l++)
    opened->keys[l] = scramble(l + 1);
  return backlog_open(arena, strength, &opened->backlog);
}

static void add_loss(const sweep *walk, size_t row, uint32_t weight) {
  uint32_t *losses = board_losses(walk->board, row);
  const uint32_t *column_of = walk->board->space->column_of.items;
  for (size_t i = 0; i < walk->layer->strength; i++)
    losses[column_of[walk->tuple[i]]] += weight;
}

/* No other row holds the tuple. */
static void pass_unshared(const sweep *walk, uint64_t key) {
  board *board = walk->board;
  if (board->status != CM_OK)
    return;
  if (walk->passage == ENTERING) {
    add_loss(walk, walk->row, backlog_regain(&board->backlog, key));
    return;
  }
  add_loss(walk, walk->row, -backlog_weight(&board->backlog, key));
  board->status = backlog_lose(&board->backlog, key, walk->tuple, walk->layer->strength);
}

/* One other row holds it: the one of `rows` that has its last literal. */
static void pass_shared(const sweep *walk, uint64_t key, const uint64_t *rows) {
  const uint64_t *holders = board_holders(walk->board, walk->tuple[walk->layer->strength - 1]);
  size_t w = 0;
  while (!(rows[w] & holders[w]))
    w++;
  uint32_t weight = backlog_weight(&walk->board->backlog, key);
  add_loss(walk, w * WORD_BITS + lowest_one(rows[w] & holders[w]),
           walk->passage == ENTERING ? -weight : weight);
}

/* The tuples that end in `rare`, literals of one word of which `rows` hold those in `once`. */
static void pass_tuples(sweep *walk, uint64_t key, const uint64_t *rows, size_t word, uint64_t rare,
                        uint64_t once) {
  board *board = walk->board;
  for (rare &= walk->passage == LOADING ? once : UINT64_MAX; rare; rare &= rare - 1) {
    literal last = walk->tuple[walk->layer->strength - 1] = literal_at(word, rare);
    board->work += 16 + walk->row_words / 2;
    if (walk->layer->capped && !space_wants(board->space, walk->layer, walk->tuple))
      continue;
    if (once & rare & -rare)
      pass_shared(walk, key + board->keys[last], rows);
    else
      pass_unshared(walk, key + board->keys[last]);
  }
}

/* Finds the literals below `end` that fewer than two of the stem's `rows` have. */
static void tally(sweep *walk, uint64_t key, const uint64_t *rows, size_t end) {
  board *board = walk->board;
  size_t stride = board->stride, seen = 0;
  for (size_t block = 0; block * WORD_BITS < end; block += BLOCK_WORDS) {
    word_pair once[2] = {{0}}, twice[2] = {{0}};
    for (size_t w = 0; w < walk->row_words; w++) {
      const uint64_t *base = board->bits + w * WORD_BITS * stride + block;
      for (uint64_t left = rows[w]; left; left &= left - 1, seen++) {
        const word_pair *bits = (const word_pair *)(base + lowest_one(left) * stride);
        twice[0] |= once[0] & bits[0];
        twice[1] |= once[1] & bits[1];
        once[0] |= bits[0];
        once[1] |= bits[1];
      }
    }
    const uint64_t several[] = {twice[0][0], twice[0][1], twice[1][0], twice[1][1]};
    const uint64_t some[] = {once[0][0], once[0][1], once[1][0], once[1][1]};
    for (size_t i = 0; i < BLOCK_WORDS && (block + i) * WORD_BITS < end; i++) {
      uint64_t rare =
          board->pool[block + i] & ~several[i] & low_ones(end - (block + i) * WORD_BITS);
      if (rare)
        pass_tuples(walk, key, rows, block + i, rare, some[i]);
    }
    board->work += 8 + 3 * walk->row_words;
  }
  board->work += seen;
}

/* `rows` hold the tuple's first `place` literals. The others come from below `end`, falling. */
static void descend(sweep *walk, size_t place, uint64_t key, const uint64_t *rows, size_t end) {
  board *board = walk->board;
  const space *space = board->space;
  if (place + 1 == walk->layer->strength) {
    tally(walk, key, rows, end);
    return;
  }
  uint64_t *narrowed = board->levels + (place + 1) * board->row_words;
  size_t to_skip = walk->passage == LOADING ? 0 : walk->layer->strength - place - 1;
  for (size_t word = 0; word * WORD_BITS < end; word++) {
    uint64_t left = board->pool[word] & low_ones(end - word * WORD_BITS);
    for (; left && to_skip; to_skip--)
      left &= left - 1;
    for (; left; left &= left - 1) {
      literal next = walk->tuple[place] = literal_at(word, left);
      const uint64_t *holders = board_holders(board, next);
      uint64_t any = 0;
      for (size_t w = 0; w < walk->row_words; w++)
        any |= narrowed[w] = rows[w] & holders[w];
      board->work += 4 + walk->row_words / 2;
      if (any || walk->passage != LOADING)
        descend(walk, place + 1, key + board->keys[next], narrowed,
                space->first.items[space->column_of.items[next]]);
    }
  }
}

static uint64_t layer_key(const board *board, const layer *each) {
  return scramble(~(uint64_t)(each - board->space->layers.items));
}

static void pass_single(sweep *walk, uint64_t key, literal own) {
  const uint64_t *rows = board_holders(walk->board, own);
  size_t count = 0;
  for (size_t w = 0; w < walk->row_words && count < 2; w++)
    count += (rows[w] != 0) + ((rows[w] & (rows[w] - 1)) != 0);
  uint64_t bit = UINT64_C(1) << (own % WORD_BITS);
  if (count < 2)
    pass_tuples(walk, key, rows, own / WORD_BITS, bit, count ? bit : 0);
}

/* Accounts for the tuples of `own` and the row's literals. The row must not have `own`. */
static void pass_literal(board *board, size_t row, literal own, passage passage) {
  const uint64_t *bits = board->bits + row * board->stride;
  sweep walk;
  walk.board = board;
  walk.passage = passage;
  walk.row = row;
  walk.row_words = words_for(board->count);
  for (size_t i = 0; i < board->space->layers.count; i++) {
    const layer *each = walk.layer = &board->space->layers.items[i];
    if (!bit_get(each->literals, own))
      continue;
    if (each->strength == 1) {
      pass_single(&walk, layer_key(board, each), own);
      continue;
    }
    for (size_t w = 0; w < each->words; w++)
      board->pool[w] = bits[w] & each->literals[w];
    walk.tuple[0] = own;
    descend(&walk, 1, layer_key(board, each) + board->keys[own], board_holders(board, own),
            each->words * WORD_BITS);
  }
}

static bool is_shown(const board *board, literal each) {
  return each < board->space->first.items[board->space->shown];
}

static void put_literal(board *board, size_t row, literal added) {
  board_cells(board, row)[board->space->column_of.items[added]] = added;
  bit_set(board->bits + row * board->stride, added);
  if (is_shown(board, added))
    bit_set(board_holders(board, added), row);
}

static void take_literal(board *board, size_t row, literal taken) {
  bit_clear(board->bits + row * board->stride, taken);
  if (is_shown(board, taken))
    bit_clear(board_holders(board, taken), row);
}

/* All old cells leave before a new one enters, so no tuple in between is an impossible one. */
void board_change(board *board, size_t row, const change *changes, size_t count) {
  for (size_t i = 0; i < count; i++) {
    take_literal(board, row, changes[i].from);
    pass_literal(board, row, changes[i].from, LEAVING);
  }
  for (size_t i = 0; i < count; i++) {
    pass_literal(board, row, changes[i].to, ENTERING);
    put_literal(board, row, changes[i].to);
  }
}

void board_lift(board *board, size_t row) {
  for (size_t c = board->space->columns; c--;) {
    take_literal(board, row, board_cells(board, row)[c]);
    pass_literal(board, row, board_cells(board, row)[c], LEAVING);
  }
}

void board_put_back(board *board, size_t row) {
  for (size_t c = 0; c < board->space->columns; c++) {
    pass_literal(board, row, board_cells(board, row)[c], ENTERING);
    put_literal(board, row, board_cells(board, row)[c]);
  }
}

void board_drop(board *board, size_t row) {
  const space *space = board->space;
  board_lift(board, row);
  size_t last = --board->count;
  for (size_t c = 0; c < space->columns && row != last; c++) {
    take_literal(board, last, board_cells(board, last)[c]);
    put_literal(board, row, board_cells(board, last)[c]);
  }
  memmove(board_losses(board, row), board_losses(board, last), space->shown * sizeof(uint32_t));
}

void board_load(board *board, const rowset *rows) {
  const space *space = board->space;
  board->count = rows->count;
  memset(board->bits, 0, rows->count * board->stride * sizeof *board->bits);
  memset(board->holders, 0, space->first.items[space->shown] * board->row_words * sizeof(uint64_t));
  memset(board->losses, 0, rows->count * space->shown * sizeof *board->losses);
  backlog_clear(&board->backlog);
  for (size_t r = 0; r < rows->count; r++)
    for (size_t c = 0; c < space->columns; c++)
      put_literal(board, r, rowset_row(rows, r)[c]);
  board->work += 3 * rows->count * space->columns + board->backlog.capacity / 2;

  sweep walk = {.board = board, .passage = LOADING, .row_words = words_for(rows->count)};
  for (size_t w = 0; w < walk.row_words; w++)
    board->levels[w] = low_ones(rows->count - w * WORD_BITS);
  for (size_t i = 0; i < space->layers.count; i++) {
    const layer *each = walk.layer = &space->layers.items[i];
    memcpy(board->pool, each->literals, each->words * sizeof *board->pool);
    descend(&walk, 0, layer_key(board, each), board->levels, each->words * WORD_BITS);
  }
}
