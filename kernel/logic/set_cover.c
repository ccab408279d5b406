#include "kernel/logic/set_cover.h"

#include <assert.h>

#include "base/sort.h"
#include "kernel/logic/set_cover_core.h"

enum {
  FIRST_TURN = 100000, /* the work of each method */
  TURN_GROWTH = 4,     /* from one turn to the next */
};

/* Search finds small covers and branching proves them. Which one is needed is not known, so they
   take turns of growing length. */
static cm_status solve_core(arena *scratch, cover_core *core, uint64_t budget, uint64_t seed) {
  TRY(cover_search(scratch, core, 0, seed));
  for (uint64_t turn = FIRST_TURN; !core_is_solved(core) && core->work < budget;
       turn = saturating_multiply(turn, TURN_GROWTH)) {
    uint64_t share = MIN(turn, divide_up(budget - core->work, 2));
    arena_clear(scratch);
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
  TRY(solve_core(scratch, &core, budget, seed));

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
