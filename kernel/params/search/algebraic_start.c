#include "kernel/params/search/algebraic_start.h"

cm_status algebraic_start_open(arena *arena, row_builder *builder, table_list *tables,
                               uint64_t seed, algebraic_start *opened) {
  const space *space = builder->space;
  *opened = (algebraic_start){builder, tables, arena, .seed = seed};
  const tuple_layer *top = space->layers.items;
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
static cm_status build_from(algebraic_start *algebra, const suite *array, rowset *rows) {
  const space *space = algebra->builder->space;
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
    if (filled >= algebra->shape.strength)
      TRY(rowset_add(&hints, cells));
  }
  TRY(build_greedily(algebra->builder, algebra->tables, &hints, &built));
  return built.count < rows->count ? rowset_assign(rows, built.cells.items, built.count) : CM_OK;
}

cm_status start_from_formula(algebraic_start *algebra, rowset *rows) {
  if (!algebra->shape.strength)
    return CM_OK;
  suite array = {arena_child(algebra->arena), .width = algebra->shape.columns};
  NEED(array.arena);
  TRY(algebra_by_formula(&algebra->shape, rows->count, &array));
  TRY(build_from(algebra, &array, rows));
  arena_free(array.arena);
  return CM_OK;
}

cm_status start_from_construction(algebraic_start *algebra, uint64_t allowed, rowset *rows) {
  if (!algebra->shape.strength || algebra->builder->space->clauses.count)
    return CM_OK;
  if (!algebra->constructions)
    TRY(constructions_open(algebra->arena, &algebra->shape, rows->count, algebra->seed,
                           &algebra->constructions));
  suite array = {arena_child(algebra->arena), .width = algebra->shape.columns};
  NEED(array.arena);
  TRY(constructions_try(algebra->constructions, rows->count, allowed, &algebra->work, &array));
  TRY(build_from(algebra, &array, rows));
  algebra->work += greedy_work(algebra->tables, array.tests.count);
  arena_free(array.arena);
  return CM_OK;
}
