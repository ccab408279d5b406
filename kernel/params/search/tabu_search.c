/* Drop the row that is needed least; then, until nothing is missing, put a missing tuple into the
   row where it does the most good, as in TCA (Lin et al., ASE 2015). A move is made only if it
   gains weight. Otherwise the tuple gets heavier, as in Morris's breakout method (1993), which
   costs far less than a move does. */
#include "kernel/params/search/tabu_search.h"

#include <string.h>

#include "kernel/params/search/knobs.h"

cm_status tabu_search_open(arena *arena, const space *space, size_t capacity, rng random,
                           tabu_search *opened) {
  *opened = (tabu_search){.random = random, .best = {.arena = arena, .width = space->columns}};
  TRY(cover_counts_open(arena, space, capacity, &opened->counts));
  TRY(domains_open(arena, space, &opened->domains));
  TRY(repairer_open(arena, space, &opened->repairer));
  ALLOC(arena, opened->movable, words_for(capacity));
  ALLOC(arena, opened->near, words_for(capacity));
  ALLOC(arena, opened->tabu_until, capacity * space->shown);
  ALLOC(arena, opened->scores, capacity);
  ALLOC(arena, opened->candidates, capacity);
  ALLOC(arena, opened->move, space->columns);
  return CM_OK;
}

cm_status tabu_search_adopt(tabu_search *state, const rowset *rows) {
  const space *space = state->counts.space;
  if (rows != &state->best)
    TRY(rowset_assign(&state->best, rows->cells.items, rows->count));
  cover_counts_load(&state->counts, rows);
  memset(state->movable, 0, state->counts.row_words * sizeof *state->movable);
  for (size_t r = 0; r < rows->count; r++) {
    if (!space_row_is_frozen(space, r))
      bit_set(state->movable, r);
    for (size_t c = 0; c < space->shown; c++) {
      bool pinned = r < space->given.count && rowset_row(&space->given, r)[c] != NO_INDEX;
      state->tabu_until[r * space->shown + c] = pinned ? UINT64_MAX : 0;
    }
  }
  state->adopted_at = state->step;
  return CM_OK;
}

static void drop_least_needed(tabu_search *state) {
  cover_counts *counts = &state->counts;
  const space *space = counts->space;
  uint64_t least = UINT64_MAX;
  size_t chosen = 0, ties = 0;
  assert(counts->count > space->given.count);
  for (size_t r = space->given.count; r < counts->count; r++) {
    uint64_t loss = 0;
    for (size_t c = 0; c < space->shown; c++)
      loss += cell_losses(counts, r)[c];
    ties = loss < least ? 0 : ties;
    if (loss <= least && !rng_below(&state->random, ++ties)) {
      least = loss;
      chosen = r;
    }
  }
  cover_counts_drop(counts, chosen);
  bit_clear(state->movable, counts->count);
  state->work += counts->count * (space->columns / 2 + 4);
}

/* Sets `near` to the rows that lack at most `slack` of the tuple's literals; from 3 on, to all. */
static void find_near_rows(tabu_search *state, const literal *tuple, size_t size, size_t slack) {
  const cover_counts *counts = &state->counts;
  size_t words = words_for(counts->count);
  for (size_t w = 0; w < words; w++) {
    uint64_t lack_one = 0, lack_two = 0, lack_three = 0;
    for (size_t i = 0; i < size; i++) {
      uint64_t lacking = ~rows_holding(counts, tuple[i])[w];
      lack_three |= lack_two & lacking;
      lack_two |= lack_one & lacking;
      lack_one |= lacking;
    }
    state->near[w] = state->movable[w] & ~(slack == 1 ? lack_two : slack == 2 ? lack_three : 0);
  }
  state->work += words * size;
}

/* Charges each near row for the cells that the tuple forces to change, and leaves out the rows in
   which one of those is tabu after `now`. */
static void charge_losses(tabu_search *state, uint64_t now) {
  const cover_counts *counts = &state->counts;
  const space *space = counts->space;
  const domains *forced = &state->domains;
  size_t words = words_for(counts->count);
  for (size_t w = 0; w < words; w++)
    for (uint64_t left = state->near[w]; left; left &= left - 1)
      state->scores[w * WORD_BITS + lowest_one(left)] = 0;
  for (size_t i = forced->root.decided; i < forced->now.decided; i++) {
    size_t column = space->column_of.items[forced->decided[i]];
    if (column >= space->shown)
      continue;
    const uint64_t *holders = rows_holding(counts, forced->decided[i]);
    for (size_t w = 0; w < words; w++)
      for (uint64_t left = state->near[w] & ~holders[w]; left; left &= left - 1) {
        size_t row = w * WORD_BITS + lowest_one(left), at = row * space->shown + column;
        state->scores[row] -= counts->losses[at];
        state->near[w] &= ~(state->tabu_until[at] > now ? left & -left : 0);
        state->work += 5;
      }
    state->work += 5 + 3 * words;
  }
}

/* Credits each near row with the missing tuples that the forced cells would complete in it. */
static void credit_gains(tabu_search *state) {
  const cover_counts *counts = &state->counts;
  const tuple_weights *weights = &counts->weights;
  const domains *forced = &state->domains;
  const uint32_t *column_of = counts->space->column_of.items;
  size_t words = words_for(counts->count);
  for (size_t place = 0; place < weights->missing.count; place++) {
    const literal *tuple = missing_literals(weights, place);
    const uint64_t *needed[MOST_STRENGTH];
    size_t size = weights->missing.items[place].size, count = 0;
    bool possible = true;
    for (size_t i = 0; i < size; i++) {
      possible &= bit_get(forced->possible, tuple[i]);
      needed[count] = rows_holding(counts, tuple[i]);
      count += forced->sole[column_of[tuple[i]]] != tuple[i];
    }
    if (!possible || count == size)
      continue;
    for (size_t w = 0; w < words; w++) {
      uint64_t rows = state->near[w];
      for (size_t i = 0; i < count; i++)
        rows &= needed[i][w];
      for (; rows; rows &= rows - 1)
        state->scores[w * WORD_BITS + lowest_one(rows)] += weights->missing.items[place].weight;
    }
    state->work += 12 + 3 * words;
  }
  state->work += weights->missing.count * (1 + weights->stride);
}

static size_t list_candidates(tabu_search *state) {
  size_t count = 0;
  for (size_t w = 0; w < words_for(state->counts.count); w++)
    for (uint64_t left = state->near[w]; left; left &= left - 1) {
      uint32_t row = (uint32_t)(w * WORD_BITS + lowest_one(left));
      int64_t score = state->scores[row] * TIE_BREAKS + rng_below(&state->random, TIE_BREAKS);
      state->candidates[count++] = (scored_row){score, row};
    }
  state->work += 6 * count;
  return count;
}

static scored_row take_top(tabu_search *state, size_t *count) {
  size_t top = 0;
  for (size_t i = 1; i < *count; i++)
    top = state->candidates[i].score > state->candidates[top].score ? i : top;
  scored_row taken = state->candidates[top];
  state->candidates[top] = state->candidates[--*count];
  state->work += *count;
  return taken;
}

/* Lowers the score by the cells that repairing has changed unforced. False if one is tabu. */
static bool charge_repair(const tabu_search *state, uint64_t now, scored_row *tried) {
  const space *space = state->counts.space;
  for (size_t i = 0; i < state->repairer.count; i++) {
    size_t column = space->column_of.items[state->repairer.changes[i].to];
    if (column >= space->shown || state->domains.sole[column] != NO_INDEX)
      continue;
    if (state->tabu_until[tried->row * space->shown + column] > now)
      return false;
    tried->score -= (int64_t)cell_losses(&state->counts, tried->row)[column] * TIE_BREAKS;
  }
  return true;
}

/* Sets `move` to the best one among the near rows. A repair only lowers a row's score, so a row
   that cannot gain is not tried, and may be the choice without a move. */
static scored_row choose_move(tabu_search *state, uint64_t now, const literal *donor) {
  charge_losses(state, now);
  credit_gains(state);
  size_t count = list_candidates(state);
  scored_row best = {INT64_MIN, NO_INDEX};
  for (size_t tries = 0; count && tries < MOST_REPAIRS; tries++) {
    scored_row tried = take_top(state, &count);
    if (tried.score <= best.score)
      break;
    if (tried.score < TIE_BREAKS)
      return tried;
    row_under_repair own = row_to_repair(&state->counts, tried.row);
    own.donor = donor;
    if (!repair_row(&state->repairer, &state->domains, state->domains.root, &own, &state->random))
      continue;
    repair_undo(&state->repairer, &own);
    if (!charge_repair(state, now, &tried) || tried.score <= best.score)
      continue;
    best = tried;
    state->move_size = state->repairer.count;
    memcpy(state->move, state->repairer.changes, state->move_size * sizeof *state->move);
  }
  return best;
}

/* A row of the last complete suite that holds the tuple. */
static const literal *find_donor(tabu_search *state, const literal *tuple, size_t size) {
  const uint32_t *column_of = state->counts.space->column_of.items;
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

/* Tries the rows that are one cell short, then all; last it ignores the tabu, but not the pins. */
static scored_row find_move(tabu_search *state, const literal *tuple, size_t size) {
  for (size_t slack = 1; slack <= MIN(size, 3); slack++) {
    find_near_rows(state, tuple, size, slack);
    scored_row chosen = choose_move(state, state->step, NULL);
    if (chosen.row != NO_INDEX)
      return chosen;
  }
  find_near_rows(state, tuple, size, size);
  return choose_move(state, UINT64_MAX - 1, find_donor(state, tuple, size));
}

static void make_move(tabu_search *state, size_t row) {
  const space *space = state->counts.space;
  cover_counts_change(&state->counts, row, state->move, state->move_size);
  uint64_t until = state->step + LEAST_TENURE + rng_below(&state->random, TENURE_SPREAD);
  for (size_t i = 0; i < state->move_size; i++) {
    size_t column = space->column_of.items[state->move[i].to];
    if (column < space->shown)
      state->tabu_until[row * space->shown + column] = until;
  }
}

static void take_step(tabu_search *state) {
  tuple_weights *weights = &state->counts.weights;
  size_t place = rng_below(&state->random, weights->missing.count);
  missing_tuple *wanted = &weights->missing.items[place];
  const literal *tuple = missing_literals(weights, place);
  domains_assume_all(&state->domains, tuple, wanted->size);
  scored_row chosen = find_move(state, tuple, wanted->size);
  domains_undo(&state->domains, state->domains.root);
  state->step++;
  state->work += 60;
  if (chosen.score >= TIE_BREAKS)
    make_move(state, chosen.row);
  else if (chosen.row != NO_INDEX)
    wanted->weight += 1 + (uint32_t)MIN(-chosen.score / TIE_BREAKS / DEFICIT_SHARE, MOST_RAISE);
}

cm_status tabu_search_run(tabu_search *state, uint64_t until, size_t enough) {
  cover_counts *counts = &state->counts;
  while (state->best.count > enough && search_work(state) < until) {
    if (state->step - state->adopted_at > MOST_STEPS)
      TRY(tabu_search_adopt(state, &state->best));
    if (counts->weights.missing.count)
      take_step(state);
    else
      drop_least_needed(state);
    TRY(counts->status);
    if (!counts->weights.missing.count) {
      TRY(rowset_assign(&state->best, counts->cells, counts->count));
      state->work += counts->count * state->best.width / 4;
    }
  }
  return CM_OK;
}
