#include "kernel/params/encoding/space.h"

#include <string.h>

#include "base/sort.h"

cm_status rowset_add(rowset *rows, const literal *cells) {
  RESERVE(rows->arena, rows->cells, (rows->count + 1) * rows->width);
  memcpy(rowset_row(rows, rows->count++), cells, rows->width * sizeof *cells);
  return CM_OK;
}

cm_status rowset_assign(rowset *rows, const literal *cells, size_t count) {
  RESERVE(rows->arena, rows->cells, count * rows->width);
  if (count)
    memcpy(rows->cells.items, cells, count * rows->width * sizeof *cells);
  rows->count = count;
  return CM_OK;
}

bool space_row_is_frozen(const space *space, size_t row) {
  if (row >= space->given.count)
    return false;
  const literal *cells = rowset_row(&space->given, row);
  for (size_t c = 0; c < space->shown; c++)
    if (cells[c] == NO_INDEX)
      return false;
  return true;
}

const literal *find_row_with(const space *space, const rowset *rows, const literal *literals,
                             size_t count) {
  for (size_t r = rows->count; r--;) {
    const literal *cells = rowset_row(rows, r);
    size_t held = 0;
    while (held < count && cells[space->column_of.items[literals[held]]] == literals[held])
      held++;
    if (held == count)
      return cells;
  }
  return NULL;
}

size_t space_gather_cells(const space *space, const literal *cells, literal *literals) {
  size_t count = 0;
  for (size_t c = 0; c < space->shown; c++)
    if (cells[c] != NO_INDEX)
      literals[count++] = cells[c];
  return count;
}

void space_get_values(const space *space, const literal *cells, cell *values) {
  for (size_t c = 0; c < space->shown; c++)
    if (space->factor_of[c] < space->task->criterion->model->parameters.count)
      values[space->factor_of[c]] = (cell)space->value_of[cells[c]];
}

bool space_wants(const space *space, const tuple_layer *layer, const literal *tuple) {
  if (!layer->capped)
    return true;
  uint32_t parameters[MOST_STRENGTH];
  for (size_t i = 0; i < layer->strength; i++)
    parameters[i] = space->factor_of[space->column_of.items[tuple[i]]];
  return criterion_includes(space->task->criterion, parameters, layer->strength);
}

cm_status space_add_column(arena *arena, space *space, const wire *holds, size_t count) {
  for (size_t i = 0; i < count; i++) {
    PUSH(arena, space->column_of, (uint32_t)space->columns);
    PUSH(arena, space->holds, holds[i]);
  }
  space->columns++;
  space->literals += count;
  space->words = words_for(space->literals);
  PUSH(arena, space->first, (uint32_t)space->literals);
  return CM_OK;
}

static int widest_first(const void *context, uint32_t a, uint32_t b) {
  const size_t *widths = context;
  return (widths[a] < widths[b]) - (widths[a] > widths[b]);
}

/* Columns that take part in no tuple go last, so that bitsets of tuples can end before them. */
static cm_status order_factors(arena *arena, space *space, const factor_facts *known) {
  const array_task *task = space->task;
  size_t *widths;
  ALLOC(arena, widths, space->shown);
  for (size_t f = 0; f < space->shown; f++) {
    const factor *each = &task->factors.items[f];
    if (!each->exclusive && (!known || known[f].leader == NO_INDEX))
      for (size_t v = 0; v < each->count; v++)
        widths[f] += !known || !known[f].impossible[v];
  }
  NEED(space->factor_of = identity_indexes(arena, space->shown));
  sort_indexes(space->factor_of, space->shown, widest_first, widths);
  return CM_OK;
}

static cm_status add_shown_columns(arena *arena, space *space, const factor_facts *known) {
  index_list values = {0};
  wire_list holds = {0};
  ALLOC(arena, space->literal_of, space->shown);
  PUSH(arena, space->first, 0);
  for (size_t c = 0; c < space->shown; c++) {
    uint32_t f = space->factor_of[c];
    const factor *each = &space->task->factors.items[f];
    ALLOC(arena, space->literal_of[f], each->count);
    holds.count = 0;
    for (uint32_t v = 0; v < each->count; v++) {
      space->literal_of[f][v] = NO_INDEX;
      if (known && known[f].impossible[v])
        continue;
      space->literal_of[f][v] = (literal)values.count;
      PUSH(arena, values, v);
      PUSH(arena, holds, each->values[v].holds);
    }
    TRY(space_add_column(arena, space, holds.items, holds.count));
  }
  space->value_of = values.items;
  return CM_OK;
}

/* Moves each literal's start on for each clause that it could break, and lists those if there is
 * room. */
static void pass_occurrences(space *space, size_t *starts) {
  for (uint32_t clause = 0; clause < space->clauses.count; clause++) {
    const clause_term *each = clause_start(space, clause), *end = clause_start(space, clause + 1);
    while (each < end)
      for (size_t column = each->column, w = first_word(space, column); w < end_word(space, column);
           w++) {
        uint64_t lacking = column_mask(space, column, w);
        if (each < end && each->column == column && each->word == w)
          lacking &= ~each++->mask;
        for (; lacking; lacking &= lacking - 1) {
          size_t place = starts[literal_at(w, lacking)]++;
          if (space->occurrences)
            space->occurrences[place] = clause;
        }
      }
  }
}

static cm_status index_occurrences(arena *arena, space *space) {
  ALLOC(arena, space->occurrence_starts, space->literals + 2);
  pass_occurrences(space, space->occurrence_starts + 2);
  for (size_t l = 0; l < space->literals; l++)
    space->occurrence_starts[l + 2] += space->occurrence_starts[l + 1];
  ALLOC(arena, space->occurrences, space->occurrence_starts[space->literals + 1]);
  pass_occurrences(space, space->occurrence_starts + 1);
  return CM_OK;
}

static cm_status insert_layer(arena *arena, space *space, tuple_layer added) {
  PUSH(arena, space->layers, added);
  tuple_layer *layers = space->layers.items;
  for (size_t i = space->layers.count - 1; i && layers[i - 1].strength < added.strength; i--) {
    layers[i] = layers[i - 1];
    layers[i - 1] = added;
  }
  return CM_OK;
}

/* Returns whether the column has no absent value. */
static bool add_counted_literals(const space *space, uint32_t column, tuple_layer *added) {
  bool always_present = true;
  for (literal l = space->first.items[column]; l < space->first.items[column + 1]; l++)
    if (space_value(space, l)->absent)
      always_present = false;
    else
      bit_set(added->literals, l);
  added->words = end_word(space, column);
  return always_present;
}

/* A column without a choice, or one that another decides, is covered along with the others. */
static cm_status add_layers(arena *arena, space *space, const factor_facts *known,
                            const demand *asked) {
  const tuple_criterion *criterion = space->task->criterion;
  tuple_layer added = {.capped = criterion->capped && asked->strength > 1};
  bool *inside;
  ALLOC(arena, inside, space->shown);
  ALLOC(arena, added.literals, space->words);
  for (size_t i = 0; i < asked->factors.count; i++) {
    inside[asked->factors.items[i]] = true;
    added.capped &= asked->factors.items[i] < criterion->model->parameters.count;
  }
  size_t always_present = 0;
  for (uint32_t c = 0; c < space->shown; c++) {
    uint32_t f = space->factor_of[c], leader = known && !added.capped ? known[f].leader : NO_INDEX;
    if (!inside[f] || space_size(space, c) < 2 || (leader != NO_INDEX && inside[leader]))
      continue;
    PUSH(arena, added.columns, c);
    always_present += add_counted_literals(space, c, &added);
  }
  /* A shorter tuple needs no layer if it can always be lengthened into one that is wanted. */
  for (added.strength = MIN(asked->strength, added.columns.count); added.strength;
       added.strength--) {
    TRY(insert_layer(arena, space, added));
    if (!added.capped && always_present >= added.strength)
      break;
  }
  return CM_OK;
}

cm_status space_open(arena *arena, array_task *task, const factor_facts *known, space *opened) {
  *opened = (space){.task = task, .shown = task->factors.count};
  TRY(order_factors(arena, opened, known));
  TRY(add_shown_columns(arena, opened, known));
  TRY(space_derive_clauses(arena, opened));
  TRY(index_occurrences(arena, opened));
  for (size_t i = 0; i < task->demands.count; i++)
    TRY(add_layers(arena, opened, known, &task->demands.items[i]));
  opened->given = (rowset){.arena = arena, .width = opened->columns};
  return CM_OK;
}
