#include "kernel/params/array/blueprint.h"

cm_status blueprints_open(arena *arena, finder *finder, table_list *tables, uint64_t seed,
                          blueprints *opened) {
  const space *space = finder->space;
  *opened = (blueprints){finder, tables, arena, .seed = seed};
  const layer *top = space->layers.items;
  if (!space->layers.count || space->given.count || top->capped || top->strength < 2 ||
      top->columns.count == top->strength || space_size(space, top->columns.items[0]) >= CELL_NONE)
    return CM_OK;
  size_t *sizes;
  ALLOC(arena, sizes, top->columns.count);
  for (size_t i = top->columns.count, widest = 0; i--;)
    sizes[i] = widest = MAX(widest, space_size(space, top->columns.items[i]));
  opened->shape = (shape){top->strength, top->columns.count, sizes};
  return CM_OK;
}

/* The greedy construction fills free cells, steers clear of constraints and adds what is missing.
 */
static cm_status build_from(blueprints *plans, const suite *array, rowset *rows) {
  const space *space = plans->finder->space;
  const index_list *columns = &space->layers.items[0].columns;
  rowset hints = {.arena = array->arena, .width = rows->width}, built = hints;
  literal *cells;
  if (!array->tests.count)
    return CM_OK;
  ALLOC(array->arena, cells, rows->width);
  memset(cells, 0xff, rows->width * sizeof *cells);
  for (size_t r = 0; r < array->tests.count; r++) {
    size_t filled = 0;
    for (size_t i = 0; i < columns->count; i++) {
      uint32_t column = columns->items[i], symbol = array->tests.items[r].cells[i];
      cells[column] =
          symbol < space_size(space, column) ? space->first.items[column] + symbol : NO_INDEX;
      filled += cells[column] != NO_INDEX;
    }
    if (filled >= plans->shape.strength)
      TRY(rowset_add(&hints, cells));
  }
  TRY(build_greedily(plans->finder, plans->tables, &hints, &built));
  return built.count < rows->count ? rowset_assign(rows, built.cells.items, built.count) : CM_OK;
}

cm_status blueprints_try_formulas(blueprints *plans, rowset *rows) {
  if (!plans->shape.strength)
    return CM_OK;
  suite array = {arena_child(plans->arena), .width = plans->shape.columns};
  NEED(array.arena);
  TRY(algebra_by_formula(&plans->shape, rows->count, &array));
  TRY(build_from(plans, &array, rows));
  arena_free(array.arena);
  return CM_OK;
}

cm_status blueprints_try_recipe(blueprints *plans, uint64_t allowed, rowset *rows) {
  if (!plans->shape.strength || plans->finder->space->clauses.count)
    return CM_OK;
  if (!plans->book)
    TRY(cookbook_open(plans->arena, &plans->shape, rows->count, plans->seed, &plans->book));
  suite array = {arena_child(plans->arena), .width = plans->shape.columns};
  NEED(array.arena);
  TRY(cookbook_try(plans->book, rows->count, allowed, &plans->work, &array));
  TRY(build_from(plans, &array, rows));
  plans->work += greedy_work(plans->tables, array.tests.count);
  arena_free(array.arena);
  return CM_OK;
}
