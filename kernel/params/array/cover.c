#include "kernel/params/array/cover.h"

#include "base/phase.h"
#include "kernel/params/array/order.h"
#include "kernel/params/encoding/simplify.h"
#include "kernel/params/search/lower_bound.h"
#include "kernel/params/search/portfolio.h"
#include "kernel/params/search/value_weights.h"

/* Opens the space, and again without what the constraints turn out to rule out. */
static cm_status open_simplified(array_task *task, solver *sat, uint64_t seed, space *space,
                                 row_builder *builder) {
  arena *first = arena_child(task->arena);
  NEED(first);
  TRY(space_open(first, task, NULL, space));
  TRY(row_builder_open(first, space, sat, seed, builder));
  factor_facts *known = NULL;
  if (space->clauses.count)
    TRY(simplify_factors(task->arena, builder, &known));
  if (!known)
    return CM_OK;
  arena_free(first);
  TRY(space_open(task->arena, task, known, space));
  return row_builder_open(task->arena, space, sat, seed, builder);
}

/* Makes given rows of those that fit the task, with all that their cells imply. */
static cm_status take_given(row_builder *builder, const suite *rows, index_list *origins) {
  space *space = builder->space;
  literal *literals;
  ALLOC(space->task->arena, literals, rows->width);
  for (uint32_t r = 0; r < rows->tests.count; r++) {
    const cell *cells = rows->tests.items[r].cells;
    size_t count = 0;
    bool possible = true;
    for (size_t p = 0; p < rows->width; p++)
      if (cells[p] != CELL_NONE) {
        literals[count] = space->literal_of[p][cells[p]];
        possible &= literals[count++] != NO_INDEX;
      }
    if (possible)
      TRY(row_builder_start(builder, literals, count, &possible));
    if (possible) {
      TRY(rowset_add(&space->given, builder->domains.sole));
      PUSH(space->task->arena, *origins, r);
    }
  }
  return CM_OK;
}

static cm_status hand_back(const space *space, const rowset *made, const index_list *origins,
                           suite *rows) {
  for (size_t r = 0; r < made->count; r++) {
    test *own = r < origins->count ? &rows->tests.items[origins->items[r]] : NULL;
    if (!own)
      TRY(suite_add(rows, &own));
    space_get_values(space, rowset_row(made, r), own->cells);
  }
  return CM_OK;
}

static cm_status find_rows(row_builder *builder, array_budget *limit, rowset *rows,
                           size_t *fewest) {
  const space *space = builder->space;
  arena *scratch = arena_child(rows->arena);
  NEED(scratch);
  array_starts starts;
  uint64_t first_work;
  phase timed = phase_begin(space->task->job, "greedy construction");
  TRY(starts_open(scratch, builder, limit, &starts, rows, &first_work));
  phase_end(&timed, first_work, "%zu rows, by %s", rows->count,
            starts.best.by_columns ? "IPOG" : "AETG");
  timed = phase_begin(space->task->job, "lower bound");
  TRY(fewest_rows(space, rows, fewest));
  phase_end(&timed, 0, "%zu rows", *fewest);
  TRY(shrink_rows(&starts, first_work, fewest, limit, rows));
  assert(rows->count >= *fewest);
  arena_free(scratch);
  return apply_value_weights(space, limit->seed, rows);
}

cm_status cover_task(array_task *task, array_budget *limit, suite *rows) {
  solver *sat;
  bool any_valid;
  rows->minimal = true;
  rows->lower_bound = 0;
  TRY(task_open_solver(task, &sat, &any_valid));
  if (!any_valid)
    return CM_OK;

  space space;
  row_builder builder;
  index_list origins = {0};
  phase timed = phase_begin(task->job, "encoding");
  TRY(open_simplified(task, sat, limit->seed, &space, &builder));
  TRY(take_given(&builder, rows, &origins));
  phase_end(&timed, 0, "%zu columns, %zu of them hidden; %zu literals; %zu clauses", space.columns,
            space.columns - space.shown, space.literals, space.clauses.count);

  rowset made = {.arena = task->arena, .width = space.columns};
  size_t fewest;
  TRY(find_rows(&builder, limit, &made, &fewest));
  timed = phase_begin(task->job, "ordering");
  TRY(order_rows(&space, &made));
  phase_end(&timed, 0, "%zu rows", made.count);
  rows->minimal = made.count == fewest;
  rows->lower_bound = fewest - origins.count;
  return hand_back(&space, &made, &origins, rows);
}
