#include "kernel/machine/determinize.h"

#include "base/sort.h"
#include "kernel/machine/limits.h"

typedef struct subsets {
  const graph *given;
  graph *paths;
  arena *scratch;
  map keys;
  index_list members, ends; /* the nodes of each set in turn, and where each set ends */
  LIST(uint64_t) moves;     /* out of the set at hand: a transition, then a target */
} subsets;

/* Finds or adds the set of the members that follow the last set. */
static cm_status file_set(subsets *sets, uint32_t depth, uint32_t *index) {
  size_t known = sets->ends.count, start = known ? sets->ends.items[known - 1] : 0;
  const uint32_t *members = sets->members.items + start;
  node fresh = sets->given->nodes.items[*members];
  fresh.depth = depth;
  slice key = {(const char *)members, (sets->members.count - start) * sizeof *members};
  TRY(graph_intern(sets->paths, &sets->keys, key, fresh, index));
  if (*index < known)
    sets->members.count = start;
  else
    PUSH(sets->scratch, sets->ends, (uint32_t)sets->members.count);
  return CM_OK;
}

static cm_status expand(subsets *sets, uint32_t from) {
  const graph *given = sets->given;
  sets->moves.count = 0;
  for (size_t i = from ? sets->ends.items[from - 1] : 0; i < sets->ends.items[from]; i++)
    FOR_ARCS_FROM(step, given, sets->members.items[i])
  PUSH(sets->scratch, sets->moves, (uint64_t)step->transition << 32 | step->to);
  const uint64_t *moves = sets->moves.items;
  sort_words(sets->moves.items, sets->moves.count);
  for (size_t i = 0; i < sets->moves.count; i++) {
    uint32_t transition = (uint32_t)(moves[i] >> 32), to;
    if (i == 0 || moves[i] != moves[i - 1])
      PUSH(sets->scratch, sets->members, (uint32_t)moves[i]);
    if (i + 1 < sets->moves.count && moves[i + 1] >> 32 == transition)
      continue;
    TRY(file_set(sets, sets->paths->nodes.items[from].depth + 1, &to));
    PUSH(sets->paths->arena, sets->paths->arcs, (arc){from, to, transition, NO_INDEX});
  }
  return CM_OK;
}

cm_status graph_determinize(job *job, const graph *given, uint32_t length, graph *paths,
                            bool *exploded) {
  arena *scratch = arena_child(job->arena);
  NEED(scratch);
  *paths = (graph){.arena = job->arena};
  subsets sets = {given, paths, scratch, .keys = {.arena = scratch}};
  PUSH(scratch, sets.members, given->root);
  TRY(file_set(&sets, 0, &paths->root));
  *exploded = false;
  for (uint32_t from = 0; from < paths->nodes.count && !*exploded; from++) {
    if (paths->nodes.items[from].depth < length)
      TRY(expand(&sets, from));
    *exploded =
        sets.members.count + paths->nodes.count > LIMIT_UNFOLDING || paths->arcs.count > LIMIT_ARCS;
    TRY(job_poll(job));
  }
  arena_free(scratch);
  return graph_finish(paths);
}
