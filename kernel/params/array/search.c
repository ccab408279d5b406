/* Drop the row that is needed least; then, until nothing is missing, put a missing tuple into the
   row where it does the most good, as in Lin et al.'s TCA. At each step a missing tuple gains
   weight, which drives the search out of local optima. */
#include "kernel/params/array/search.h"

#include <string.h>

enum {
  NO_ROW = -1,
  LEAST_LOCK = 2,       /* steps for which a changed cell stays as it is */
  LOCK_SPREAD = 3,      /* of a random number that is added to those */
  MOST_MENDS = 8,       /* rows to try in earnest for one tuple */
  MOST_STEPS = 1000000, /* before the weights start anew, which keeps their sums small */
  TIE_BREAKS = 256      /* scores are scaled by this, and get a random part below it */
};

cm_status search_open(arena *arena, const space *space, size_t capacity, rng random,
                      search *opened) {
  *opened = (search){.random = random, .best = {.arena = arena, .width = space->columns}};
  TRY(board_open(arena, space, capacity, &opened->board));
  TRY(domains_open(arena, space, &opened->domains));
  TRY(mender_open(arena, space, &opened->mender));
  ALLOC(arena, opened->movable, words_for(capacity));
  ALLOC(arena, opened->near, words_for(capacity));
  ALLOC(arena, opened->locked_until, capacity * space->shown);
  ALLOC(arena, opened->scores, capacity);
  ALLOC(arena, opened->candidates, capacity);
  ALLOC(arena, opened->move, space->columns);
  return CM_OK;
}

cm_status search_adopt(search *state, const rowset *rows) {
  const space *space = state->board.space;
  if (rows != &state->best)
    TRY(rowset_assign(&state->best, rows->cells.items, rows->count));
  board_load(&state->board, rows);
  memset(state->movable, 0, state->board.row_words * sizeof *state->movable);
  for (size_t r = 0; r < rows->count; r++) {
    if (!space_row_is_frozen(space, r))
      bit_set(state->movable, r);
    for (size_t c = 0; c < space->shown; c++) {
      bool pinned = r < space->given.count && rowset_row(&space->given, r)[c] != NO_INDEX;
      state->locked_until[r * space->shown + c] = pinned ? UINT64_MAX : 0;
    }
  }
  state->adopted_at = state->step;
  return CM_OK;
}

static void drop_least_needed(search *state) {
  board *board = &state->board;
  const space *space = board->space;
  uint64_t least = UINT64_MAX;
  size_t chosen = 0, ties = 0;
  for (size_t r = space->given.count; r < board->count; r++) {
    uint64_t loss = 0;
    for (size_t c = 0; c < space->shown; c++)
      loss += board_losses(board, r)[c];
    ties = loss < least ? 0 : ties;
    if (loss <= least && !rng_below(&state->random, ++ties)) {
      least = loss;
      chosen = r;
    }
  }
  board_drop(board, chosen);
  bit_clear(state->movable, board->count);
  state->work += board->count * (space->columns / 2 + 4);
}

/* Sets `near` to the rows that lack at most `slack` of the tuple's literals; from 3 on, to all. */
static void find_near_rows(search *state, const literal *tuple, size_t size, size_t slack) {
  const board *board = &state->board;
  size_t words = words_for(board->count);
  for (size_t w = 0; w < words; w++) {
    uint64_t lack_one = 0, lack_two = 0, lack_three = 0;
    for (size_t i = 0; i < size; i++) {
      uint64_t lacking = ~board_holders(board, tuple[i])[w];
      lack_three |= lack_two & lacking;
      lack_two |= lack_one & lacking;
      lack_one |= lacking;
    }
    state->near[w] = state->movable[w] & ~(slack == 1 ? lack_two : slack == 2 ? lack_three : 0);
  }
  state->work += words * size;
}

/* Charges each near row for the cells that the tuple forces to change, and leaves out the rows in
   which one of those is locked after `now`. */
static void charge_losses(search *state, uint64_t now) {
  const board *board = &state->board;
  const space *space = board->space;
  const domains *forced = &state->domains;
  size_t words = words_for(board->count);
  for (size_t w = 0; w < words; w++)
    for (uint64_t left = state->near[w]; left; left &= left - 1)
      state->scores[w * WORD_BITS + lowest_one(left)] = 0;
  for (size_t i = forced->root.decided; i < forced->now.decided; i++) {
    size_t column = space->column_of.items[forced->decided[i]];
    if (column >= space->shown)
      continue;
    const uint64_t *holders = board_holders(board, forced->decided[i]);
    for (size_t w = 0; w < words; w++)
      for (uint64_t left = state->near[w] & ~holders[w]; left; left &= left - 1) {
        size_t row = w * WORD_BITS + lowest_one(left), at = row * space->shown + column;
        state->scores[row] -= board->losses[at];
        state->near[w] &= ~(state->locked_until[at] > now ? left & -left : 0);
        state->work += 3;
      }
    state->work += 5 + 3 * words;
  }
}

/* Credits each near row with the missing tuples that the forced cells would complete in it. */
static void credit_gains(search *state) {
  const board *board = &state->board;
  const backlog *book = &board->backlog;
  const domains *forced = &state->domains;
  const uint32_t *column_of = board->space->column_of.items;
  size_t words = words_for(board->count);
  for (size_t place = 0; place < book->missing.count; place++) {
    const literal *tuple = backlog_tuple(book, place);
    const uint64_t *needed[MOST_STRENGTH];
    size_t size = book->missing.items[place].size, count = 0;
    bool possible = true;
    for (size_t i = 0; i < size; i++) {
      possible &= bit_get(forced->possible, tuple[i]);
      needed[count] = board_holders(board, tuple[i]);
      count += forced->sole[column_of[tuple[i]]] != tuple[i];
    }
    if (!possible || count == size)
      continue;
    for (size_t w = 0; w < words; w++) {
      uint64_t rows = state->near[w];
      for (size_t i = 0; i < count; i++)
        rows &= needed[i][w];
      for (; rows; rows &= rows - 1)
        state->scores[w * WORD_BITS + lowest_one(rows)] += book->missing.items[place].weight;
    }
    state->work += 12 + 3 * words;
  }
  state->work += book->missing.count * (1 + book->stride);
}

static size_t list_candidates(search *state) {
  size_t count = 0;
  for (size_t w = 0; w < words_for(state->board.count); w++)
    for (uint64_t left = state->near[w]; left; left &= left - 1) {
      uint32_t row = (uint32_t)(w * WORD_BITS + lowest_one(left));
      int64_t score = state->scores[row] * TIE_BREAKS + rng_below(&state->random, TIE_BREAKS);
      state->candidates[count++] = (candidate){score, row};
    }
  state->work += 4 * count;
  return count;
}

static candidate take_top(search *state, size_t *count) {
  size_t top = 0;
  for (size_t i = 1; i < *count; i++)
    top = state->candidates[i].score > state->candidates[top].score ? i : top;
  candidate taken = state->candidates[top];
  state->candidates[top] = state->candidates[--*count];
  state->work += *count;
  return taken;
}

/* Lowers the score by the cells that mending has changed unforced. False if one is locked. */
static bool charge_mending(const search *state, uint64_t now, candidate *tried) {
  const space *space = state->board.space;
  for (size_t i = 0; i < state->mender.count; i++) {
    size_t column = space->column_of.items[state->mender.changes[i].to];
    if (column >= space->shown || state->domains.sole[column] != NO_INDEX)
      continue;
    if (state->locked_until[tried->row * space->shown + column] > now)
      return false;
    tried->score -= (int64_t)board_losses(&state->board, tried->row)[column] * TIE_BREAKS;
  }
  return true;
}

/* Sets `move` to the best one among the near rows, and returns its row. */
static ptrdiff_t choose_move(search *state, uint64_t now, const literal *donor) {
  charge_losses(state, now);
  credit_gains(state);
  size_t count = list_candidates(state);
  ptrdiff_t row = NO_ROW;
  int64_t best = INT64_MIN;
  for (size_t tries = 0; count && tries < MOST_MENDS; tries++) {
    candidate tried = take_top(state, &count);
    if (tried.score <= best)
      break;
    patient own = board_patient(&state->board, tried.row);
    own.donor = donor;
    if (!mend(&state->mender, &state->domains, state->domains.root, &own, &state->random))
      continue;
    mend_undo(&state->mender, &own);
    if (!charge_mending(state, now, &tried) || tried.score <= best)
      continue;
    best = tried.score;
    row = tried.row;
    state->move_size = state->mender.count;
    memcpy(state->move, state->mender.changes, state->move_size * sizeof *state->move);
  }
  return row;
}

/* A row of the last complete suite that holds the tuple. */
static const literal *find_donor(search *state, const literal *tuple, size_t size) {
  const uint32_t *column_of = state->board.space->column_of.items;
  for (size_t r = state->best.count; r--; state->work += 2) {
    const literal *cells = rowset_row(&state->best, r);
    size_t held = 0;
    while (held < size && cells[column_of[tuple[held]]] == tuple[held])
      held++;
    if (held == size)
      return cells;
  }
  return NULL;
}

/* Tries the rows that are one cell short, then all; last it ignores the locks, but not the pins. */
static ptrdiff_t find_move(search *state, const literal *tuple, size_t size) {
  ptrdiff_t row = NO_ROW;
  for (size_t slack = 1; row == NO_ROW && slack <= MIN(size, 3); slack++) {
    find_near_rows(state, tuple, size, slack);
    row = choose_move(state, state->step, NULL);
  }
  if (row != NO_ROW)
    return row;
  find_near_rows(state, tuple, size, size);
  return choose_move(state, UINT64_MAX - 1, find_donor(state, tuple, size));
}

static void take_step(search *state) {
  board *board = &state->board;
  const space *space = board->space;
  backlog *book = &board->backlog;
  size_t place = rng_below(&state->random, book->missing.count);
  const literal *tuple = backlog_tuple(book, place);
  for (size_t i = 0; i < book->missing.items[place].size; i++)
    domains_assume(&state->domains, tuple[i]);
  ptrdiff_t row = find_move(state, tuple, book->missing.items[place].size);
  domains_undo(&state->domains, state->domains.root);
  state->step++;
  state->work += 60;
  if (row != NO_ROW) {
    board_change(board, (size_t)row, state->move, state->move_size);
    uint64_t until = state->step + LEAST_LOCK + rng_below(&state->random, LOCK_SPREAD);
    for (size_t i = 0; i < state->move_size; i++) {
      size_t column = space->column_of.items[state->move[i].to];
      if (column < space->shown)
        state->locked_until[(size_t)row * space->shown + column] = until;
    }
  }
  if (book->missing.count)
    book->missing.items[rng_below(&state->random, book->missing.count)].weight++;
}

cm_status search_run(search *state, uint64_t until, size_t enough) {
  board *board = &state->board;
  while (state->best.count > enough && search_work(state) < until) {
    if (state->step - state->adopted_at > MOST_STEPS)
      TRY(search_adopt(state, &state->best));
    if (board->backlog.missing.count)
      take_step(state);
    else
      drop_least_needed(state);
    TRY(board->status);
    if (!board->backlog.missing.count)
      TRY(rowset_assign(&state->best, board->cells, board->count));
  }
  return CM_OK;
}
