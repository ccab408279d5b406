/* The paths of the strategy `tours`, as one tree for each length, and a place in such a tree. */
#pragma once

#include "kernel/machine/tour/atlas.h"

typedef struct tour_space {
  const atlas *land;
  graph paths; /* a node's arcs have different transitions, in the order declared */
  uint32_t shortest, longest, max_repeat;
  uint32_t *to_stop; /* for each node, the fewest steps to where a tour may end */
} tour_space;

/* In the job's arena. */
cm_status tour_space_open(atlas *land, tour_space *space);

/* Stands on a path of up to `length` steps, from which a tour of just that length may follow. */
typedef struct walker {
  const tour_space *space;
  uint32_t length, depth;
  uint32_t *arcs, *steps; /* of the path: its arcs, and their transitions */
  uint32_t *nodes;        /* the root, then where each step leads */
  uint32_t *uses;         /* for each transition, how often the path takes it */
} walker;

/* It starts on the empty path, in the tree of the shortest tours. */
cm_status walker_open(arena *arena, const tour_space *space, walker *place);

static inline void walker_push(walker *place, uint32_t index) {
  const arc *step = &place->space->paths.arcs.items[index];
  place->arcs[place->depth] = index;
  place->steps[place->depth] = step->transition;
  place->nodes[++place->depth] = step->to;
  place->uses[step->transition]++;
}

static inline uint32_t walker_pop(walker *place) {
  place->uses[place->steps[--place->depth]]--;
  return place->arcs[place->depth];
}

/* Without exits, a path of the greatest length is a tour wherever it ends. */
static inline bool ends_anywhere(const tour_space *space, uint32_t length) {
  return !space->land->has_exits && length == space->longest;
}

/* Takes the first arc from `index` on that may lead to a tour. */
static inline bool walker_enter(walker *place, uint32_t index) {
  const tour_space *space = place->space;
  uint32_t end = space->paths.first_out[place->nodes[place->depth] + 1];
  uint32_t room = ends_anywhere(space, place->length) ? UINT32_MAX : place->length - place->depth;
  for (; index < end; index++) {
    const arc *step = &space->paths.arcs.items[index];
    if (place->uses[step->transition] < space->max_repeat && space->to_stop[step->to] < room) {
      walker_push(place, index);
      return true;
    }
  }
  return false;
}

/* Both move on in preorder: the one past all that extends the path, the other to the very next
   path. At the end of the tree they return false, and stand on the empty path. */
static inline bool walker_skip(walker *place) {
  while (place->depth)
    if (walker_enter(place, walker_pop(place) + 1))
      return true;
  return false;
}

static inline bool walker_step(walker *place) {
  return (place->depth < place->length &&
          walker_enter(place, place->space->paths.first_out[place->nodes[place->depth]])) ||
         walker_skip(place);
}

bool walker_is_stuck(const walker *place);

static inline bool walker_at_tour(const walker *place) {
  const tour_space *space = place->space;
  return place->depth == place->length &&
         (space->land->has_exits || place->length == space->longest || walker_is_stuck(place));
}

static inline bool walker_is_done(const walker *place) {
  return place->length > place->space->longest;
}

/* Steps on, into the next length's tree if need be. */
static inline void walker_advance(walker *place) { place->length += !walker_step(place); }

/* Stays on a tour, or else advances to the next one, or until it is done. */
cm_status walker_settle(walker *place);

void walker_copy(walker *place, const walker *original);

/* Moves to a test's path; false if that is no tour of the space. */
bool walker_follow(walker *place, const test *walked);

static inline test walker_tour(const walker *place) {
  return (test){.steps = place->steps, .step_count = place->depth};
}
