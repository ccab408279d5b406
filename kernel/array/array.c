#include "kernel/array/array.h"

#include "kernel/logic/solve.h"

typedef struct builder {
  const params *model;
  solver *sat;
  suite *rows;
  size_t strength;
  uint32_t *columns;
  cell *values;
  wire *assumed;
} builder;

static bool agrees(const builder *build, const cell *cells) {
  for (size_t i = 0; i < build->strength; i++)
    if (cells[build->columns[i]] != build->values[i] && cells[build->columns[i]] != CELL_NONE)
      return false;
  return true;
}

static cm_status solve_row(builder *build, const cell *cells, size_t count, bool *possible) {
  for (size_t c = 0; c < build->rows->width; c++)
    if (cells && cells[c] != CELL_NONE)
      build->assumed[count++] = build->model->parameters.items[c].values.items[cells[c]].holds;
  return solver_solve(build->sat, build->assumed, count, possible);
}

static cm_status place_tuple(builder *build) {
  bool possible;
  TRY(solve_row(build, NULL, build->strength, &possible));
  for (size_t r = 0; possible; r++) {
    test *added;
    if (r == build->rows->tests.count)
      TRY(suite_add(build->rows, &added));
    cell *cells = build->rows->tests.items[r].cells;
    bool fits = false;
    if (agrees(build, cells))
      TRY(solve_row(build, cells, build->strength, &fits));
    for (size_t i = 0; fits && i < build->strength; i++)
      cells[build->columns[i]] = build->values[i];
    if (fits)
      break;
  }
  return CM_OK;
}

static cm_status place_tuples(builder *build, size_t depth, uint32_t first) {
  if (depth == build->strength)
    return place_tuple(build);
  for (uint32_t c = first; c < build->rows->width; c++) {
    const parameter *column = &build->model->parameters.items[c];
    for (cell v = 0; v < column->values.count; v++) {
      build->columns[depth] = c;
      build->values[depth] = v;
      build->assumed[depth] = column->values.items[v].holds;
      TRY(place_tuples(build, depth + 1, c + 1));
    }
  }
  return CM_OK;
}

cm_status covering_array(const request *request, const params *model, size_t strength,
                         suite *rows) {
  arena *scratch = rows->arena;
  builder build = {.model = model, .rows = rows, .strength = MIN(strength, rows->width)};
  ALLOC(scratch, build.columns, rows->width);
  ALLOC(scratch, build.values, rows->width);
  ALLOC(scratch, build.assumed, 2 * rows->width);
  TRY(solver_open(request->job, scratch, &model->logic, &build.sat));
  solver_require(build.sat, model->well_formed);
  for (size_t i = 0; i < model->constraints.count; i++)
    solver_require(build.sat, model->constraints.items[i].holds);
  TRY(place_tuples(&build, 0, 0));
  for (size_t r = 0; r < rows->tests.count; r++) {
    cell *cells = rows->tests.items[r].cells;
    bool possible;
    TRY(solve_row(&build, cells, 0, &possible));
    for (size_t c = 0; c < rows->width; c++)
      for (cell v = 0; v < model->parameters.items[c].values.count; v++)
        if (solver_value(build.sat, model->parameters.items[c].values.items[v].holds))
          cells[c] = v;
  }
  return CM_OK;
}

__attribute__((weak)) cm_status spec_tuple_coverage(const request *request, const suite *tests,
                                                    const bool *usable, coverage *found) {
  (void)tests, (void)usable, (void)found;
  return fail(request->job, CM_INTERNAL, "tuple coverage is not built yet");
}

__attribute__((weak)) cm_status params_tuple_count(const request *request, uint64_t *count) {
  (void)count;
  return fail(request->job, CM_INTERNAL, "tuple counting is not built yet");
}
