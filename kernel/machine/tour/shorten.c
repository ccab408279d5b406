/* Delta debugging for walks: stretches of halving sizes are cut out, and each gap is bridged by
   the shortest way that the machine has. */
#include "kernel/machine/tour/shorten.h"

#include "base/sort.h"
#include "kernel/machine/tour/referee.h"

enum { EVERY_CUT_UP_TO = 40, MOST_CUTS = 1024, STEPS_IN_ALL = 1 << 22 };

struct shortener {
  atlas land;
  referee judge;
  uint32_t *ways_in, *distances, *queue; /* for each state, in the last search */
  size_t reached;
};

/* The candidates of one call. */
typedef struct cutting {
  shortener *cutter;
  const test *failing;
  suite found;
  map seen;
  index_list steps;
  size_t tried, total_steps;
} cutting;

cm_status shortener_open(const request *request, shortener **opened) {
  arena *arena = request->job->arena;
  size_t count = request->model->machine.states.count;
  shortener *cutter;
  ALLOC(arena, cutter, 1);
  TRY(atlas_open(request, &cutter->land));
  TRY(referee_open(&cutter->land, &cutter->judge));
  ALLOC(arena, cutter->ways_in, count);
  ALLOC(arena, cutter->distances, count);
  ALLOC(arena, cutter->queue, count);
  *opened = cutter;
  return CM_OK;
}

/* Replays the first `kept` steps, and lists them. */
static cm_status take_head(cutting *work, uint32_t kept, uint32_t *state) {
  shortener *cutter = work->cutter;
  *state = cutter->land.states.root;
  work->steps.count = 0;
  valuation_reset(&cutter->judge.now);
  for (size_t i = 0; i < work->found.width; i++)
    cutter->judge.values[i] = work->failing->cells[i];
  for (uint32_t i = 0; i < kept; i++) {
    const transition *step = &cutter->land.machine->transitions.items[work->failing->steps[i]];
    valuation_update(&cutter->judge.now, step);
    PUSH(work->found.arena, work->steps, work->failing->steps[i]);
    *state = step->to;
  }
  return CM_OK;
}

/* The first state that is `target`, or final for NO_INDEX, on a search from `origin` that avoids
   guards which fail as things stand there; NO_INDEX if there is none within `room` steps. */
static uint32_t search(shortener *cutter, uint32_t origin, uint32_t target, uint32_t room) {
  const graph *states = &cutter->land.states;
  while (cutter->reached)
    cutter->distances[cutter->queue[--cutter->reached]] = 0;
  cutter->queue[cutter->reached++] = origin;
  cutter->distances[origin] = 1; /* one more than the steps, so that 0 is "not reached" */
  for (size_t head = 0; head < cutter->reached; head++) {
    uint32_t at = cutter->queue[head];
    if (target == NO_INDEX ? states->nodes.items[at].final || cutter->judge.ends_anywhere
                           : at == target)
      return at;
    for (uint32_t i = states->first_out[at];
         cutter->distances[at] <= room && i < states->first_out[at + 1]; i++) {
      const arc *step = &states->arcs.items[i];
      const term *guard = cutter->land.machine->transitions.items[step->transition].guard;
      if (cutter->distances[step->to] || term_truth(&cutter->judge.now, guard) == TRUTH_NO)
        continue;
      cutter->distances[step->to] = cutter->distances[at] + 1;
      cutter->ways_in[step->to] = step->transition;
      cutter->queue[cutter->reached++] = step->to;
    }
  }
  return NO_INDEX;
}

static cm_status offer(cutting *work) {
  size_t known = work->seen.count;
  slice key = {(const char *)work->steps.items, work->steps.count * sizeof *work->steps.items};
  if (work->steps.count)
    TRY(map_intern(&work->seen, key, &(uint32_t){0}));
  if (work->seen.count == known)
    return CM_OK;
  test shorter = {work->failing->id, work->failing->cells, .steps = work->steps.items,
                  .step_count = (uint32_t)work->steps.count};
  const char *why;
  TRY(referee_judge(&work->cutter->judge, &shorter, &why));
  shorter.cells = work->cutter->judge.values;
  work->total_steps += shorter.step_count;
  return why ? CM_OK : suite_add_copy(&work->found, &shorter);
}

/* Replaces the steps from `first` up to `end` with fewer. */
static cm_status cut(cutting *work, uint32_t first, uint32_t end) {
  shortener *cutter = work->cutter;
  const test *failing = work->failing;
  const transition *transitions = cutter->land.machine->transitions.items;
  uint32_t origin,
      target = end < failing->step_count ? transitions[failing->steps[end]].from : NO_INDEX;
  work->tried++;
  TRY(take_head(work, first, &origin));
  target = search(cutter, origin, target, end - first - 1);
  if (target == NO_INDEX)
    return CM_OK;
  size_t joint = first + cutter->distances[target] - 1;
  RESERVE(work->found.arena, work->steps, failing->step_count);
  work->steps.count = joint + failing->step_count - end;
  memcpy(work->steps.items + joint, failing->steps + end,
         (failing->step_count - end) * sizeof *failing->steps);
  for (; joint > first; target = transitions[cutter->ways_in[target]].from)
    work->steps.items[--joint] = cutter->ways_in[target];
  return offer(work);
}

static int by_length(const void *context, uint32_t a, uint32_t b) {
  const test *tests = context;
  return (tests[a].step_count > tests[b].step_count) - (tests[a].step_count < tests[b].step_count);
}

cm_status shorter_tours(shortener *cutter, const test *failing, suite *candidates) {
  arena *scratch = arena_child(cutter->land.job->arena);
  NEED(scratch);
  cutting work = {
      cutter, failing, {.arena = scratch, .width = candidates->width}, .seen = {.arena = scratch}};
  uint32_t length = failing->step_count;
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
