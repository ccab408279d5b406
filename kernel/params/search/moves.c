/* A row is scored by the cells that the tuple forces to change, which is quick. The rows are then
   repaired as far as the constraints need it, best first, while one can still win. */
#include "kernel/params/search/moves.h"

#include <string.h>

cm_status move_chooser_open(arena *arena, const cover_counts *counts, size_t capacity,
                            move_chooser *opened) {
  *opened = (move_chooser){.counts = counts};
  TRY(domains_open(arena, counts->space, &opened->domains));
  TRY(repairer_open(arena, counts->space, &opened->repairer));
  ALLOC(arena, opened->near, words_for(capacity));
  ALLOC(arena, opened->barred, words_for(capacity));
  ALLOC(arena, opened->scores, capacity);
  ALLOC(arena, opened->candidates, capacity);
  ALLOC(arena, opened->move, counts->space->columns);
  return CM_OK;
}

/* Sets `near` to the rows that lack at most `slack` of the tuple's literals; from 3 on, to all. */
static void find_near_rows(move_chooser *chooser, const literal *tuple, size_t size, size_t slack) {
  size_t words = words_for(chooser->counts->count);
  for (size_t w = 0; w < words; w++) {
    uint64_t lack_one = 0, lack_two = 0, lack_three = 0;
    for (size_t i = 0; i < size; i++) {
      uint64_t lacking = ~rows_holding(chooser->rows, tuple[i])[w];
      lack_three |= lack_two & lacking;
      lack_two |= lack_one & lacking;
      lack_one |= lacking;
    }
    uint64_t far = slack == 1 ? lack_two : slack == 2 ? lack_three : 0;
    chooser->near[w] =
        chooser->tabu->movable[w] & low_ones(chooser->counts->count - w * WORD_BITS) & ~far;
    chooser->barred[w] = 0;
    for (uint64_t left = chooser->near[w]; left; left &= left - 1)
      chooser->scores[w * WORD_BITS + lowest_one(left)] = 0;
  }
  chooser->work += words * size;
}

/* Charges each near row for the cells that the tuple forces to change, and leaves out the rows in
   which one of those is tabu after `now`. Returns the signature of the forced literals. */
static uint64_t charge_losses(move_chooser *chooser, uint64_t now) {
  const cover_counts *counts = chooser->counts;
  const space *space = counts->space;
  const domains *forced = &chooser->domains;
  size_t words = words_for(counts->count), cells = 0;
  uint64_t signature = 0;
  for (size_t i = forced->root.decided; i < forced->now.decided; i++) {
    size_t column = space->column_of.items[forced->decided[i]];
    if (column >= space->shown)
      continue;
    const uint64_t *holders = rows_holding(chooser->rows, forced->decided[i]);
    signature |= literal_signature(forced->decided[i]);
    for (size_t w = 0; w < words; w++)
      for (uint64_t left = chooser->near[w] & ~holders[w]; left; left &= left - 1, cells++) {
        size_t row = w * WORD_BITS + lowest_one(left), at = row * space->shown + column;
        chooser->scores[row] -= counts->losses[at];
        chooser->barred[w] |= chooser->tabu->until[at] > now ? left & -left : 0;
      }
  }
  for (size_t w = 0; w < words; w++)
    chooser->near[w] &= ~chooser->barred[w];
  chooser->work += 4 * cells + (forced->now.decided - forced->root.decided) * (25 + 3 * words);
  return signature;
}

/* Credits each near row with the missing tuples that the forced cells would complete in it. */
static void credit_gains(move_chooser *chooser, uint64_t signature) {
  const tuple_weights *weights = &chooser->counts->weights;
  const domains *forced = &chooser->domains;
  const uint32_t *column_of = chooser->counts->space->column_of.items;
  size_t words = words_for(chooser->counts->count), work = weights->missing.count / 2;
  for (size_t place = 0; place < weights->missing.count; place++) {
    if (!(weights->missing.items[place].signature & signature))
      continue;
    const literal *tuple = missing_literals(weights, place);
    const uint64_t *needed[MOST_STRENGTH];
    size_t size = weights->missing.items[place].size, count = 0;
    bool possible = true;
    for (size_t i = 0; i < size; i++) {
      possible &= bit_get(forced->possible, tuple[i]);
      needed[count] = rows_holding(chooser->rows, tuple[i]);
      count += forced->sole[column_of[tuple[i]]] != tuple[i];
    }
    work += 1 + size;
    if (!possible || count == size)
      continue;
    for (size_t w = 0; w < words; w++) {
      uint64_t rows = chooser->near[w];
      for (size_t i = 0; i < count; i++)
        rows &= needed[i][w];
      for (; rows; rows &= rows - 1)
        chooser->scores[w * WORD_BITS + lowest_one(rows)] += weights->missing.items[place].weight;
    }
    work += 12 + 2 * words;
  }
  chooser->work += work;
}

static size_t list_candidates(move_chooser *chooser) {
  size_t count = 0;
  for (size_t w = 0; w < words_for(chooser->counts->count); w++)
    for (uint64_t left = chooser->near[w]; left; left &= left - 1) {
      uint32_t row = (uint32_t)(w * WORD_BITS + lowest_one(left));
      int64_t score = chooser->scores[row] * TIE_BREAKS + rng_below(&chooser->random, TIE_BREAKS);
      chooser->candidates[count++] = (scored_row){score, row};
    }
  chooser->work += 4 * count;
  return count;
}

static scored_row take_top(move_chooser *chooser, size_t *count) {
  size_t top = 0;
  int64_t highest = INT64_MIN;
  for (size_t i = 0; i < *count; i++) {
    top = chooser->candidates[i].score > highest ? i : top;
    highest = MAX(highest, chooser->candidates[i].score);
  }
  scored_row taken = chooser->candidates[top];
  chooser->candidates[top] = chooser->candidates[--*count];
  chooser->work += *count;
  return taken;
}

static bool repair_is_tabu(const move_chooser *chooser, uint64_t now, size_t row) {
  const space *space = chooser->counts->space;
  for (size_t i = 0; i < chooser->repairer.count; i++) {
    size_t column = space->column_of.items[chooser->repairer.changes[i].to];
    if (column < space->shown && chooser->tabu->until[row * space->shown + column] > now)
      return true;
  }
  return false;
}

/* Lowers the row's score by what its repair costs. That stops where the score has fallen to
   `floor`, which spares most of the work. False if the row has no repair. */
static bool charge_repair(move_chooser *chooser, uint64_t now, const literal *donor, int64_t floor,
                          scored_row *tried) {
  repairer *tool = &chooser->repairer;
  row_under_repair own = row_to_repair(chooser->counts, chooser->rows, tried->row);
  own.donor = donor;
  own.too_costly = divide_up((uint64_t)(tried->score - floor), TIE_BREAKS);
  bool repaired =
      repair_row(tool, &chooser->domains, chooser->domains.root, &own, &chooser->random);
  if (repaired)
    repair_undo(tool, &own);
  tried->score -= (int64_t)tool->cost * TIE_BREAKS;
  return repaired ? !repair_is_tabu(chooser, now, tried->row) : tool->cost >= own.too_costly;
}

/* Sets `move` to the best one among the near rows. A repair only lowers a row's score, so a row
   that cannot gain is not tried, and may be the choice without a move. */
static scored_row choose_move(move_chooser *chooser, uint64_t now, const literal *donor) {
  credit_gains(chooser, charge_losses(chooser, now));
  size_t count = list_candidates(chooser);
  scored_row best = {INT64_MIN, NO_INDEX};
  for (size_t tries = 0; count && tries < MOST_REPAIRS; tries++) {
    scored_row tried = take_top(chooser, &count);
    if (tried.score <= best.score)
      break;
    if (tried.score < TIE_BREAKS)
      return tried;
    if (!tries)
      domains_sort_removals(&chooser->domains);
    if (!charge_repair(chooser, now, donor, MAX(best.score, TIE_BREAKS - 1), &tried) ||
        tried.score <= best.score)
      continue;
    best = tried;
    chooser->move_size = chooser->repairer.count;
    memcpy(chooser->move, chooser->repairer.changes, chooser->move_size * sizeof *chooser->move);
  }
  return best;
}

/* Tries the rows that are one cell short, then all; last it ignores the tabu, but not the pins. */
static scored_row try_rows(move_chooser *chooser, const literal *tuple, size_t size) {
  for (size_t slack = 1; slack <= MIN(size, 3); slack++) {
    find_near_rows(chooser, tuple, size, slack);
    scored_row chosen = choose_move(chooser, chooser->tabu->round, NULL);
    if (chosen.row != NO_INDEX)
      return chosen;
  }
  find_near_rows(chooser, tuple, size, size);
  chooser->work += chooser->donors->count;
  return choose_move(chooser, UINT64_MAX - 1,
                     find_row_with(chooser->counts->space, chooser->donors, tuple, size));
}

/* The count of the domains depends on where their watches were, so this estimate stands in. */
static uint64_t propagation_work(const space *space, const literal *tuple, size_t size) {
  uint64_t clauses = 0;
  for (size_t i = 0; i < size; i++)
    clauses += space->occurrence_starts[tuple[i] + 1] - space->occurrence_starts[tuple[i]];
  return 12 * clauses;
}

scored_row choose_row_move(move_chooser *chooser, size_t place, rng random) {
  const tuple_weights *weights = &chooser->counts->weights;
  const literal *tuple = missing_literals(weights, place);
  size_t size = weights->missing.items[place].size;
  chooser->random = random;
  chooser->repairer.work = 0;
  domains_assume_all(&chooser->domains, tuple, size);
  scored_row chosen = try_rows(chooser, tuple, size);
  domains_undo(&chooser->domains, chooser->domains.root);
  chooser->work +=
      60 + chooser->repairer.work + propagation_work(chooser->counts->space, tuple, size);
  chosen.score /= TIE_BREAKS;
  return chosen;
}

cm_status list_completed(move_chooser *chooser, size_t row, arena *arena, index_list *places) {
  const tuple_weights *weights = &chooser->counts->weights;
  uint64_t *bits = row_literals(chooser->rows, row), signature = 0;
  RESERVE(arena, *places, places->count + weights->missing.count);
  for (size_t i = 0; i < chooser->move_size; i++) {
    bit_clear(bits, chooser->move[i].from);
    bit_set(bits, chooser->move[i].to);
    signature |= literal_signature(chooser->move[i].to);
  }
  for (uint32_t place = 0; place < weights->missing.count; place++) {
    bool held = weights->missing.items[place].signature & signature;
    for (size_t i = 0; held && i < weights->missing.items[place].size; i++)
      held = bit_get(bits, missing_literals(weights, place)[i]);
    if (held)
      places->items[places->count++] = place;
  }
  for (size_t i = 0; i < chooser->move_size; i++) {
    bit_clear(bits, chooser->move[i].to);
    bit_set(bits, chooser->move[i].from);
  }
  chooser->work += weights->missing.count;
  return CM_OK;
}
