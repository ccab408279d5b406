#include "kernel/params/ipog/partial_rows.h"

#include <string.h>

cm_status partial_rows_add(partial_rows *rows, const row_builder *builder, const literal *literals,
                           size_t count) {
  TRY(rowset_add(&rows->whole, builder->witness.cells));
  TRY(rowset_add(&rows->fixed, builder->witness.cells));
  literal *fixed = rowset_row(&rows->fixed, rows->fixed.count - 1);
  memset(fixed, 0xff, rows->fixed.width * sizeof *fixed);
  for (size_t i = 0; i < count; i++) {
    assert(bit_get(builder->witness.bits, literals[i]));
    fixed[rows->space->column_of.items[literals[i]]] = literals[i];
  }
  return CM_OK;
}

cm_status cell_fixer_open(arena *arena, const space *space, rng random, cell_fixer *opened) {
  opened->random = random;
  ALLOC(arena, opened->bits, space->words);
  TRY(domains_open(arena, space, &opened->domains));
  return repairer_open(arena, space, &opened->repairer);
}

static bool can_break_a_clause(const space *space, literal each) {
  return space->occurrence_starts[each] < space->occurrence_starts[each + 1];
}

static bool assume_fixed(domains *state, const literal *fixed) {
  const space *space = state->space;
  for (size_t c = 0; c < space->shown; c++)
    if (fixed[c] != NO_INDEX && can_break_a_clause(space, fixed[c]) &&
        !domains_assume(state, fixed[c]))
      return false;
  return true;
}

/* What the fixed cells imply is worked out only if a repair without it fails. */
static bool repair_around(cell_fixer *fixer, const partial_rows *rows, size_t row,
                          const literal *literals, size_t count) {
  const space *space = rows->space;
  domains *state = &fixer->domains;
  row_under_repair own = {rowset_row(&rows->whole, row), fixer->bits,
                          .pinned = rowset_row(&rows->fixed, row)};
  memset(own.bits, 0, space->words * sizeof *own.bits);
  for (size_t c = 0; c < space->columns; c++)
    bit_set(own.bits, own.cells[c]);
  state->work += 2 * space->columns;
  bool repaired = domains_assume_all(state, literals, count) &&
                  (repair_row(&fixer->repairer, state, state->root, &own, &fixer->random) ||
                   (assume_fixed(state, own.pinned) &&
                    repair_row(&fixer->repairer, state, state->root, &own, &fixer->random)));
  domains_undo(state, state->root);
  return repaired;
}

bool fix_cells(cell_fixer *fixer, const partial_rows *rows, size_t row, const literal *literals,
               size_t count) {
  const uint32_t *column_of = rows->space->column_of.items;
  literal *whole = rowset_row(&rows->whole, row), *fixed = rowset_row(&rows->fixed, row);
  bool harmless = true;
  for (size_t i = 0; i < count; i++) {
    uint32_t column = column_of[literals[i]];
    assert(fixed[column] == NO_INDEX || fixed[column] == literals[i]);
    harmless &= whole[column] == literals[i] || !can_break_a_clause(rows->space, literals[i]);
  }
  if (!harmless && !repair_around(fixer, rows, row, literals, count))
    return false;
  for (size_t i = 0; i < count; i++)
    whole[column_of[literals[i]]] = fixed[column_of[literals[i]]] = literals[i];
  return true;
}
