/* Chvátal's greedy cover (1979), evaluated lazily: what a set adds only falls as others are taken.
 */
#include "kernel/logic/set_cover_core.h"

#include "base/heap.h"

/* Orders by cost for each new element, then by number. Positive floats order as their bits do. */
static uint64_t rank_of(cover_problem problem, uint32_t set, size_t gain) {
  float price = (float)((double)cost_in(problem.costs, set) / (double)gain);
  uint32_t bits;
  memcpy(&bits, &price, sizeof bits);
  return (uint64_t)bits << 32 | set;
}

static size_t count_new(const bit_matrix *sets, uint32_t set, const uint64_t *covered) {
  size_t count = 0;
  for (size_t word = 0; word < sets->stride; word++)
    count += count_ones(matrix_row(sets, set)[word] & ~covered[word]);
  return count;
}

cm_status set_cover_greedy(job *job, arena *arena, cover_problem problem, set_cover *cover) {
  struct arena *own;
  bit_matrix sets;
  uint64_t *covered;
  word_heap waiting = {0};
  *cover = (set_cover){0};
  NEED(own = arena_child(arena));
  TRY(matrix_transpose(own, problem.covers, NULL, problem.covers->rows, &sets));
  ALLOC(own, covered, sets.stride);
  for (uint32_t set = 0; set < sets.rows; set++)
    TRY(heap_push(own, &waiting, set));
  for (size_t left = sets.columns; left;) {
    TRY(job_poll(job));
    uint32_t set = (uint32_t)heap_pop(&waiting);
    size_t gain = count_new(&sets, set, covered);
    if (gain && waiting.count && waiting.items[0] < rank_of(problem, set, gain)) {
      TRY(heap_push(own, &waiting, rank_of(problem, set, gain)));
    } else if (gain) {
      PUSH(arena, cover->sets, set);
      left -= gain;
      for (size_t word = 0; word < sets.stride; word++)
        covered[word] |= matrix_row(&sets, set)[word];
    }
  }
  cover_finish(problem, cover);
  arena_free(own);
  return CM_OK;
}
