/* Searches run in lanes, for a round of fixed work at a time. After each round the lanes that are
   behind take up the leader's suite. The number of lanes follows from the task and from how long
   the search has stalled, never from the threads. */
#include "kernel/array/shrink.h"

#include "kernel/array/blueprint.h"
#include "kernel/array/search.h"
#include "partition/workers.h"

enum {
  MOST_LANES = 16,
  ROUNDS_PER_UNIT = 16,
  LONGEST_ROUND = 10000000,
  LONGEST_RECIPE = 100000000
};

/* From this unit of work on, a second thread is worth starting. */
static const uint64_t PARALLEL_UNIT = 100000000;

/* Each time a lane has gone this long without a smaller suite, the lanes double. */
static const uint64_t STALL = 4000000000;

/* For the rows of all lanes, in cells and words. */
static const uint64_t MOST_BOARD_SIZE = 20000000;

typedef struct team {
  const space *space;
  budget *limit;
  arena *arena;
  search *lanes[MOST_LANES];
  uint64_t done[MOST_LANES]; /* each lane's work in the last round */
  size_t count;
  rowset *best;
  size_t enough;
  uint64_t round, work, stalled;
} team;

/* Each lane has an arena to itself, so that no two share a cache line. */
static cm_status add_lanes(team *all, size_t wanted) {
  uint64_t size = all->best->count * (all->space->columns + all->space->words);
  for (; all->count < MIN(wanted, MOST_LANES); all->count++) {
    if (all->count > 1 && (all->count + 1) * size > MOST_BOARD_SIZE)
      break;
    arena *own = arena_child(all->arena);
    NEED(own);
    ALLOC(own, all->lanes[all->count], 1);
    TRY(search_open(own, all->space, all->best->count, rng_stream(all->limit->seed, all->count + 1),
                    all->lanes[all->count]));
  }
  return CM_OK;
}

static cm_status run_lane(void *context, size_t index, size_t worker) {
  (void)worker;
  team *all = context;
  search *lane = all->lanes[index];
  uint64_t before = search_work(lane);
  if (lane->best.count != all->best->count)
    TRY(search_adopt(lane, all->best));
  TRY(search_run(lane, MAX(before + all->round, search_work(lane) + all->round / 2), all->enough));
  all->done[index] = search_work(lane) - before;
  return CM_OK;
}

static cm_status run_round(team *all) {
  job *job = all->space->task->job;
  size_t workers = all->count == 1 || all->limit->alone ? 1 : usable_workers(job);
  TRY(parallel_for(job, workers, all->count, run_lane, all));
  all->stalled += all->round;
  for (size_t i = 0; i < all->count; i++) {
    const rowset *found = &all->lanes[i]->best;
    all->work += all->done[i];
    if (found->count < all->best->count) {
      TRY(rowset_assign(all->best, found->cells.items, found->count));
      all->stalled = 0;
    }
  }
  if (all->stalled >= STALL) {
    all->stalled = 0;
    TRY(add_lanes(all, 2 * all->count));
  }
  const budget *limit = all->limit;
  double part = (double)all->work / (double)limit->unit / limit->effort;
  return progress(job, "searching", limit->deadline > 0 ? -1 : MIN(part, 1));
}

cm_status shrink_rows(finder *finder, table_list *tables, size_t enough, budget *limit,
                      rowset *rows) {
  const space *space = finder->space;
  if (rows->count <= enough)
    return CM_OK;
  double tuples = 0;
  for (size_t i = 0; i < space->layers.count; i++)
    tuples += layer_tuple_count(space, &space->layers.items[i], space->layers.items[i].strength);
  budget_fit(limit, tuples, (double)rows->count);
  team all = {space,
              limit,
              arena_child(rows->arena),
              .best = rows,
              .enough = enough,
              .round = MIN(limit->unit / ROUNDS_PER_UNIT + 1, LONGEST_ROUND)};
  NEED(all.arena);
  blueprints plans;
  TRY(blueprints_open(all.arena, finder, tables, limit->seed, &plans));
  TRY(blueprints_try_formulas(&plans, rows));
  while (rows->count > enough && budget_allows(limit, all.work + plans.work)) {
    uint64_t before = plans.work;
    if (plans.work <= all.work)
      TRY(blueprints_try_recipe(&plans, MIN(MAX(all.round, plans.work / 8), LONGEST_RECIPE), rows));
    if (plans.work > before)
      continue;
    TRY(add_lanes(&all, limit->unit >= PARALLEL_UNIT ? 2 : 1));
    TRY(run_round(&all));
  }
  arena_free(all.arena);
  return CM_OK;
}
