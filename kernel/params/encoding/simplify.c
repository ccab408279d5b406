#include "kernel/params/encoding/simplify.h"

static cm_status find_possible(row_builder *rows, uint64_t *possible) {
  const space *space = rows->space;
  for (literal l = 0; l < space->first.items[space->shown]; l++) {
    bool found = false;
    if (bit_get(possible, l))
      continue;
    TRY(row_builder_start(rows, &l, 1, &found));
    TRY(progress(space->task->job, "simplifying", -1));
    for (size_t w = 0; found && w < space->words; w++)
      possible[w] |= rows->witness.bits[w];
  }
  domains_undo(&rows->domains, rows->domains.root);
  return CM_OK;
}

/* A tuple with an absent value is not covered, so it cannot stand in for another. */
static size_t choices_to_lead_with(const space *space, const uint64_t *possible, uint32_t column) {
  size_t choices = 0;
  for (literal l = space->first.items[column]; l < space->first.items[column + 1]; l++) {
    if (space_value(space, l)->absent)
      return 0;
    choices += bit_get(possible, l);
  }
  return choices;
}

/* `streaks` says, for each column, up to which literal each of the leader's has decided it. */
static bool lead(row_builder *rows, const uint64_t *possible, uint32_t leader, literal *streaks,
                 factor_facts *known) {
  const space *space = rows->space;
  domains *state = &rows->domains;
  size_t left = choices_to_lead_with(space, possible, leader);
  literal previous = NO_INDEX;
  bool leads = false;
  for (literal l = space->first.items[leader]; left > (previous == NO_INDEX); l++) {
    if (!bit_get(possible, l) || !domains_assume(state, l))
      continue;
    left--;
    for (size_t i = state->root.decided; i < state->now.decided; i++) {
      uint32_t column = space->column_of.items[state->decided[i]];
      if (column >= space->shown || column == leader ||
          (previous != NO_INDEX && streaks[column] != previous))
        continue;
      streaks[column] = l;
      if (!left && known[space->factor_of[column]].leader == NO_INDEX) {
        known[space->factor_of[column]].leader = space->factor_of[leader];
        leads = true;
      }
    }
    domains_undo(state, state->root);
    previous = l;
  }
  return leads;
}

cm_status simplify_factors(arena *arena, row_builder *rows, factor_facts **known) {
  const space *space = rows->space;
  factor_facts *found;
  uint64_t *possible;
  literal *streaks;
  ALLOC(arena, found, space->shown);
  ALLOC(arena, possible, space->words);
  ALLOC(arena, streaks, space->shown);
  TRY(find_possible(rows, possible));
  bool narrowed = false;
  for (size_t f = 0; f < space->shown; f++) {
    size_t count = space->task->factors.items[f].count;
    found[f].leader = streaks[f] = NO_INDEX;
    ALLOC(arena, found[f].impossible, count);
    for (size_t v = 0; v < count; v++) {
      found[f].impossible[v] = !bit_get(possible, space->literal_of[f][v]);
      narrowed |= found[f].impossible[v];
    }
  }
  for (uint32_t c = 0; c < space->shown; c++) {
    uint32_t f = space->factor_of[c];
    if (found[f].leader == NO_INDEX && f < space->task->criterion->model->parameters.count &&
        space->task->criterion->orders[f])
      narrowed |= lead(rows, possible, c, streaks, found);
    TRY(progress(space->task->job, "simplifying", -1));
  }
  *known = narrowed ? found : NULL;
  return CM_OK;
}
