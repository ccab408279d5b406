#include "kernel/machine/tour/walker.h"

#include "kernel/machine/tour/limits.h"

enum { DEFAULT_LENGTH = 10, STEPS_BETWEEN_POLLS = 1 << 16 };

/* Without exits, a tour ends early only where it has used up every way on. */
static cm_status find_stops(tour_space *space) {
  graph *paths = &space->paths;
  arena *arena = space->land->job->arena;
  if (!space->land->has_exits) {
    space->shortest = space->longest;
    for (size_t i = 0; i < paths->nodes.count; i++) {
      node *place = &paths->nodes.items[i];
      uint64_t needed =
          (uint64_t)(paths->first_out[i + 1] - paths->first_out[i]) * space->max_repeat;
      needed = MAX(needed, MAX(place->depth, 1));
      place->final = needed < space->longest;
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
static cm_status longest_path(const atlas *land, uint64_t max_repeat, uint64_t *longest) {
  const graph *states = &land->states;
  arena *arena = land->job->arena;
  uint32_t *components;
  uint64_t *lengths;
  TRY(graph_components(arena, states, &components));
  ALLOC(arena, lengths, states->nodes.count + 1);
  graph between = {.arena = arena};
  for (size_t i = 0; i <= states->nodes.count; i++)
    PUSH(arena, between.nodes, (node){0});
  for (const arc *step = states->arcs.items; step < states->arcs.items + states->arcs.count; step++)
    PUSH(arena, between.arcs, (arc){components[step->from], components[step->to], 0, NO_INDEX});
  TRY(graph_finish(&between));
  for (uint32_t from = 0; from < between.nodes.count; from++) {
    uint64_t within = 0, onwards = 0;
    for (uint32_t i = between.first_out[from]; i < between.first_out[from + 1]; i++)
      if (between.arcs.items[i].to == from)
        within += max_repeat;
      else
        onwards = MAX(onwards, lengths[between.arcs.items[i].to] + 1);
    lengths[from] = within + onwards;
  }
  *longest = lengths[components[states->root]];
  return CM_OK;
}

cm_status tour_space_open(atlas *land, tour_space *space) {
  const settings *settings = land->request->settings;
  uint64_t length = settings->max_length ? settings->max_length : DEFAULT_LENGTH;
  uint64_t max_repeat = MIN(settings->max_repeat, LIMIT_TOUR_LENGTH + 1), longest;
  TRY(longest_path(land, max_repeat, &longest));
  longest = MAX(MIN(longest, length), 1);
  if (longest > LIMIT_TOUR_LENGTH)
    return refuse(land->job, NOWHERE, "a tour has at most %s steps; lower --max-length",
                  grouped(LIMIT_TOUR_LENGTH).text);
  land->max_length = (uint32_t)MIN(length, FAR);
  *space = (tour_space){land, .shortest = 1, (uint32_t)longest, (uint32_t)max_repeat, NULL};
  graph whole;
  TRY(unfold_paths(&land->data, &land->states, space->longest, &whole));
  TRY(graph_trim(land->job->arena, &whole, space->longest, &space->paths));
  return find_stops(space);
}

cm_status walker_open(arena *arena, const tour_space *space, walker *place) {
  *place = (walker){space, .length = space->shortest};
  ALLOC(arena, place->arcs, space->longest);
  ALLOC(arena, place->steps, space->longest);
  ALLOC(arena, place->nodes, space->longest + 1);
  ALLOC(arena, place->uses, space->land->machine->transitions.count);
  place->nodes[0] = space->paths.root;
  return CM_OK;
}

bool walker_is_stuck(const walker *place) {
  const graph *paths = &place->space->paths;
  const uint32_t *first = paths->first_out + place->nodes[place->depth];
  for (uint32_t i = first[0]; i < first[1]; i++)
    if (place->uses[paths->arcs.items[i].transition] < place->space->max_repeat)
      return false;
  return true;
}

cm_status walker_settle(walker *place) {
  for (size_t steps = 0; !walker_is_done(place) && !walker_at_tour(place); steps++) {
    if (steps % STEPS_BETWEEN_POLLS == 0)
      TRY(job_poll(place->space->land->job));
    walker_advance(place);
  }
  return CM_OK;
}

static void walker_reset(walker *place, uint32_t length) {
  while (place->depth)
    walker_pop(place);
  place->length = length;
}

void walker_copy(walker *place, const walker *original) {
  walker_reset(place, original->length);
  while (place->depth < original->depth)
    walker_push(place, original->arcs[place->depth]);
}

bool walker_follow(walker *place, const test *walked) {
  const graph *paths = &place->space->paths;
  walker_reset(place, walked->step_count);
  if (walker_is_done(place))
    return false;
  for (uint32_t i = 0; i < walked->step_count; i++) {
    uint32_t index = paths->first_out[place->nodes[i]], end = paths->first_out[place->nodes[i] + 1];
    while (index < end && paths->arcs.items[index].transition != walked->steps[i])
      index++;
    if (!walker_enter(place, index) || place->arcs[i] != index)
      return false;
  }
  return walker_at_tour(place);
}
