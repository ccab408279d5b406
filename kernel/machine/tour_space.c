#include "kernel/machine/tour_space.h"

#include "kernel/machine/limits.h"

enum { STEPS_BETWEEN_POLLS = 1 << 16 };

/* Without exits, a tour ends early only where it has used up every way on. */
static cm_status find_stops(tour_space *space) {
  graph *paths = &space->paths;
  arena *arena = space->reach->job->arena;
  if (!space->reach->has_exits) {
    space->shortest = space->longest;
    for (size_t i = 0; i < paths->nodes.count; i++) {
      node *path = &paths->nodes.items[i];
      uint64_t needed = (uint64_t)(out_degree(paths, i)) * space->max_repeat;
      needed = MAX(needed, MAX(path->depth, 1));
      path->final = needed < space->longest;
      space->shortest = (uint32_t)MIN(space->shortest, needed);
    }
    TRY(graph_finish(paths));
  }
  ALLOC(arena, space->to_stop, paths->nodes.count);
  for (size_t i = 0; i < paths->nodes.count; i++)
    space->to_stop[i] = paths->nodes.items[i].to_end;
  return CM_OK;
}

/* No path is longer than the steps that it can make within each component, and from one to the
   next. Components are numbered downwards in the order that paths pass through them. */
static cm_status longest_path(const reachability *reach, uint64_t max_repeat, uint64_t *longest) {
  const graph *states = &reach->states;
  arena *arena = reach->job->arena;
  uint32_t *components;
  uint64_t *lengths;
  TRY(graph_components(arena, states, &components));
  ALLOC(arena, lengths, states->nodes.count + 1);
  graph between = {.arena = arena};
  for (size_t i = 0; i <= states->nodes.count; i++)
    PUSH(arena, between.nodes, (node){0});
  FOR_ARCS(step, states)
  PUSH(arena, between.arcs, (arc){components[step->from], components[step->to], 0, NO_INDEX});
  TRY(graph_finish(&between));
  for (uint32_t from = 0; from < between.nodes.count; from++) {
    uint64_t within = 0, onwards = 0;
    FOR_ARCS_FROM(step, &between, from)
    if (step->to == from)
      within += max_repeat;
    else
      onwards = MAX(onwards, lengths[step->to] + 1);
    lengths[from] = within + onwards;
  }
  *longest = lengths[components[states->root]];
  return CM_OK;
}

cm_status tour_space_open(reachability *reach, tour_space *space) {
  const settings *settings = reach->request->settings;
  uint64_t length = settings->max_length ? settings->max_length : DEFAULT_TOUR_LENGTH;
  uint64_t max_repeat = MIN(settings->max_repeat, LIMIT_TOUR_LENGTH + 1), longest;
  TRY(longest_path(reach, max_repeat, &longest));
  longest = MAX(MIN(longest, length), 1);
  if (longest > LIMIT_TOUR_LENGTH)
    return refuse(reach->job, NOWHERE, "a tour has at most %s steps; lower --max-length",
                  grouped(LIMIT_TOUR_LENGTH).text);
  reach->max_length = (uint32_t)MIN(length, FAR);
  *space = (tour_space){reach, .shortest = 1, (uint32_t)longest, (uint32_t)max_repeat, NULL};
  graph whole;
  TRY(unfold_paths(&reach->data, &reach->states, space->longest, &whole));
  TRY(graph_trim(reach->job->arena, &whole, space->longest, &space->paths));
  return find_stops(space);
}

cm_status iterator_open(arena *arena, const tour_space *space, tour_iterator *path) {
  *path = (tour_iterator){space, .length = space->shortest};
  ALLOC(arena, path->arcs, space->longest);
  ALLOC(arena, path->steps, space->longest);
  ALLOC(arena, path->nodes, space->longest + 1);
  ALLOC(arena, path->uses, space->reach->machine->transitions.count);
  path->nodes[0] = space->paths.root;
  return CM_OK;
}

bool iterator_is_stuck(const tour_iterator *path) {
  const graph *paths = &path->space->paths;
  FOR_ARCS_FROM(step, paths, path->nodes[path->depth])
  if (path->uses[step->transition] < path->space->max_repeat)
    return false;
  return true;
}

cm_status iterator_settle(tour_iterator *path) {
  for (size_t steps = 0; !iterator_is_done(path) && !iterator_at_tour(path); steps++) {
    if (steps % STEPS_BETWEEN_POLLS == 0)
      TRY(job_poll(path->space->reach->job));
    iterator_advance(path);
  }
  return CM_OK;
}

static void iterator_reset(tour_iterator *path, uint32_t length) {
  while (path->depth)
    iterator_pop(path);
  path->length = length;
}

void iterator_copy(tour_iterator *path, const tour_iterator *original) {
  iterator_reset(path, original->length);
  while (path->depth < original->depth)
    iterator_push(path, original->arcs[path->depth]);
}

bool iterator_follow(tour_iterator *path, const test *walked) {
  const graph *paths = &path->space->paths;
  iterator_reset(path, walked->step_count);
  if (iterator_is_done(path))
    return false;
  for (uint32_t i = 0; i < walked->step_count; i++) {
    uint32_t index = paths->first_out[path->nodes[i]], end = paths->first_out[path->nodes[i] + 1];
    while (index < end && paths->arcs.items[index].transition != walked->steps[i])
      index++;
    if (!iterator_enter(path, index) || path->arcs[i] != index)
      return false;
  }
  return iterator_at_tour(path);
}
