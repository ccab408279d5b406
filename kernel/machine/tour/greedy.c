#include "kernel/machine/tour/route.h"

/* The arcs that all searches for a nearest goal may look at together, and that one always may. */
enum { ARCS_IN_ALL = 200000000, ARCS_AT_LEAST = 500 };

typedef struct visit {
  uint32_t search; /* the last one that came here */
  uint32_t distance, way_in;
} visit;

typedef struct rambler {
  errand *task;
  arena *arena;
  route *found;
  bool *reached; /* for each goal */
  size_t left;
  uint32_t at, length; /* of the test at hand */
  size_t shallowest;   /* within `by_depth`: no node before it has an arc with an open goal */
  uint32_t searches, *queue;
  visit *visits;
} rambler;

static bool is_open(const rambler *walk, const arc *step) {
  return step->goal != NO_INDEX && !walk->reached[step->goal];
}

static uint32_t shallowest_open(rambler *walk) {
  const graph *places = walk->task->places;
  for (;; walk->shallowest++) {
    const uint32_t *first = places->first_out + places->by_depth.items[walk->shallowest];
    for (uint32_t i = first[0]; i < first[1]; i++)
      if (is_open(walk, &places->arcs.items[i]))
        return i;
  }
}

/* An open arc no further than `radius` that the test has room for, or NO_INDEX. */
static uint32_t nearest_open(rambler *walk, uint32_t radius) {
  errand *task = walk->task;
  const graph *places = task->places;
  uint64_t stop = task->work + MAX(ARCS_IN_ALL / task->goal_count, ARCS_AT_LEAST);
  walk->queue[0] = walk->at;
  walk->visits[walk->at] = (visit){++walk->searches, 0, NO_INDEX};
  for (size_t head = 0, count = 1; head < count && task->work < stop; head++) {
    uint32_t at = walk->queue[head], distance = walk->visits[at].distance;
    uint32_t first = places->first_out[at], degree = places->first_out[at + 1] - first;
    uint32_t turn = rng_below(&task->random, degree);
    for (uint32_t i = 0; i < degree && distance <= radius; i++, task->work++) {
      uint32_t index = first + (i + turn < degree ? i + turn : i + turn - degree);
      const arc *step = &places->arcs.items[index];
      if (walk->length + distance + 1 + places->nodes.items[step->to].to_end > task->max_length)
        continue;
      if (is_open(walk, step))
        return index;
      if (walk->visits[step->to].search != walk->searches) {
        walk->visits[step->to] = (visit){walk->searches, distance + 1, index};
        walk->queue[count++] = step->to;
      }
    }
  }
  return NO_INDEX;
}

/* Accounts for the arcs that the route has gained since it was `start` long. */
static cm_status advance(rambler *walk, size_t start) {
  for (size_t i = start; i < walk->found->count; i++) {
    const arc *step = &walk->task->places->arcs.items[walk->found->items[i]];
    if (is_open(walk, step)) {
      walk->reached[step->goal] = true;
      walk->left--;
    }
    walk->at = step->to;
    walk->length++;
  }
  return route_admit(walk->task->job, walk->found->count);
}

static cm_status go_near(rambler *walk, uint32_t target) {
  const arc *arcs = walk->task->places->arcs.items;
  route *found = walk->found;
  size_t start = found->count, end = start + walk->visits[arcs[target].from].distance + 1;
  RESERVE(walk->arena, *found, end);
  found->count = end;
  for (uint32_t step = target; end > start; step = walk->visits[arcs[step].from].way_in)
    found->items[--end] = step;
  return advance(walk, start);
}

static cm_status go_from_root(rambler *walk, uint32_t target) {
  const graph *places = walk->task->places;
  size_t start = walk->found->count;
  TRY(append_way_in(walk->arena, places, places->arcs.items[target].from, walk->found));
  PUSH(walk->arena, *walk->found, target);
  return advance(walk, start);
}

static cm_status end_test(rambler *walk) {
  size_t start = walk->found->count;
  TRY(append_way_out(walk->arena, walk->task->places, walk->at, walk->found));
  TRY(advance(walk, start));
  PUSH(walk->arena, *walk->found, ROUTE_RESET);
  walk->at = walk->task->places->root;
  walk->length = 0;
  return CM_OK;
}

cm_status greedy_route(errand *task, arena *arena, route *found) {
  const graph *places = task->places;
  rambler walk = {task, arena, found, .left = task->goal_count, .at = places->root};
  ALLOC(arena, walk.reached, task->goal_count);
  ALLOC(arena, walk.queue, places->nodes.count);
  ALLOC(arena, walk.visits, places->nodes.count);
  task->work += places->nodes.count + places->arcs.count;
  while (walk.left) {
    uint32_t fresh = shallowest_open(&walk);
    uint32_t by_reset = places->nodes.items[walk.at].to_end + 1 +
                        places->nodes.items[places->arcs.items[fresh].from].depth;
    uint32_t near = nearest_open(&walk, by_reset);
    if (near != NO_INDEX)
      TRY(go_near(&walk, near));
    else
      TRY(walk.length ? end_test(&walk) : go_from_root(&walk, fresh));
    TRY(job_poll(task->job));
  }
  return walk.length ? end_test(&walk) : CM_OK;
}
