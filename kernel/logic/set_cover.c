#include "kernel/logic/set_cover.h"

#include <assert.h>
#include <stdalign.h>

#include "base/sort.h"
#include "kernel/logic/set_cover_core.h"
#include "partition/workers.h"

enum {
  FIRST_TURN = 100000, /* the work of each method */
  TURN_GROWTH = 4,     /* from one turn to the next */
  TURN_WORTH_THREADS = 20000000,
};

/* Search and branching side by side, each on a copy of the core's best cover. */
typedef struct shared_turn {
  struct {
    alignas(CACHE_LINE) cover_core core;
    arena *arena;
  } lanes[2];
  uint64_t until, seed;
} shared_turn;

static cm_status run_lane(void *context, size_t lane, size_t worker) {
  (void)worker;
  shared_turn *turn = context;
  cover_core *core = &turn->lanes[lane].core;
  return lane ? cover_branch(turn->lanes[lane].arena, core, turn->until)
              : cover_search(turn->lanes[lane].arena, core, turn->until, turn->seed);
}

static cm_status share_turn(arena *scratch, cover_core *core, uint64_t share, uint64_t seed) {
  shared_turn turn = {.until = saturating_add(core->work, share), .seed = seed};
  for (size_t i = 0; i < COUNT_OF(turn.lanes); i++) {
    turn.lanes[i].core = *core;
    NEED(turn.lanes[i].arena = arena_child(scratch));
    NEED(turn.lanes[i].core.best.items =
             arena_copy(scratch, core->best.items, core->set_count, sizeof *core->best.items));
  }
  TRY(parallel_for(core->job, MIN(usable_workers(core->job), COUNT_OF(turn.lanes)),
                   COUNT_OF(turn.lanes), run_lane, &turn));
  const cover_core *searched = &turn.lanes[0].core, *branched = &turn.lanes[1].core;
  const cover_core *better = branched->best_cost < searched->best_cost ? branched : searched;
  memcpy(core->best.items, better->best.items, better->best.count * sizeof *better->best.items);
  core->best.count = better->best.count;
  core->best_cost = better->best_cost;
  core->bound = branched->bound;
  core->work = searched->work + branched->work - core->work;
  return CM_OK;
}

/* Search finds small covers and branching proves them. Which one is needed is not known, so they
   take turns of growing length. */
static cm_status solve_core(arena *scratch, cover_core *core, bool may_use_threads, uint64_t budget,
                            uint64_t seed) {
  TRY(cover_search(scratch, core, 0, seed));
  for (uint64_t turn = FIRST_TURN; !core_is_solved(core) && core->work < budget;
       turn = saturating_multiply(turn, TURN_GROWTH)) {
    uint64_t share = MIN(turn, divide_up(budget - core->work, 2));
    arena_clear(scratch);
    if (may_use_threads && share >= TURN_WORTH_THREADS) {
      TRY(share_turn(scratch, core, share, seed + turn));
      continue;
    }
    TRY(cover_search(scratch, core, core->work + share, seed + turn));
    if (!core_is_solved(core))
      TRY(cover_branch(scratch, core, saturating_add(core->work, share)));
  }
  return CM_OK;
}

cm_status cover_list_sets(arena *arena, cover_problem problem, bit_matrix *sets) {
  if (!problem.sets)
    return matrix_transpose(arena, problem.covers, NULL, problem.covers->rows, sets);
  *sets = *problem.sets;
  return CM_OK;
}

void cover_finish(cover_problem problem, set_cover *cover) {
  sort_indexes(cover->sets.items, cover->sets.count, NULL, NULL);
  for (size_t i = 0; i < cover->sets.count; i++)
    cover->cost += cost_in(problem.costs, cover->sets.items[i]);
}

cm_status set_cover_cheapest(job *job, arena *arena, cover_problem problem, uint64_t budget,
                             uint64_t seed, set_cover *cover) {
  struct arena *own, *scratch;
  NEED(own = arena_child(arena));
  NEED(scratch = arena_child(own));
  cover_core core = {.job = job};
  index_list essential = {0};
  TRY(cover_reduce(own, problem, &essential, &core));
  TRY(solve_core(scratch, &core, problem.may_use_threads, budget, seed));

  assert(core.best_cost >= core.bound);
  *cover = (set_cover){.work = MIN(core.work, budget)};
  for (size_t i = 0; i < essential.count; i++)
    PUSH(arena, cover->sets, essential.items[i]);
  for (size_t i = 0; i < core.best.count; i++)
    PUSH(arena, cover->sets, core.original[core.best.items[i]]);
  cover_finish(problem, cover);
  cover->bound = cover->cost - (core.best_cost - core.bound);
  arena_free(own);
  return CM_OK;
}
