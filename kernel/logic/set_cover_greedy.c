/* Chvátal's greedy cover (1979): always the set that covers the most new elements for its cost. */
#include "kernel/logic/lazy_greedy.h"
#include "kernel/logic/set_cover_core.h"

typedef struct greedy_cover {
  bit_matrix sets;
  const uint32_t *costs;
  uint64_t *covered;
} greedy_cover;

/* Positive floats order as their bits do, and a set that costs nothing is worth infinitely much. */
static uint64_t worth_of(void *context, uint32_t set) {
  const greedy_cover *work = context;
  size_t added = 0;
  for (size_t word = 0; word < work->sets.stride; word++)
    added += count_ones(matrix_row(&work->sets, set)[word] & ~work->covered[word]);
  float worth = added ? (float)added / (float)cost_in(work->costs, set) : 0;
  uint32_t bits;
  memcpy(&bits, &worth, sizeof bits);
  return bits;
}

static void take_set(void *context, uint32_t set) {
  const greedy_cover *work = context;
  for (size_t word = 0; word < work->sets.stride; word++)
    work->covered[word] |= matrix_row(&work->sets, set)[word];
}

cm_status set_cover_greedy(job *job, arena *arena, cover_problem problem, set_cover *cover) {
  struct arena *own;
  greedy_cover work = {.costs = problem.costs};
  uint32_t *order;
  size_t useful;
  NEED(own = arena_child(arena));
  TRY(cover_list_sets(own, problem, &work.sets));
  ALLOC(own, work.covered, work.sets.stride);
  ALLOC(own, order, work.sets.rows);
  TRY(order_by_gain(job, &(goal_counter){&work, worth_of, .take = take_set}, work.sets.rows, 0,
                    order, &useful));
  *cover = (set_cover){.sets = {arena_copy(arena, order, useful, sizeof *order), useful, useful}};
  NEED(cover->sets.items);
  cover_finish(problem, cover);
  arena_free(own);
  return CM_OK;
}
