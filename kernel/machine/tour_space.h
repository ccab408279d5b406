/* The paths of the strategy `tours`, as one tree for each length, and a place in such a tree. */
#pragma once

#include "kernel/machine/reachability.h"

typedef struct tour_space {
  const reachability *reach;
  graph paths; /* a node's arcs have different transitions, in the order declared */
  uint32_t shortest, longest, max_repeat;
  uint32_t *to_stop; /* for each node, the fewest steps to where a tour may end */
} tour_space;

/* In the job's arena. */
cm_status tour_space_open(reachability *reach, tour_space *space);

/* Stands on a path of up to `length` steps, from which a tour of just that length may follow. */
typedef struct tour_iterator {
  const tour_space *space;
  uint32_t length, depth;
  uint32_t *arcs, *steps; /* of the path: its arcs, and their transitions */
  uint32_t *nodes;        /* the root, then where each step leads */
  uint32_t *uses;         /* for each transition, how often the path takes it */
} tour_iterator;

/* It starts on the empty path, in the tree of the shortest tours. */
cm_status iterator_open(arena *arena, const tour_space *space, tour_iterator *path);

static inline void iterator_push(tour_iterator *path, uint32_t index) {
  const arc *step = &path->space->paths.arcs.items[index];
  path->arcs[path->depth] = index;
  path->steps[path->depth] = step->transition;
  path->nodes[++path->depth] = step->to;
  path->uses[step->transition]++;
}

static inline uint32_t iterator_pop(tour_iterator *path) {
  path->uses[path->steps[--path->depth]]--;
  return path->arcs[path->depth];
}

/* Without exits, a path of the greatest length is a tour wherever it ends. */
static inline bool ends_anywhere(const tour_space *space, uint32_t length) {
  return !space->reach->has_exits && length == space->longest;
}

/* Takes the first arc from `index` on that may lead to a tour. */
static inline bool iterator_enter(tour_iterator *path, uint32_t index) {
  const tour_space *space = path->space;
  uint32_t end = space->paths.first_out[path->nodes[path->depth] + 1];
  uint32_t room = ends_anywhere(space, path->length) ? UINT32_MAX : path->length - path->depth;
  for (; index < end; index++) {
    const arc *step = &space->paths.arcs.items[index];
    if (path->uses[step->transition] < space->max_repeat && space->to_stop[step->to] < room) {
      iterator_push(path, index);
      return true;
    }
  }
  return false;
}

/* Both move on in preorder: the one past all that extends the path, the other to the very next
   path. At the end of the tree they return false, and stand on the empty path. */
static inline bool iterator_skip(tour_iterator *path) {
  while (path->depth)
    if (iterator_enter(path, iterator_pop(path) + 1))
      return true;
  return false;
}

static inline bool iterator_step(tour_iterator *path) {
  return (path->depth < path->length &&
          iterator_enter(path, path->space->paths.first_out[path->nodes[path->depth]])) ||
         iterator_skip(path);
}

bool iterator_is_stuck(const tour_iterator *path);

static inline bool iterator_at_tour(const tour_iterator *path) {
  const tour_space *space = path->space;
  return path->depth == path->length &&
         (space->reach->has_exits || path->length == space->longest || iterator_is_stuck(path));
}

static inline bool iterator_is_done(const tour_iterator *path) {
  return path->length > path->space->longest;
}

/* Steps on, into the next length's tree if need be. */
static inline void iterator_advance(tour_iterator *path) { path->length += !iterator_step(path); }

/* Stays on a tour, or else advances to the next one, or until it is done. */
cm_status iterator_settle(tour_iterator *path);

void iterator_copy(tour_iterator *path, const tour_iterator *original);

/* Moves to a test's path; false if that is no tour of the space. */
bool iterator_follow(tour_iterator *path, const test *walked);

static inline test iterator_tour(const tour_iterator *path) {
  return (test){.steps = path->steps, .step_count = path->depth};
}
