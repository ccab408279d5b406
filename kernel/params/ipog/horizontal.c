/* Each row takes the value that completes the most open tuples, with all values scored at once as
   in FIPOG (Kleine and Simos, 2018). Further sweeps let each row choose again.

   The rows of a block choose side by side, from the counts as they were before it. A block is a
   small part of all rows, so few of them have a stem in common. */
#include <string.h>

#include "kernel/params/ipog/growth.h"
#include "partition/workers.h"

typedef uint8_t count_vector __attribute__((vector_size(COUNTS_AT_ONCE), aligned(1), may_alias));

typedef enum sweep_kind {
  COUNTING, /* the rows that have the new column fixed */
  FILLING,  /* the others */
  REFINING  /* those again */
} sweep_kind;

/* A row of the block. */
typedef struct row_choice {
  uint32_t row;
  uint32_t from, to; /* its value that is counted, and the one that is to be; or NO_INDEX */
  stem_cell *view;
  uint32_t *gains; /* for each value, the tuples that would be open without it */
} row_choice;

typedef struct row_sweep {
  array_growth *growth;
  column_tuples *tuples;
  uint32_t column;
  size_t lanes, lane_rows, workers;
  worker_pool *pool;
  uint64_t refining;
  bool *movable; /* for each row */
  sweep_kind kind;
  size_t first, end;   /* the block */
  row_choice *choices; /* for those of its rows that take part */
  size_t count;
  size_t changes; /* in this sweep */
} row_sweep;

static void add_gains(row_choice *choices, size_t count, size_t first_value, count_vector *sums) {
  for (size_t r = 0; r < count; r++) {
    for (size_t i = 0; i < COUNTS_AT_ONCE; i++)
      choices[r].gains[first_value + i] += sums[r][i];
    sums[r] = (count_vector){0};
  }
}

static count_vector score_line(const column_tuples *tuples, const set_group *group, size_t end,
                               const stem_cell *view, size_t first_value, count_vector own) {
  count_vector sum = {0};
  size_t line;
  if (find_line(tuples, group, view, &line))
    for (const stem_cell *each = view + group->next; each < view + end; each++)
      if (each->value != NO_INDEX)
        sum -= (count_vector)(*(const count_vector *)(tuples->counts +
                                                      (line + first_value + each->offset)) == own);
  return sum;
}

/* A group at a time for all the rows, so that its counts stay in the cache. */
static void score_values(const row_sweep *sweep, row_choice *choices, size_t count,
                         size_t first_value) {
  const column_tuples *tuples = sweep->tuples;
  count_vector sums[MOST_LANE_ROWS], own[MOST_LANE_ROWS];
  for (size_t r = 0; r < count; r++) {
    sums[r] = own[r] = (count_vector){0};
    if (choices[r].from - first_value < COUNTS_AT_ONCE)
      own[r][choices[r].from - first_value] = 1;
    memset(choices[r].gains + first_value, 0, COUNTS_AT_ONCE * sizeof *choices[r].gains);
  }
  size_t summed = 0;
  for (size_t g = 0; g < tuples->groups.count; g++) {
    const set_group *group = &tuples->groups.items[g];
    size_t end = counting_end(tuples, group, sweep->first);
    if (summed + end - group->next > UINT8_MAX) {
      add_gains(choices, count, first_value, sums);
      summed = 0;
    }
    summed += end - group->next;
    for (size_t r = 0; end > group->next && r < count; r++)
      sums[r] += score_line(tuples, group, end, choices[r].view, first_value, own[r]);
  }
  add_gains(choices, count, first_value, sums);
}

/* The best value but the row's own, of those that gain `least`; the first from `start` on. */
static uint32_t best_value(const row_choice *choice, size_t values, size_t start, uint32_t least) {
  uint32_t best = NO_INDEX;
  for (size_t i = 0, v = start; i < values; i++, v = v + 1 < values ? v + 1 : 0)
    if (v != choice->from && choice->gains[v] != NO_INDEX && choice->gains[v] >= least) {
      best = (uint32_t)v;
      least = choice->gains[v] + 1;
    }
  return best;
}

/* A row that has free cells keeps another, unless filling it gains something. A row that has a
   value swaps it for one that is as good, which lets the search cross plateaus. */
static uint32_t least_gain(const row_sweep *sweep, const row_choice *choice) {
  if (choice->from != NO_INDEX)
    return MAX(choice->gains[choice->from], 1);
  for (size_t p = 0; p < sweep->tuples->position; p++)
    if (choice->view[p].value == NO_INDEX)
      return 1;
  return 0;
}

static void choose_value(const row_sweep *sweep, cell_fixer *fixer, row_choice *choice) {
  const column_tuples *tuples = sweep->tuples;
  literal *own = rowset_row(&sweep->growth->rows.fixed, choice->row) + sweep->column, old = *own;
  uint32_t least = least_gain(sweep, choice), start = rng_below(&fixer->random, tuples->values);
  *own = NO_INDEX;
  while ((choice->to = best_value(choice, tuples->values, start, least)) != NO_INDEX) {
    literal chosen = first_literal(tuples, tuples->position) + choice->to;
    if (fix_cells(fixer, &sweep->growth->rows, choice->row, &chosen, 1))
      return;
    choice->gains[choice->to] = NO_INDEX;
  }
  *own = old;
}

static cm_status choose_in_lane(void *context, size_t lane, size_t worker) {
  (void)worker;
  const row_sweep *sweep = context;
  const column_tuples *tuples = sweep->tuples;
  row_choice *choices = sweep->choices + lane * sweep->lane_rows;
  size_t count = MIN(sweep->lane_rows, sweep->count - lane * sweep->lane_rows);
  for (row_choice *each = choices; each < choices + count; each++) {
    const literal *fixed = rowset_row(&sweep->growth->rows.fixed, each->row);
    uint32_t value = fixed[sweep->column] == NO_INDEX
                         ? NO_INDEX
                         : fixed[sweep->column] - first_literal(tuples, tuples->position);
    view_row(tuples, fixed, each->view);
    each->from = sweep->kind == COUNTING ? NO_INDEX : value;
    each->to = value;
  }
  if (sweep->kind == COUNTING)
    return CM_OK;
  for (size_t v = 0; v < tuples->values; v += COUNTS_AT_ONCE)
    score_values(sweep, choices, count, v);
  for (size_t r = 0; r < count; r++)
    choose_value(sweep, sweep->growth->fixers[lane], &choices[r]);
  return CM_OK;
}

static cm_status recount_in_lane(void *context, size_t lane, size_t worker) {
  (void)worker;
  const row_sweep *sweep = context;
  const column_tuples *tuples = sweep->tuples;
  for (size_t g = lane; g < tuples->groups.count; g += sweep->lanes) {
    set_group *group = &tuples->groups.items[g];
    size_t end = counting_end(tuples, group, sweep->first);
    if (end == group->next)
      continue;
    for (const row_choice *each = sweep->choices; each < sweep->choices + sweep->count; each++)
      if (each->to != NO_INDEX)
        recount_row(tuples, group, end, each->view, each->from, each->to);
    if (sweep->kind != REFINING)
      retire_full_sets(tuples, group, sweep->end);
  }
  return CM_OK;
}

/* In scoring one row of the block. */
static uint64_t scoring_work(const row_sweep *sweep) {
  const column_tuples *tuples = sweep->tuples;
  uint64_t work = 2 * tuples->position + 30;
  for (size_t g = 0; g < tuples->groups.count; g++) {
    const set_group *group = &tuples->groups.items[g];
    size_t sets = counting_end(tuples, group, sweep->first) - group->next;
    work += sets ? sets + 2 + tuples->head_size : 0;
  }
  return work;
}

static cm_status run_lanes(row_sweep *sweep, uint64_t work, size_t lanes, work_function *each) {
  if (sweep->lanes > 1 && !sweep->growth->alone && lanes > 1 && work >= BLOCK_WORTH_THREADS)
    return pool_for(sweep->pool, lanes, each, sweep);
  return parallel_for(sweep->tuples->space->task->job, 1, lanes, each, sweep);
}

static cm_status sweep_block(row_sweep *sweep) {
  sweep->count = 0;
  for (size_t r = sweep->first; r < sweep->end; r++)
    if (sweep->movable[r] == (sweep->kind != COUNTING))
      sweep->choices[sweep->count++].row = (uint32_t)r;
  if (!sweep->count)
    return CM_OK;
  uint64_t work = scoring_work(sweep), changes = 0;
  TRY(run_lanes(sweep, work * sweep->count, divide_up(sweep->count, sweep->lane_rows),
                choose_in_lane));
  for (size_t r = 0; r < sweep->count; r++)
    changes += sweep->choices[r].to != NO_INDEX;
  size_t scorings = sweep->kind == COUNTING ? 0 : divide_up(sweep->tuples->values, COUNTS_AT_ONCE);
  sweep->growth->work += work * (scorings * sweep->count + changes);
  sweep->changes += changes;
  return run_lanes(sweep, work * changes, sweep->lanes, recount_in_lane);
}

/* The sweep stands for the column's progress from `done` to `until`. */
static cm_status sweep_rows(row_sweep *sweep, sweep_kind kind, double done, double until) {
  const array_growth *growth = sweep->growth;
  size_t rows = growth->rows.fixed.count;
  sweep->kind = kind;
  sweep->changes = 0;
  for (sweep->first = 0; sweep->first < rows; sweep->first = sweep->end) {
    sweep->end = MIN(sweep->first + sweep->lanes * sweep->lane_rows, rows);
    TRY(sweep_block(sweep));
    double part = done + (until - done) * (double)sweep->end / (double)rows;
    TRY(construction_progress(sweep->tuples->space->task, growth->done + growth->step * part));
  }
  return CM_OK;
}

static cm_status open_lanes(array_growth *growth, row_sweep *sweep) {
  const space *space = growth->rows.space;
  size_t block = MIN(growth->rows.fixed.count / FEWEST_BLOCKS + 1, GROWTH_LANES * MOST_LANE_ROWS);
  bool wide = block * sweep->tuples->sets >= BLOCK_WORTH_THREADS;
  sweep->lanes = wide ? MIN(divide_up(block, FEWEST_LANE_ROWS), GROWTH_LANES) : 1;
  sweep->lane_rows = MIN(divide_up(block, sweep->lanes), MOST_LANE_ROWS);
  sweep->workers = sweep->lanes == 1 || growth->alone ? 1 : usable_workers(space->task->job);
  for (size_t lane = 0; lane < sweep->lanes; lane++)
    if (!growth->fixers[lane]) {
      arena *own = arena_child(growth->arena);
      NEED(own);
      ALLOC(own, growth->fixers[lane], 1);
      TRY(cell_fixer_open(own, space, rng_stream(growth->seed, lane), growth->fixers[lane]));
    }
  return CM_OK;
}

static cm_status open_sweep(arena *scratch, row_sweep *sweep) {
  const column_tuples *tuples = sweep->tuples;
  const rowset *fixed = &sweep->growth->rows.fixed;
  TRY(open_lanes(sweep->growth, sweep));
  ALLOC(scratch, sweep->movable, fixed->count);
  for (size_t r = 0; r < fixed->count; r++)
    sweep->movable[r] = rowset_row(fixed, r)[sweep->column] == NO_INDEX;
  ALLOC(scratch, sweep->choices, sweep->lanes * sweep->lane_rows);
  for (size_t r = 0; r < sweep->lanes * sweep->lane_rows; r++) {
    ALLOC(scratch, sweep->choices[r].view, tuples->position);
    ALLOC(scratch, sweep->choices[r].gains, tuples->values + COUNTS_AT_ONCE);
  }
  return CM_OK;
}

static cm_status run_sweeps(void *context, worker_pool *pool) {
  row_sweep *sweep = context;
  const array_growth *growth = sweep->growth;
  sweep->pool = pool;
  TRY(sweep_rows(sweep, COUNTING, 0, 0));
  TRY(sweep_rows(sweep, FILLING, 0, 1));
  for (uint64_t until = growth->work + sweep->refining; sweep->changes && growth->work < until;)
    TRY(sweep_rows(sweep, REFINING, 1, 1));
  return CM_OK;
}

cm_status grow_horizontally(array_growth *growth, column_tuples *tuples, uint64_t refining) {
  arena *scratch = arena_child(growth->arena);
  NEED(scratch);
  row_sweep sweep = {growth, tuples, .column = tuples->layer->columns.items[tuples->position],
                     .refining = refining};
  TRY(open_sweep(scratch, &sweep));
  TRY(pool_run(tuples->space->task->job, MIN(sweep.workers, sweep.lanes), run_sweeps, &sweep));
  arena_free(scratch);
  return CM_OK;
}
