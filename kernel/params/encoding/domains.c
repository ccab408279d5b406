/* Two watched literals, as in Chaff (Moskewicz et al., 2001), for columns of many values. */
#include "kernel/params/encoding/domains.h"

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
  if (state->sole[column] != NO_INDEX)
    return;
  for (size_t w = first_word(space, column); w < end_word(space, column); w++) {
    uint64_t gone = state->possible[w] & column_mask(space, column, w);
    if (kept < end && kept->column == column && kept->word == w)
      gone &= ~kept++->mask;
    if (gone)
      state->removals[state->now.removals++] = (removal){gone, w};
    state->possible[w] &= ~gone;
  }
  state->work += 15;
  note_if_decided(state, column);
}

/* The first term with a possible literal, outside the given column; else `end`. */
static const clause_term *find_alive(const domains *state, const clause_term *each,
                                     const clause_term *end, uint32_t outside) {
  while (each < end && (!(state->possible[each->word] & each->mask) || each->column == outside))
    each++;
  return each;
}

static void place_watch(domains *state, uint32_t index, const clause_term *alive) {
  literal on = literal_at(alive->word, state->possible[alive->word] & alive->mask);
  state->watches[index] = (watch){on, state->first_watch[on]};
  state->first_watch[on] = index;
}

/* Moves the watches off a literal that is gone. False if some clause has no literal left. */
static bool move_watches(domains *state, literal gone) {
  const space *space = state->space;
  for (uint32_t *link = &state->first_watch[gone]; *link != NO_INDEX;) {
    uint32_t index = *link;
    literal partner = state->watches[index ^ 1].on;
    uint32_t column = space->column_of.items[partner];
    state->work += 4;
    if (state->sole[column] != partner) {
      const clause_term *first = clause_start(space, index / 2),
                        *end = clause_start(space, index / 2 + 1);
      const clause_term *alive = find_alive(state, first, end, column);
      state->work += 12 + (size_t)(alive - first);
      if (alive < end) {
        *link = state->watches[index].next;
        place_watch(state, index, alive);
        continue;
      }
      alive = find_alive(state, first, end, NO_INDEX);
      if (alive == end)
        return false;
      restrict_column(state, alive, end);
    }
    link = &state->watches[index].next;
  }
  return true;
}

static bool propagate(domains *state, size_t next) {
  for (; next < state->now.removals; next++) {
    removal each = state->removals[next];
    for (uint64_t left = each.gone & state->in_clauses[each.word]; left; left &= left - 1)
      if (!move_watches(state, literal_at(each.word, left)))
        return false;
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
  if (propagate(state, before.removals))
    return true;
  domains_undo(state, before);
  return false;
}

bool domains_assume_all(domains *state, const literal *literals, size_t count) {
  checkpoint before = state->now;
  for (size_t i = 0; i < count; i++)
    if (!domains_assume(state, literals[i])) {
      domains_undo(state, before);
      return false;
    }
  return true;
}

void domains_undo(domains *state, checkpoint earlier) {
  assert(earlier.removals <= state->now.removals && earlier.decided <= state->now.decided);
  while (state->now.removals > earlier.removals) {
    removal last = state->removals[--state->now.removals];
    state->possible[last.word] |= last.gone;
  }
  while (state->now.decided > earlier.decided)
    state->sole[state->space->column_of.items[state->decided[--state->now.decided]]] = NO_INDEX;
}

void domains_sort_removals(domains *state) {
  while (state->now.removals > state->root.removals) {
    removal last = state->removals[--state->now.removals];
    state->merged[last.word] |= last.gone;
  }
  for (size_t w = 0; w < state->space->words; w++) {
    if (state->merged[w])
      state->removals[state->now.removals++] = (removal){state->merged[w], w};
    state->merged[w] = 0;
  }
}

/* At the root, a clause with one column left is settled for good. */
static bool add_clause(domains *state, uint32_t clause) {
  const clause_term *first = clause_start(state->space, clause);
  const clause_term *end = clause_start(state->space, clause + 1);
  for (const clause_term *each = first; each < end; each++)
    state->in_clauses[each->word] |= each->mask;
  first = find_alive(state, first, end, NO_INDEX);
  if (first == end)
    return false;
  const clause_term *second = find_alive(state, first, end, first->column);
  size_t removals = state->now.removals;
  if (second < end) {
    place_watch(state, 2 * clause, first);
    place_watch(state, 2 * clause + 1, second);
  } else {
    restrict_column(state, first, end);
  }
  return propagate(state, removals);
}

cm_status domains_open(arena *arena, const space *space, domains *opened) {
  *opened = (domains){.space = space};
  ALLOC(arena, opened->possible, space->words);
  ALLOC(arena, opened->sole, space->columns);
  ALLOC(arena, opened->decided, space->columns);
  ALLOC(arena, opened->removals, space->literals);
  ALLOC(arena, opened->watches, 2 * space->clauses.count);
  ALLOC(arena, opened->first_watch, space->literals);
  ALLOC(arena, opened->in_clauses, space->words);
  ALLOC(arena, opened->merged, space->words);
  for (literal l = 0; l < space->literals; l++) {
    bit_set(opened->possible, l);
    opened->first_watch[l] = NO_INDEX;
  }
  for (uint32_t c = 0; c < space->columns; c++) {
    opened->sole[c] = NO_INDEX;
    note_if_decided(opened, c);
  }
  for (uint32_t clause = 0; clause < space->clauses.count; clause++)
    if (!add_clause(opened, clause))
      return fail(space->task->job, CM_INTERNAL,
                  "the clauses of a valid model contradict each other");
  opened->root = opened->now;
  return CM_OK;
}
