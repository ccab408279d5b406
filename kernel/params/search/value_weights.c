#include "kernel/params/search/value_weights.h"

#include "kernel/params/search/cover_counts.h"

typedef struct redraw {
  cover_counts counts;
  domains domains;
  repairer repairer;
  rng random;
} redraw;

/* 0 for a column whose values all weigh the same. */
static uint64_t total_weight(const space *space, size_t column) {
  uint64_t total = 0;
  bool differ = false;
  for (literal l = space->first.items[column]; l < space->first.items[column + 1]; l++) {
    total += space_value(space, l)->weight;
    differ |=
        space_value(space, l)->weight != space_value(space, space->first.items[column])->weight;
  }
  return differ ? total : 0;
}

static literal draw_literal(const space *space, size_t column, uint64_t total, rng *random) {
  literal drawn = space->first.items[column];
  for (uint64_t left = rng_next(random) % total; left >= space_value(space, drawn)->weight; drawn++)
    left -= space_value(space, drawn)->weight;
  return drawn;
}

static cm_status take_if_harmless(redraw *state, size_t row, literal drawn) {
  const space *space = state->counts.space;
  row_under_repair own = row_to_repair(&state->counts, cover_counts_rows(&state->counts, 0), row);
  bool harmless =
      domains_assume(&state->domains, drawn) &&
      repair_row(&state->repairer, &state->domains, state->domains.root, &own, &state->random);
  domains_undo(&state->domains, state->domains.root);
  if (!harmless)
    return CM_OK;
  repair_undo(&state->repairer, &own);
  for (size_t i = 0; i < state->repairer.count; i++) {
    uint32_t column = space->column_of.items[state->repairer.changes[i].to];
    harmless &= column >= space->shown || !own.costs[column];
  }
  if (harmless)
    TRY(cover_counts_change(&state->counts, row, state->repairer.changes, state->repairer.count));
  return cover_counts_update(&state->counts);
}

cm_status apply_value_weights(const space *space, uint64_t seed, rowset *rows) {
  bool weighted = false;
  for (size_t c = 0; c < space->shown; c++)
    weighted |= total_weight(space, c) != 0;
  if (!weighted || !space->layers.count)
    return CM_OK;
  arena *scratch = arena_child(rows->arena);
  NEED(scratch);
  redraw state = {.random = rng_stream(~seed, 0)};
  TRY(cover_counts_open(scratch, space, rows->count, 1, &state.counts));
  TRY(domains_open(scratch, space, &state.domains));
  TRY(repairer_open(scratch, space, &state.repairer));
  TRY(cover_counts_load(&state.counts, rows));
  for (size_t c = 0; c < space->shown; c++) {
    uint64_t total = total_weight(space, c);
    for (size_t r = 0; total && r < rows->count; r++)
      if (!cell_losses(&state.counts, r)[c])
        TRY(take_if_harmless(&state, r, draw_literal(space, c, total, &state.random)));
    TRY(progress(space->task->job, "applying weights", (double)c / (double)space->shown));
  }
  TRY(rowset_assign(rows, cover_counts_rows(&state.counts, 0)->cells, rows->count));
  arena_free(scratch);
  return CM_OK;
}
