/* Random valid rows, the baseline that `compare` holds the strategies against. */
#include "base/sort.h"
#include "kernel/params/encoding/row_builder.h"
#include "kernel/params/finish.h"
#include "kernel/params/strategies.h"

/* Takes the columns in a random order, and draws for each among the values that are left. */
static cm_status draw_row(row_builder *rows, uint32_t *columns, literal *choices) {
  const space *space = rows->space;
  bool possible;
  TRY(row_builder_start(rows, NULL, 0, &possible));
  rng_shuffle(&rows->random, columns, space->shown);
  for (size_t i = 0; i < space->shown; i++) {
    size_t count = 0;
    for (literal l = space->first.items[columns[i]]; l < space->first.items[columns[i] + 1]; l++)
      if (bit_get(rows->domains.possible, l))
        choices[count++] = l;
    row_builder_extend(rows, &choices[rng_below(&rows->random, count)], 1);
  }
  return job_poll(space->task->job);
}

static cm_status draw_rows(const request *request, arena *scratch, const tuple_criterion *criterion,
                           row_kind kind, uint64_t seed, size_t count, suite *tests) {
  array_task work;
  solver *sat;
  bool any_valid;
  TRY(task_open(request->job, scratch, criterion, kind, &work));
  TRY(task_open_solver(&work, &sat, &any_valid));
  if (!any_valid)
    return CM_OK;
  space space;
  row_builder rows;
  uint32_t *columns;
  literal *choices;
  TRY(space_open(scratch, &work, NULL, &space));
  TRY(row_builder_open(scratch, &space, sat, seed, &rows));
  NEED(columns = identity_indexes(scratch, space.shown));
  ALLOC(scratch, choices, space.literals);
  for (size_t r = 0; r < count; r++) {
    test *added;
    TRY(draw_row(&rows, columns, choices));
    TRY(suite_add(tests, &added));
    space_get_values(&space, rows.witness.cells, added->cells);
  }
  return CM_OK;
}

static bool shows_negative(const layout *columns, const test *row) {
  for (size_t c = 0; c < columns->count; c++)
    if (row->cells[c] != CELL_NONE && columns->items[c].entries.items[row->cells[c]].negative)
      return true;
  return false;
}

cm_status params_sample(const request *request, const suite *like, uint64_t seed, suite *tests) {
  const params *model = &request->model->params;
  arena *scratch = arena_child(request->job->arena);
  NEED(scratch);
  size_t negative = 0;
  for (size_t r = 0; r < like->tests.count; r++)
    negative += shows_negative(request->columns, &like->tests.items[r]);
  tuple_criterion criterion;
  TRY(criterion_plain(scratch, model, 1, &criterion));
  TRY(draw_rows(request, scratch, &criterion, POSITIVE_ROWS, seed, like->tests.count - negative,
                tests));
  if (negative)
    TRY(draw_rows(request, scratch, &criterion, ANY_ROWS, seed, negative, tests));
  arena_free(scratch);
  return finish_rows(request->job, model, request->columns, tests);
}
