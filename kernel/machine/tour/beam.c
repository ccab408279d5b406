/* A breadth-first search of (node, length of the test, goals reached), one unit of cost at a time,
   that keeps the partial routes with the most goals. */
#include "kernel/machine/tour/route.h"

#include "base/bits.h"
#include "base/sort.h"

/* The last move of a partial route. */
typedef struct beam_link {
  uint32_t before, move;
} beam_link;

/* A partial route is these words, then a bit for each goal. All from PLACE on is its key. */
enum { LINK, LEFT, PLACE, GOALS };

typedef LIST(uint64_t) partial_list;

typedef struct route_beam {
  routing_problem *problem;
  arena *scratch;
  size_t words, ceiling, cost; /* `cost` is that of the routes in `next` */
  partial_list now, next, ranks;
  LIST(beam_link) links;
  map seen;
} route_beam;

static cm_status extend(route_beam *search, const uint64_t *partial, uint32_t move) {
  routing_problem *problem = search->problem;
  const graph *digraph = problem->digraph;
  RESERVE(search->scratch, search->next, search->next.count + search->words);
  uint64_t *longer = search->next.items + search->next.count;
  memcpy(longer, partial, search->words * sizeof *longer);
  uint32_t at = digraph->root, length = 0;
  if (move != ROUTE_RESET) {
    const arc *step = &digraph->arcs.items[move];
    at = step->to;
    length = problem->max_length == FAR ? 1 : (uint32_t)(partial[PLACE] >> 32) + 1;
    if (step->goal != NO_INDEX && !bit_get(longer + GOALS, step->goal)) {
      bit_set(longer + GOALS, step->goal);
      longer[LEFT]--;
    }
  }
  longer[PLACE] = (uint64_t)length << 32 | at;
  uint32_t to_end = digraph->nodes.items[at].to_end;
  uint64_t to_come = length || longer[LEFT] ? MAX(longer[LEFT], to_end) + 1 : 0;
  problem->work += BEAM_MOVE_WORK + search->words;
  if (length + to_end > problem->max_length || search->cost + to_come >= search->ceiling)
    return CM_OK;
  size_t known = search->seen.count;
  slice key = {(const char *)(longer + PLACE), (search->words - PLACE) * sizeof *longer};
  TRY(map_intern(&search->seen, key, &(uint32_t){0}));
  if (search->seen.count == known)
    return CM_OK;
  longer[LINK] = search->links.count;
  PUSH(search->scratch, search->links, (beam_link){(uint32_t)partial[LINK], move});
  search->next.count += search->words;
  return CM_OK;
}

static cm_status extend_all(route_beam *search) {
  const graph *digraph = search->problem->digraph;
  search->next.count = 0;
  search->cost++;
  for (size_t i = 0; i < search->now.count; i += search->words) {
    const uint64_t *partial = search->now.items + i;
    uint32_t at = (uint32_t)partial[PLACE];
    for (uint32_t move = digraph->first_out[at]; move < digraph->first_out[at + 1]; move++)
      TRY(extend(search, partial, move));
    if (digraph->nodes.items[at].final && partial[PLACE] >> 32)
      TRY(extend(search, partial, ROUTE_RESET));
  }
  return job_poll(search->problem->job);
}

/* Moves the best of `next` into `now`, the very best first; ties fall at random. */
static cm_status keep_best(route_beam *search, size_t width) {
  size_t words = search->words, count = search->next.count / words;
  search->ranks.count = search->now.count = 0;
  for (uint64_t i = 0; i < count; i++) {
    const uint64_t *partial = search->next.items + i * words;
    bool done = !partial[LEFT] && !(partial[PLACE] >> 32);
    uint64_t luck = rng_next(&search->problem->random) >> 48;
    PUSH(search->scratch, search->ranks, (done ? 0 : (partial[LEFT] + 1) << 48 | luck << 32) | i);
  }
  sort_words(search->ranks.items, count);
  for (size_t i = 0; i < MIN(count, width); i++)
    for (size_t word = 0; word < words; word++)
      PUSH(search->scratch, search->now,
           search->next.items[(uint32_t)search->ranks.items[i] * words + word]);
  return CM_OK;
}

cm_status beam_route(routing_problem *problem, size_t width, size_t ceiling, arena *arena,
                     route *found, bool *exact) {
  route_beam search = {problem, arena, GOALS + words_for(problem->goal_count), ceiling,
                       .seen = {.arena = arena}};
  for (size_t word = 0; word < search.words; word++)
    PUSH(arena, search.now,
         word == LEFT    ? problem->goal_count
         : word == PLACE ? problem->digraph->root
                         : 0);
  for (*exact = true; search.now.count;) {
    const uint64_t *best = search.now.items;
    if (!best[LEFT] && !(best[PLACE] >> 32)) {
      ALLOC(arena, found->items, search.cost);
      found->count = found->capacity = search.cost;
      for (size_t i = search.cost, at = best[LINK]; i > 0; at = search.links.items[at].before)
        found->items[--i] = search.links.items[at].move;
      break;
    }
    TRY(extend_all(&search));
    *exact &= search.next.count <= width * search.words;
    TRY(keep_best(&search, width));
  }
  return CM_OK;
}
