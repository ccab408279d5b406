#include "kernel/params/finish.h"

#include "kernel/params/results.h"

static cm_status fill_results(job *job, arena *scratch, const params *model, const layout *columns,
                              suite *rows) {
  result_finder *finder;
  cell *values;
  TRY(results_open(job, scratch, model, &finder));
  ALLOC(scratch, values, rows->width);
  for (size_t r = 0; r < rows->tests.count; r++) {
    cell *cells = rows->tests.items[r].cells;
    for (size_t p = 0; p < rows->width; p++)
      values[p] = column_value(&columns->items[p], cells[p]);
    bool valid;
    TRY(results_find(finder, values, &valid));
    if (!valid)
      return fail(job, CM_INTERNAL, "row %zu breaks a constraint", r + 1);
    for (size_t p = 0; p < rows->width; p++)
      if (column_value(&columns->items[p], cells[p]) != values[p])
        cells[p] = values[p];
    TRY(progress(job, "finding results", (double)r / (double)rows->tests.count));
  }
  return CM_OK;
}

static cm_status rotate_names(arena *scratch, const params *model, size_t p, const column *shown,
                              suite *rows) {
  const parameter *rotated = &model->parameters.items[p];
  size_t *turns;
  ALLOC(scratch, turns, rotated->values.count);
  for (size_t r = 0; r < rows->tests.count; r++) {
    test *row = &rows->tests.items[r];
    cell v = column_value(shown, row->cells[p]);
    if (v == CELL_NONE)
      continue;
    if (!row->line)
      row->cells[p] = value_entry(&rotated->values.items[v], v, turns[v]);
    turns[v]++;
  }
  return CM_OK;
}

cm_status finish_rows(job *job, const params *model, const layout *columns, suite *rows) {
  if (!rows->tests.count)
    return CM_OK;
  arena *scratch = arena_child(job->arena);
  NEED(scratch);
  if (params_result_count(model))
    TRY(fill_results(job, scratch, model, columns, rows));
  for (size_t p = 0; p < rows->width; p++)
    if (columns->items[p].entries.count > columns->items[p].value_count)
      TRY(rotate_names(scratch, model, p, &columns->items[p], rows));
  arena_free(scratch);
  return CM_OK;
}
