#include "kernel/array/domains.h"

static void note_if_decided(domains *state, uint32_t column) {
  const space *space = state->space;
  literal sole = NO_INDEX;
  for (size_t w = first_word(space, column); w < end_word(space, column); w++) {
    uint64_t left = state->possible[w] & column_mask(space, column, w);
    if (!left)
      continue;
    if (sole != NO_INDEX || (left & (left - 1)))
      return;
    sole = literal_at(w, left);
  }
  state->sole[column] = sole;
  state->decided[state->now.decided++] = sole;
}

/* Keeps of a column only what the terms from `kept` on have of it. */
static void restrict_column(domains *state, const clause_term *kept, const clause_term *end) {
  const space *space = state->space;
  uint32_t column = kept->column;
  size_t removals = state->now.removals;
  for (size_t w = first_word(space, column); w < end_word(space, column); w++) {
    uint64_t gone = state->possible[w] & column_mask(space, column, w);
    if (kept < end && kept->column == column && kept->word == w)
      gone &= ~kept++->mask;
    if (gone) {
      state->removals[state->now.removals++] = (removal){state->possible[w], w};
      state->possible[w] &= ~gone;
    }
  }
  if (state->now.removals > removals) {
    state->queue[state->queued++] = column;
    note_if_decided(state, column);
  }
}

/* False if no literal of the clause is left. */
static bool enforce(domains *state, size_t clause) {
  const clause_set *clauses = &state->space->clauses;
  const clause_term *each = clauses->terms.items + clauses->starts.items[clause];
  const clause_term *end = clauses->terms.items + clauses->starts.items[clause + 1], *alive = NULL;
  for (; each < end; each++) {
    if (!(state->possible[each->word] & each->mask))
      continue;
    if (alive && alive->column != each->column)
      return true;
    alive = alive ? alive : each;
  }
  if (alive && state->sole[alive->column] == NO_INDEX)
    restrict_column(state, alive, end);
  return alive;
}

static bool propagate(domains *state) {
  const clause_set *clauses = &state->space->clauses;
  while (state->queued) {
    uint32_t column = state->queue[--state->queued];
    bool decided = state->sole[column] != NO_INDEX;
    const index_lists *lists = decided ? &clauses->threatened : &clauses->of_column;
    uint32_t key = decided ? state->sole[column] : column;
    state->work += 10 + 4 * (lists->starts[key + 1] - lists->starts[key]);
    for (size_t i = lists->starts[key]; i < lists->starts[key + 1]; i++)
      if (!enforce(state, lists->items[i])) {
        state->queued = 0;
        return false;
      }
  }
  return true;
}

bool domains_assume(domains *state, literal assumed) {
  if (!bit_get(state->possible, assumed))
    return false;
  checkpoint before = state->now;
  clause_term only = {UINT64_C(1) << (assumed % WORD_BITS), assumed / WORD_BITS,
                      state->space->column_of.items[assumed]};
  restrict_column(state, &only, &only + 1);
  if (propagate(state))
    return true;
  domains_undo(state, before);
  return false;
}

void domains_undo(domains *state, checkpoint earlier) {
  while (state->now.removals > earlier.removals) {
    removal last = state->removals[--state->now.removals];
    state->possible[last.word] = last.before;
  }
  while (state->now.decided > earlier.decided)
    state->sole[state->space->column_of.items[state->decided[--state->now.decided]]] = NO_INDEX;
}

cm_status domains_open(arena *arena, const space *space, domains *opened) {
  *opened = (domains){.space = space};
  ALLOC(arena, opened->possible, space->words);
  ALLOC(arena, opened->sole, space->columns);
  ALLOC(arena, opened->decided, space->columns);
  ALLOC(arena, opened->removals, space->literals);
  ALLOC(arena, opened->queue, space->literals);
  for (size_t w = 0; w < space->words; w++)
    opened->possible[w] = low_ones(space->literals - w * WORD_BITS);
  for (uint32_t c = 0; c < space->columns; c++) {
    opened->sole[c] = NO_INDEX;
    note_if_decided(opened, c);
  }
  for (size_t clause = 0; clause < space->clauses.count; clause++)
    if (!enforce(opened, clause) || !propagate(opened))
      return fail(space->task->job, CM_INTERNAL,
                  "the clauses of a valid model contradict each other");
  opened->root = opened->now;
  return CM_OK;
}
