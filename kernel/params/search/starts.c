#include "kernel/params/search/starts.h"

#include "kernel/params/encoding/estimate.h"
#include "kernel/params/ipog/ipog.h"
#include "kernel/params/search/knobs.h"

static cm_status find_shapes(array_starts *starts) {
  const space *space = starts->builder->space;
  const tuple_layer *top = space->layers.items;
  double breaks = expected_breaks(space);
  if (!space->layers.count || space->given.count || top->capped || top->strength < 2 ||
      top->columns.count == top->strength ||
      space_size(space, top->columns.items[0]) >= CELL_NONE || breaks > MOST_BREAKS_FOR_FORMULAS)
    return CM_OK;
  size_t *sizes, values = 0;
  ALLOC(starts->arena, sizes, top->columns.count);
  for (size_t i = top->columns.count, widest = 0; i--; values += widest)
    sizes[i] = widest = MAX(widest, space_size(space, top->columns.items[i]));
  starts->shape = (shape){top->strength, top->columns.count, sizes};

  shape core = {top->strength, .sizes = sizes};
  size_t core_values = 0;
  while (core.columns < top->columns.count && 3 * sizes[core.columns] > 2 * sizes[0])
    core_values += sizes[core.columns++];
  bool dominates = core.columns > core.strength + 1 && 2 * core_values > values;
  if (dominates ? breaks <= MOST_BREAKS_FOR_CONSTRUCTIONS : !space->clauses.count)
    starts->core = dominates ? core : starts->shape;
  return CM_OK;
}

static double construction_work(const space *space, bool by_columns, double rows) {
  return by_columns ? ipog_work(space, rows) : greedy_work(space, MOST_STRENGTH, rows);
}

static void add_recipe(array_starts *starts, bool by_columns, size_t order) {
  assert(starts->recipe_count < COUNT_OF(starts->recipes));
  starts->recipes[starts->recipe_count++] = (start_recipe){by_columns, order};
}

/* Rows give smaller suites than columns do, and are quicker where there are many narrow columns.
   Columns need an array to start from. */
static void list_recipes(array_starts *starts) {
  const space *space = starts->builder->space;
  double rows = expected_rows(space), by_rows = construction_work(space, false, rows);
  bool by_columns = by_rows > LONGEST_BY_ROWS && ipog_applies(space) &&
                    construction_work(space, true, rows) < by_rows;
  size_t field = starts->shape.strength ? inflation_field(&starts->shape) : 0;
  bool field_first = field && (double)inflated_rows(&starts->shape, field) <= rows;
  if (!by_columns || !starts->shape.strength)
    add_recipe(starts, by_columns, 0);
  if (field_first)
    add_recipe(starts, by_columns, field);
  if (starts->shape.strength)
    add_recipe(starts, by_columns, ZERO_SUM);
  if (field && !field_first)
    add_recipe(starts, by_columns, field);
  if (by_columns)
    add_recipe(starts, false, 0);
  starts->refining = (uint64_t)MIN(ipog_work(space, rows) / FIRST_REFINING_SHARE, 1e16);
  starts->most_refining = MOST_REFINING_GROWTH * starts->refining;
}

static cm_status list_hints(const space *space, const suite *array, rowset *hints) {
  const tuple_layer *top = &space->layers.items[0];
  literal *cells;
  ALLOC(hints->arena, cells, hints->width);
  memset(cells, 0xff, hints->width * sizeof *cells);
  for (size_t r = 0; r < array->tests.count; r++) {
    size_t filled = 0;
    for (size_t i = 0; i < array->width; i++) {
      uint32_t column = top->columns.items[i], symbol = array->tests.items[r].cells[i];
      cells[column] =
          symbol < space_size(space, column) ? space->first.items[column] + symbol : NO_INDEX;
      filled += cells[column] != NO_INDEX;
    }
    if (filled >= top->strength)
      TRY(rowset_add(hints, cells));
  }
  return CM_OK;
}

/* The construction fills the array's free cells, steers clear of constraints and adds what is
   missing. Its suite replaces `rows` if that is larger, or empty. */
static cm_status build_from(array_starts *starts, bool by_columns, const suite *array,
                            rowset *rows) {
  const space *space = starts->builder->space;
  const array_budget *limit = starts->limit;
  rowset hints = {.arena = array->arena, .width = rows->width}, built = hints;
  if (array->tests.count)
    TRY(list_hints(space, array, &hints));
  if (by_columns) {
    ipog_plan plan = {&hints, starts->refining, limit->seed + starts->work, limit->alone};
    TRY(build_by_columns(starts->builder, &plan, &starts->work, &built));
  } else {
    if (!starts->tables.count)
      TRY(tuple_tables_open(starts->arena, space, MOST_STRENGTH, &starts->tables));
    TRY(build_greedily(starts->builder, &starts->tables, &hints, &built));
    starts->work += (uint64_t)construction_work(space, false, (double)built.count);
  }
  bool better = !rows->count || built.count < rows->count;
  return better ? rowset_assign(rows, built.cells.items, built.count) : CM_OK;
}

static cm_status follow_recipe(array_starts *starts, start_recipe recipe, rowset *rows) {
  suite array = {.arena = arena_child(starts->arena)};
  NEED(array.arena);
  size_t before = rows->count;
  if (recipe.order)
    TRY(algebra_inflated(&starts->shape, recipe.order, &array));
  TRY(build_from(starts, recipe.by_columns, &array, rows));
  if (rows->count != before)
    starts->best = recipe;
  arena_free(array.arena);
  return CM_OK;
}

static cm_status build_from_formula(array_starts *starts, size_t below, rowset *rows) {
  if (!starts->shape.strength)
    return CM_OK;
  suite array = {arena_child(starts->arena), .width = starts->shape.columns};
  NEED(array.arena);
  TRY(algebra_by_formula(&starts->shape, below, &array));
  if (array.tests.count)
    TRY(build_from(starts, starts->best.by_columns, &array, rows));
  arena_free(array.arena);
  return CM_OK;
}

/* A formula with fewer rows is surely better than the recipe, which can then be spared. */
static size_t rows_to_beat(const array_starts *starts, start_recipe recipe) {
  bool covers_all = recipe.order && recipe.order + 1 >= starts->shape.columns;
  return covers_all ? 0 : (size_t)MIN(expected_rows(starts->builder->space) / 3, INT32_MAX);
}

cm_status starts_open(arena *arena, row_builder *builder, const array_budget *limit,
                      array_starts *opened, rowset *rows, uint64_t *work) {
  const space *space = builder->space;
  *opened = (array_starts){builder, limit, arena, .core_rows = SIZE_MAX};
  TRY(require_bounded_strength(space));
  TRY(find_shapes(opened));
  list_recipes(opened);
  start_recipe first = opened->recipes[opened->next_recipe++];
  opened->best = first;
  if (first.by_columns) {
    TRY(require_room(arena, space, ipog_bytes(space), 0));
    TRY(build_from_formula(opened, rows_to_beat(opened, first), rows));
  }
  if (!rows->count)
    TRY(follow_recipe(opened, first, rows));
  space->task->has_suite = true;
  *work = opened->work;
  opened->work = 0;
  return CM_OK;
}

cm_status start_from_formula(array_starts *starts, rowset *rows) {
  return build_from_formula(starts, rows->count, rows);
}

cm_status start_from_recipe(array_starts *starts, uint64_t allowed, rowset *rows) {
  const space *space = starts->builder->space;
  while (starts->next_recipe < starts->recipe_count) {
    start_recipe each = starts->recipes[starts->next_recipe++];
    double work = construction_work(space, each.by_columns, (double)rows->count);
    uint64_t size = each.order ? inflated_rows(&starts->shape, each.order) : 0;
    bool promising = !each.order || (size < rows->count && size >= rows->count / 2);
    if (work <= (double)allowed && promising)
      return follow_recipe(starts, each, rows);
  }
  return CM_OK;
}

cm_status start_again(array_starts *starts, rowset *rows) {
  starts->refining = MIN(2 * starts->refining, starts->most_refining);
  return follow_recipe(starts, starts->best, rows);
}

cm_status seek_construction(array_starts *starts, uint64_t allowed, size_t rows) {
  if (!starts->core.strength)
    return CM_OK;
  if (!starts->constructions) {
    arena *own = arena_child(starts->arena);
    NEED(own);
    NEED(starts->found.arena = arena_child(own));
    TRY(constructions_open(own, &starts->core, rows, starts->limit->seed, &starts->constructions));
  }
  starts->found.width = starts->core.columns;
  return constructions_try(starts->constructions, MIN(rows, starts->core_rows), allowed,
                           &starts->work, &starts->found);
}

cm_status start_from_construction(array_starts *starts, rowset *rows) {
  if (!starts->found.tests.count)
    return CM_OK;
  TRY(build_from(starts, starts->best.by_columns, &starts->found, rows));
  if (starts->core.columns < starts->shape.columns || starts->builder->space->clauses.count)
    starts->core_rows = starts->found.tests.count;
  arena_clear(starts->found.arena);
  starts->found = (suite){.arena = starts->found.arena};
  return CM_OK;
}
