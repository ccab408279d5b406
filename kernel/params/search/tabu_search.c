/* Drop the row that is needed least; then, until nothing is missing, put a missing tuple into the
   row where it does the most good, as in TCA (Lin et al., ASE 2015). A move is made only if it
   gains weight. Otherwise the tuple gets heavier, as in Morris's breakout method (1993), which
   costs far less than a move does.

   The moves of a round are all scored against the rows as they were before it. They are then joined
   in order: a row takes one at most, and a missing tuple counts for the first that completes it. */
#include "kernel/params/search/tabu_search.h"

#include <string.h>

#include "base/sort.h"
#include "partition/shard.h"

struct move_proposer {
  arena *arena;
  move_chooser chooser;
  LIST(cell_change) changes;
  index_list places;
};

static cm_status open_proposer(tabu_search *state, size_t capacity, move_proposer **opened) {
  arena *own = arena_child(state->arena);
  NEED(own);
  ALLOC(own, *opened, 1);
  (*opened)->arena = own;
  TRY(move_chooser_open(own, &state->counts, capacity, &(*opened)->chooser));
  (*opened)->chooser.tabu = &state->tabu;
  (*opened)->chooser.donors = &state->best;
  return CM_OK;
}

cm_status tabu_search_open(arena *arena, const space *space, size_t capacity, size_t workers,
                           rng random, tabu_search *opened) {
  *opened = (tabu_search){arena, .random = random, .batch = 1, .stride = 1,
                          .best = {arena, .width = space->columns}};
  TRY(cover_counts_open(arena, space, capacity, workers, &opened->counts));
  ALLOC(arena, opened->tabu.movable, words_for(capacity));
  ALLOC(arena, opened->tabu.until, capacity * space->shown);
  ALLOC(arena, opened->moved, words_for(capacity));
  ALLOC(arena, opened->proposals, LARGEST_BATCH);
  ALLOC(arena, opened->proposers, workers);
  for (size_t i = 0; i < workers; i++)
    TRY(open_proposer(opened, capacity, &opened->proposers[i]));
  for (size_t r = 0; r < capacity; r++)
    if (!space_row_is_frozen(space, r))
      bit_set(opened->tabu.movable, r);
  for (size_t r = 0; r < space->given.count; r++)
    for (size_t c = 0; c < space->shown; c++)
      if (rowset_row(&space->given, r)[c] != NO_INDEX)
        opened->tabu.until[r * space->shown + c] = UINT64_MAX;
  return CM_OK;
}

cm_status tabu_search_adopt(tabu_search *state, const rowset *rows) {
  if (rows != &state->best)
    TRY(rowset_assign(&state->best, rows->cells.items, rows->count));
  state->steps = 0;
  state->stride = 1;
  state->tabu.round += LEAST_TENURE + TENURE_SPREAD;
  return cover_counts_load(&state->counts, rows);
}

static cm_status drop_least_needed(tabu_search *state, size_t count) {
  cover_counts *counts = &state->counts;
  const space *space = counts->space;
  size_t spare = counts->count - space->given.count, turn = rng_below(&state->random, spare);
  assert(count && count <= spare);
  /* The heap has the heaviest on top, and a random turn of the rows breaks the ties. */
  for (size_t i = 0; i < spare; i++) {
    const uint32_t *losses = cell_losses(counts, space->given.count + (i + turn) % spare);
    uint64_t loss = 0;
    for (size_t c = 0; c < space->shown; c++)
      loss += losses[c];
    uint64_t entry = ~(MIN(loss, UINT32_MAX) << 32 | i);
    if (state->lightest.count == count && entry > state->lightest.items[0])
      heap_pop(&state->lightest);
    if (state->lightest.count < count)
      TRY(heap_push(state->arena, &state->lightest, entry));
  }
  for (state->dropped.count = 0; state->lightest.count;) {
    size_t i = (uint32_t)~heap_pop(&state->lightest);
    PUSH(state->arena, state->dropped, (uint32_t)(space->given.count + (i + turn) % spare));
  }
  sort_indexes(state->dropped.items, count, NULL, NULL);
  state->work += counts->count * (space->columns / 4 + 4);
  return cover_counts_drop(counts, state->dropped.items, count);
}

static size_t place_of_proposal(const tabu_search *state, size_t index) {
  size_t place = state->first_place + index, count = state->counts.weights.missing.count;
  return place < count ? place : place - count;
}

static cm_status propose_move(tabu_search *state, size_t index, size_t worker) {
  move_proposer *own = state->proposers[worker];
  move_chooser *chooser = &own->chooser;
  scored_row found = choose_row_move(chooser, place_of_proposal(state, index),
                                     (rng){scramble(state->round_seed + index)});
  proposed_move *made = &state->proposals[index];
  *made = (proposed_move){found.score, found.row, (uint32_t)worker,
                          .first_change = (uint32_t)own->changes.count,
                          .first_place = (uint32_t)own->places.count};
  if (found.score <= 0)
    return CM_OK;
  for (; made->changes < chooser->move_size; made->changes++)
    PUSH(own->arena, own->changes, chooser->move[made->changes]);
  if (state->proposal_count > 1)
    TRY(list_completed(chooser, found.row, own->arena, &own->places));
  made->places = (uint32_t)own->places.count - made->first_place;
  return CM_OK;
}

static cm_status propose_moves(void *context, size_t item, size_t worker) {
  tabu_search *state = context;
  range own = shard_range((shard){item, state->items}, state->proposal_count);
  state->proposers[worker]->chooser.rows = cover_counts_rows(&state->counts, worker);
  for (size_t i = 0; i < own.count; i++)
    TRY(propose_move(state, own.first + i, worker));
  return CM_OK;
}

static cm_status join_move(tabu_search *state, const proposed_move *move) {
  const space *space = state->counts.space;
  const move_proposer *owner = state->proposers[move->worker];
  missing_tuple *missing = state->counts.weights.missing.items;
  int64_t gain = move->gain;
  for (size_t i = 0; i < move->places; i++) {
    const missing_tuple *each = &missing[owner->places.items[move->first_place + i]];
    gain -= each->completed_in == state->tabu.round ? each->weight : 0;
  }
  if (gain <= 0)
    return CM_OK;
  for (size_t i = 0; i < move->places; i++)
    missing[owner->places.items[move->first_place + i]].completed_in = state->tabu.round;
  bit_set(state->moved, move->row);
  const cell_change *changes = owner->changes.items + move->first_change;
  /* The tenure is in steps, of which a round has many. */
  size_t tenure =
      LEAST_TENURE + rng_below(&state->random, TENURE_SPREAD + state->proposal_count - 1);
  uint64_t until = state->tabu.round + 1 + tenure / state->proposal_count;
  for (size_t i = 0; i < move->changes; i++) {
    size_t column = space->column_of.items[changes[i].to];
    if (column < space->shown)
      state->tabu.until[move->row * space->shown + column] = until;
  }
  return cover_counts_change(&state->counts, move->row, changes, move->changes);
}

/* Moves that get in each other's way were sought in vain. */
static void adapt_batch(tabu_search *state, size_t offered, size_t made) {
  size_t last = state->proposal_count;
  if (100 * made < LEAST_PERCENT_MADE * offered)
    state->batch = MAX(last - last / 8 - 1, 1);
  else if (last == state->batch)
    state->batch = MIN(last + last / 8 + 1, LARGEST_BATCH);
}

static cm_status join_moves(tabu_search *state) {
  missing_tuple *missing = state->counts.weights.missing.items;
  size_t offered = 0, made = 0;
  memset(state->moved, 0, words_for(state->counts.count) * sizeof *state->moved);
  for (size_t i = 0; i < state->proposal_count; i++) {
    const proposed_move *move = &state->proposals[i];
    missing_tuple *wanted = &missing[place_of_proposal(state, i)];
    offered += move->gain > 0;
    if (move->row == NO_INDEX || wanted->completed_in == state->tabu.round)
      continue;
    if (move->gain <= 0)
      wanted->weight += 1 + (uint32_t)MIN(-move->gain / DEFICIT_SHARE, MOST_RAISE);
    else if (!bit_get(state->moved, move->row)) {
      TRY(join_move(state, move));
      made += bit_get(state->moved, move->row);
    }
  }
  adapt_batch(state, offered, made);
  uint64_t before = state->work;
  for (size_t i = 0; i < state->counts.worker_count; i++) {
    move_proposer *each = state->proposers[i];
    state->work += each->chooser.work;
    each->chooser.work = each->changes.count = each->places.count = 0;
  }
  state->step_work = (state->work - before) / MAX(state->proposal_count, 1);
  return CM_OK;
}

static cm_status take_round(tabu_search *state) {
  size_t missing = state->counts.weights.missing.count;
  state->tabu.round++;
  state->proposal_count = MIN(state->batch, missing);
  state->steps += state->proposal_count;
  state->first_place = rng_below(&state->random, missing);
  state->round_seed = rng_next(&state->random);
  state->items = MIN(
      MIN(state->proposal_count, 1 + state->proposal_count * state->step_work / LEAST_ITEM_WORK),
      MOST_ITEMS);
  TRY(cover_counts_run(&state->counts, state->items, propose_moves, state));
  TRY(join_moves(state));
  return cover_counts_update(&state->counts);
}

/* While rows go easily, more are dropped at once, which gives the rounds more to do. */
static cm_status record_suite(tabu_search *state) {
  const cover_counts *counts = &state->counts;
  uint64_t taken = search_work(state) - state->dropped_at;
  if (taken < state->easy_work)
    state->stride += 1 + state->stride / 2;
  else if (taken > 2 * state->easy_work)
    state->stride = 1 + state->stride / 3;
  state->stride = MIN(state->stride, 1 + counts->count / STRIDE_SHARE);
  state->work += counts->count * state->best.width / 4;
  return rowset_assign(&state->best, cover_counts_rows(counts, 0)->cells, counts->count);
}

static bool has_overreached(const tabu_search *state) {
  return state->counts.count + 1 < state->best.count &&
         search_work(state) - state->dropped_at > OVERREACH * state->easy_work;
}

cm_status tabu_search_run(tabu_search *state, uint64_t until, size_t enough) {
  const tuple_weights *weights = &state->counts.weights;
  while (state->best.count > enough && search_work(state) < until) {
    bool gives_up = has_overreached(state);
    state->easy_work = gives_up ? 0 : state->easy_work;
    if (gives_up || state->steps > MOST_STEPS)
      TRY(tabu_search_adopt(state, &state->best));
    if (weights->missing.count) {
      TRY(take_round(state));
    } else {
      state->dropped_at = search_work(state);
      TRY(drop_least_needed(state, MIN(state->stride, state->best.count - enough)));
    }
    if (!weights->missing.count)
      TRY(record_suite(state));
  }
  return CM_OK;
}
