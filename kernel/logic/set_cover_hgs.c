/* Harrold, Gupta and Soffa's heuristic (1993): covers the elements that have the fewest sets first,
   each time with the set that most of those have. */
#include "kernel/logic/set_cover_core.h"

#include "base/sort.h"

typedef struct hgs_state {
  const bit_matrix *covers;
  uint64_t *order; /* the uncovered elements, rising: each one's number of sets, then itself */
  size_t uncovered;
  uint32_t *votes; /* for each set */
  bit_matrix tied; /* one row: the sets that are still in question */
} hgs_state;

static void keep_most_voted(hgs_state *state, uint32_t most) {
  FOR_EACH_ONE (set, &state->tied, 0) {
    if (state->votes[set] < most)
      state->tied.words[set / WORD_BITS] ^= UINT64_C(1) << set % WORD_BITS;
    state->votes[set] = 0;
  }
}

/* A tie goes on to the elements with the next number of sets, and in the end to the first set. */
static size_t select_set(hgs_state *state) {
  const bit_matrix *covers = state->covers;
  for (size_t set = 0; set < covers->columns; set++)
    bit_set(state->tied.words, set);
  for (size_t next = 0; next < state->uncovered && row_count_ones(&state->tied, 0) > 1;) {
    uint32_t most = 0;
    for (uint64_t size = state->order[next] >> 32;
         next < state->uncovered && state->order[next] >> 32 == size; next++) {
      const uint64_t *row = matrix_row(covers, (uint32_t)state->order[next]);
      for (size_t word = 0; word < covers->stride; word++)
        for (uint64_t sets = row[word] & state->tied.words[word]; sets; sets &= sets - 1) {
          uint32_t votes = ++state->votes[word * WORD_BITS + lowest_one(sets)];
          most = MAX(most, votes);
        }
    }
    keep_most_voted(state, most);
  }
  return row_next_one(&state->tied, 0, 0);
}

cm_status set_cover_hgs(job *job, arena *arena, cover_problem problem, set_cover *cover) {
  hgs_state state = {problem.covers, .uncovered = 0};
  struct arena *own;
  *cover = (set_cover){0};
  NEED(own = arena_child(arena));
  ALLOC(own, state.order, state.covers->rows);
  ALLOC(own, state.votes, state.covers->columns);
  TRY(matrix_open(own, 1, state.covers->columns, &state.tied));
  for (size_t element = 0; element < state.covers->rows; element++) {
    uint64_t sets = row_count_ones(state.covers, element);
    if (sets)
      state.order[state.uncovered++] = sets << 32 | element;
  }
  sort_words(state.order, state.uncovered);
  while (state.uncovered) {
    TRY(job_poll(job));
    size_t set = select_set(&state), left = 0;
    PUSH(arena, cover->sets, (uint32_t)set);
    for (size_t i = 0; i < state.uncovered; i++)
      if (!bit_get(matrix_row(state.covers, (uint32_t)state.order[i]), set))
        state.order[left++] = state.order[i];
    state.uncovered = left;
  }
  cover_finish(problem, cover);
  arena_free(own);
  return CM_OK;
}
