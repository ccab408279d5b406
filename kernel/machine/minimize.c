/* Zeller and Hildebrandt's delta debugging, for walks: stretches of halving sizes are cut out, and
   each gap is bridged by the shortest way that the machine has. */
#include "kernel/machine/minimize.h"

#include "base/sort.h"
#include "kernel/machine/replay.h"

enum {
  EVERY_CUT_UP_TO = 40,   /* steps; a longer tour gets only cuts of halving sizes */
  MOST_CUTS = 1024,       /* tried in one call */
  STEPS_IN_ALL = 1 << 22, /* of the candidates of one call */
};

struct tour_minimizer {
  reachability reach;
  replayer replay;
  uint32_t *ways_in, *distances, *queue; /* for each state, in the last search */
  size_t reached;
};

/* The candidates of one call. */
typedef struct cut_list {
  tour_minimizer *minimizer;
  const test *failing;
  suite found;
  map seen;
  index_list steps;
  size_t tried, total_steps;
} cut_list;

cm_status minimizer_open(const request *request, tour_minimizer **opened) {
  arena *arena = request->job->arena;
  size_t count = request->model->machine.states.count;
  tour_minimizer *minimizer;
  ALLOC(arena, minimizer, 1);
  TRY(reachability_open(request, &minimizer->reach));
  TRY(replayer_open(&minimizer->reach, false, &minimizer->replay));
  ALLOC(arena, minimizer->ways_in, count);
  ALLOC(arena, minimizer->distances, count);
  ALLOC(arena, minimizer->queue, count);
  *opened = minimizer;
  return CM_OK;
}

/* Replays the first `kept` steps, and lists them. */
static cm_status take_head(cut_list *work, uint32_t kept, uint32_t *state) {
  tour_minimizer *minimizer = work->minimizer;
  *state = minimizer->reach.states.root;
  work->steps.count = 0;
  valuation_reset(&minimizer->replay.now);
  for (size_t i = 0; i < work->found.width; i++)
    minimizer->replay.values[i] =
        column_value(&minimizer->reach.request->columns->items[i], work->failing->cells[i]);
  for (uint32_t i = 0; i < kept; i++) {
    const transition *step = &minimizer->reach.machine->transitions.items[work->failing->steps[i]];
    valuation_update(&minimizer->replay.now, step);
    PUSH(work->found.arena, work->steps, work->failing->steps[i]);
    *state = step->to;
  }
  return CM_OK;
}

/* The first state that is `target`, or final for NO_INDEX, on a search from `origin` that avoids
   guards which fail as things stand there; NO_INDEX if there is none within `room` steps. */
static uint32_t search(tour_minimizer *minimizer, uint32_t origin, uint32_t target, uint32_t room) {
  const graph *states = &minimizer->reach.states;
  while (minimizer->reached)
    minimizer->distances[minimizer->queue[--minimizer->reached]] = 0;
  minimizer->queue[minimizer->reached++] = origin;
  minimizer->distances[origin] = 1; /* one more than the steps, so that 0 is "not reached" */
  for (size_t head = 0; head < minimizer->reached; head++) {
    uint32_t at = minimizer->queue[head];
    if (target == NO_INDEX ? states->nodes.items[at].final || minimizer->replay.ends_anywhere
                           : at == target)
      return at;
    FOR_ARCS_FROM(step, states, at) {
      const term *guard = minimizer->reach.machine->transitions.items[step->transition].guard;
      if (minimizer->distances[at] > room || minimizer->distances[step->to] ||
          term_truth(&minimizer->replay.now, guard) == TRUTH_NO)
        continue;
      minimizer->distances[step->to] = minimizer->distances[at] + 1;
      minimizer->ways_in[step->to] = step->transition;
      minimizer->queue[minimizer->reached++] = step->to;
    }
  }
  return NO_INDEX;
}

static cm_status offer(cut_list *work) {
  size_t known = work->seen.count;
  slice key = KEY_OF(work->steps.items, work->steps.count);
  if (work->steps.count)
    TRY(map_intern(&work->seen, key, &(uint32_t){0}));
  if (work->seen.count == known)
    return CM_OK;
  test shorter = {work->failing->id, work->failing->cells, .steps = work->steps.items,
                  .step_count = (uint32_t)work->steps.count};
  const char *why;
  TRY(replay_test(&work->minimizer->replay, &shorter, &why));
  cell *values = work->minimizer->replay.values;
  for (size_t i = 0; i < work->found.width; i++)
    values[i] = shorter.cells[i] == CELL_NONE ? values[i] : shorter.cells[i];
  shorter.cells = values;
  work->total_steps += shorter.step_count;
  return why ? CM_OK : suite_add_copy(&work->found, &shorter);
}

/* Replaces the steps from `first` up to `end` with fewer. */
static cm_status cut(cut_list *work, uint32_t first, uint32_t end) {
  tour_minimizer *minimizer = work->minimizer;
  const test *failing = work->failing;
  const transition *transitions = minimizer->reach.machine->transitions.items;
  uint32_t origin,
      target = end < failing->step_count ? transitions[failing->steps[end]].from : NO_INDEX;
  work->tried++;
  TRY(take_head(work, first, &origin));
  target = search(minimizer, origin, target, end - first - 1);
  if (target == NO_INDEX)
    return CM_OK;
  size_t joint = first + minimizer->distances[target] - 1;
  RESERVE(work->found.arena, work->steps, failing->step_count);
  work->steps.count = joint + failing->step_count - end;
  memcpy(work->steps.items + joint, failing->steps + end,
         (failing->step_count - end) * sizeof *failing->steps);
  for (; joint > first; target = transitions[minimizer->ways_in[target]].from)
    work->steps.items[--joint] = minimizer->ways_in[target];
  return offer(work);
}

static int by_length(const void *context, uint32_t a, uint32_t b) {
  const test *tests = context;
  return (tests[a].step_count > tests[b].step_count) - (tests[a].step_count < tests[b].step_count);
}

cm_status shorter_tours(tour_minimizer *minimizer, const test *failing, suite *candidates) {
  arena *scratch = arena_child(minimizer->reach.job->arena);
  NEED(scratch);
  cut_list work = {minimizer,
                   failing,
                   {.arena = scratch, .width = candidates->width},
                   .seen = {.arena = scratch}};
  uint32_t length = failing->step_count;
  const char *why; /* a kept conformance test may end anywhere, and then its parts may too */
  minimizer->replay.ends_anywhere = false;
  TRY(replay_test(&minimizer->replay, failing, &why));
  minimizer->replay.ends_anywhere = why != NULL;
  bool every = length <= EVERY_CUT_UP_TO;
  for (uint32_t size = length; size && work.tried < MOST_CUTS && work.total_steps < STEPS_IN_ALL;
       size = every || size < 4 ? size - 1 : size / 2) {
    for (uint32_t first = 0; first + size < length; first += every ? 1 : (size + 1) / 2)
      TRY(cut(&work, first, first + size));
    TRY(cut(&work, length - size, length));
  }
  uint32_t *order = identity_indexes(scratch, work.found.tests.count);
  NEED(order);
  sort_indexes(order, work.found.tests.count, by_length, work.found.tests.items);
  for (size_t i = 0; i < work.found.tests.count; i++)
    TRY(suite_add_copy(candidates, &work.found.tests.items[order[i]]));
  arena_free(scratch);
  return CM_OK;
}
