#include "kernel/machine/tour/goals.h"

#include "kernel/machine/tour/limits.h"

uint64_t most_pairs(const atlas *land) {
  const graph *states = &land->states;
  uint64_t count = 0;
  for (const arc *step = states->arcs.items; step < states->arcs.items + states->arcs.count; step++)
    count += states->first_out[step->to + 1] - states->first_out[step->to];
  return count;
}

static cm_status too_large(const goals *aims) {
  return refuse(aims->land->job, NOWHERE,
                "following the %s takes a graph of more than %s steps; use --strategy transitions",
                aims->name, grouped(LIMIT_ARCS).text);
}

static cm_status number_pairs(goals *aims) {
  const atlas *land = aims->land;
  const graph *states = &land->states;
  size_t count = land->machine->transitions.count;
  if (most_pairs(land) > LIMIT_ARCS)
    return too_large(aims);
  ALLOC(land->job->arena, aims->first_pair, count + 1);
  ALLOC(land->job->arena, aims->rank, count);
  for (uint32_t i = 0; i < count; i++) {
    const uint32_t *first = states->first_out + land->machine->transitions.items[i].to;
    aims->first_pair[i + 1] = aims->first_pair[i] + first[1] - first[0];
    aims->rank[states->arcs.items[i].transition] =
        i - states->first_out[states->arcs.items[i].from];
  }
  aims->count = aims->first_pair[count];
  return CM_OK;
}

/* Only transitions that some test can take make paths. */
static cm_status number_prime_paths(goals *aims) {
  const atlas *land = aims->land;
  arena *arena = land->job->arena;
  graph usable = {.arena = arena, .root = land->states.root};
  for (size_t i = 0; i < land->states.nodes.count; i++)
    PUSH(arena, usable.nodes, land->states.nodes.items[i]);
  for (size_t i = 0; i < land->states.arcs.count; i++)
    if (land->of_transitions[land->states.arcs.items[i].transition] >= STANDING_TOO_LONG)
      PUSH(arena, usable.arcs, land->states.arcs.items[i]);
  TRY(graph_finish(&usable));
  TRY(find_prime_paths(land->job, &usable, &aims->primes));
  aims->count = aims->primes.starts.count - 1;
  aims->prime_numbers.arena = arena;
  for (uint32_t i = 0; i < aims->count; i++)
    TRY(map_intern(&aims->prime_numbers, prime_bytes(&aims->primes, i), &(uint32_t){i}));
  ALLOC(arena, aims->visited, land->machine->states.count);
  return CM_OK;
}

/* What a walk must remember for its next goal, after one more step. It starts with 0. */
static uint32_t remember(const goals *aims, uint32_t memory, uint32_t transition, uint32_t *goal) {
  if (aims->kind == GOAL_PAIRS) {
    *goal = memory ? aims->first_pair[memory - 1] + aims->rank[transition] : NO_INDEX;
    return transition + 1;
  }
  memory = prime_prefix_after(&aims->primes, memory, transition);
  *goal = aims->primes.completed.items[memory];
  return memory;
}

/* The product of the situations with what a walk remembers. */
static cm_status label_product(goals *aims, const graph *base, arena *scratch, graph *product) {
  typedef struct place {
    uint32_t node, memory;
  } place;
  LIST(place) places = {0};
  map keys = {.arena = scratch};
  *product = (graph){.arena = scratch};
  PUSH(scratch, places, (place){base->root, 0});
  TRY(graph_intern(product, &keys, (slice){(const char *)places.items, sizeof(place)},
                   base->nodes.items[base->root], &product->root));
  for (uint32_t from = 0; from < places.count; from++) {
    place at = places.items[from];
    for (uint32_t i = base->first_out[at.node]; i < base->first_out[at.node + 1]; i++) {
      arc step = {.from = from, .transition = base->arcs.items[i].transition};
      place next = {base->arcs.items[i].to, remember(aims, at.memory, step.transition, &step.goal)};
      TRY(graph_intern(product, &keys, (slice){(const char *)&next, sizeof next},
                       base->nodes.items[next.node], &step.to));
      if (step.to == places.count)
        PUSH(scratch, places, next);
      PUSH(scratch, product->arcs, step);
    }
    if (product->arcs.count > LIMIT_ARCS)
      return too_large(aims);
    TRY(job_poll(aims->land->job));
  }
  return graph_finish(product);
}

static void set_standings(goals *aims, const graph *places, standing found) {
  for (size_t i = 0; i < places->arcs.count; i++)
    if (places->arcs.items[i].goal != NO_INDEX)
      aims->standings[places->arcs.items[i].goal] = found;
}

static cm_status label_paths(goals *aims) {
  const atlas *land = aims->land;
  arena *scratch = arena_child(land->job->arena);
  NEED(scratch);
  graph base, product;
  TRY(graph_trim(scratch, &land->situations, FAR, &base));
  TRY(label_product(aims, &base, scratch, &product));
  ALLOC(land->job->arena, aims->standings, aims->count);
  set_standings(aims, &product, STANDING_TOO_LONG);
  TRY(graph_trim(land->job->arena, &product, land->max_length, &aims->labelled));
  set_standings(aims, &aims->labelled, STANDING_USABLE);
  arena_free(scratch);
  return CM_OK;
}

static cm_status label_steps(goals *aims) {
  const atlas *land = aims->land;
  bool states = aims->kind == GOAL_STATES;
  graph *places = &aims->labelled;
  aims->count = states ? land->machine->states.count : land->machine->transitions.count;
  aims->standings = states ? land->of_states : land->of_transitions;
  TRY(graph_trim(land->job->arena, &land->situations, land->max_length, places));
  for (arc *step = places->arcs.items; step < places->arcs.items + places->arcs.count; step++)
    step->goal = states ? places->nodes.items[step->to].state : step->transition;
  return CM_OK;
}

cm_status goals_open(const atlas *land, goal_kind kind, goals *aims) {
  static const char *const NAMES[] = {"states", "transitions", "pairs", "prime paths"};
  *aims = (goals){land, kind, .name = NAMES[kind]};
  if (kind >= GOAL_PAIRS) {
    TRY(kind == GOAL_PAIRS ? number_pairs(aims) : number_prime_paths(aims));
    TRY(label_paths(aims));
  } else {
    TRY(label_steps(aims));
  }
  ALLOC(land->job->arena, aims->reached, aims->count);
  return CM_OK;
}

/* A prime path cannot grow, so from each step on only the longest simple stretch can be one. */
static uint32_t prime_path_at(goals *aims, const test *walked, uint32_t first) {
  const transition *transitions = aims->land->machine->transitions.items;
  uint32_t start = transitions[walked->steps[first]].from, end = first;
  while (end < walked->step_count && !aims->visited[transitions[walked->steps[end]].to]) {
    uint32_t to = transitions[walked->steps[end++]].to;
    aims->visited[to] = true;
    if (to == start)
      break;
  }
  for (uint32_t i = first; i < end; i++)
    aims->visited[transitions[walked->steps[i]].to] = false;
  slice stretch = {(const char *)(walked->steps + first), (end - first) * sizeof *walked->steps};
  return map_find(&aims->prime_numbers, stretch);
}

/* Sets `found`, in the job's arena, to the goals of a valid test; one may come several times. */
static cm_status goals_of_test(goals *aims, const test *walked, index_list *found) {
  arena *arena = aims->land->job->arena;
  const uint32_t *steps = walked->steps;
  found->count = 0;
  if (aims->kind == GOAL_STATES)
    PUSH(arena, *found, aims->land->states.root);
  for (uint32_t i = 0; i < walked->step_count; i++) {
    uint32_t goal = steps[i];
    if (aims->kind == GOAL_STATES)
      goal = aims->land->machine->transitions.items[steps[i]].to;
    else if (aims->kind == GOAL_PAIRS)
      goal = i ? aims->first_pair[steps[i - 1]] + aims->rank[steps[i]] : NO_INDEX;
    else if (aims->kind == GOAL_PRIME_PATHS)
      goal = prime_path_at(aims, walked, i);
    if (goal != NO_INDEX)
      PUSH(arena, *found, goal);
  }
  return job_poll(aims->land->job);
}

cm_status goals_mark(goals *aims, const test *walked, index_list *fresh) {
  TRY(goals_of_test(aims, walked, fresh));
  size_t count = 0;
  for (size_t i = 0; i < fresh->count; i++)
    if (!aims->reached[fresh->items[i]]) {
      aims->reached[fresh->items[i]] = true;
      fresh->items[count++] = fresh->items[i];
    }
  fresh->count = count;
  return CM_OK;
}

void put_path(buffer *out, const machine *machine, const uint32_t *steps, size_t count) {
  for (size_t i = 0; i < count; i++) {
    const transition *step = &machine->transitions.items[steps[i]];
    buffer_format(out, "%s -%s-> %s", i ? "" : machine->states.items[step->from].name, step->action,
                  machine->states.items[step->to].name);
  }
}

static void split_pair(const goals *aims, uint32_t pair, uint32_t steps[static 2]) {
  const atlas *land = aims->land;
  size_t low = 0, high = land->machine->transitions.count;
  while (high - low > 1) {
    size_t middle = (low + high) / 2;
    *(aims->first_pair[middle] <= pair ? &low : &high) = middle;
  }
  uint32_t first_out = land->states.first_out[land->machine->transitions.items[low].to];
  steps[0] = (uint32_t)low;
  steps[1] = land->states.arcs.items[first_out + pair - aims->first_pair[low]].transition;
}

void put_goal(buffer *out, const goals *aims, uint32_t goal) {
  const machine *machine = aims->land->machine;
  if (aims->kind == GOAL_STATES) {
    buffer_format(out, "the state '%s", machine->states.items[goal].name);
  } else if (aims->kind == GOAL_TRANSITIONS) {
    buffer_text(out, "the transition '");
    put_transition_name(out, machine, goal);
  } else if (aims->kind == GOAL_PAIRS) {
    buffer_text(out, "the pair '");
    uint32_t steps[2];
    split_pair(aims, goal, steps);
    put_path(out, machine, steps, 2);
  } else {
    const uint32_t *start = aims->primes.starts.items + goal;
    buffer_text(out, "the prime path '");
    put_path(out, machine, aims->primes.steps.items + *start, start[1] - *start);
  }
  buffer_char(out, '\'');
}

static bool has_usable_steps(const goals *aims, uint32_t goal) {
  uint32_t steps[2];
  if (aims->kind != GOAL_PAIRS)
    return true;
  split_pair(aims, goal, steps);
  const standing *standings = aims->land->of_transitions;
  return MIN(standings[steps[0]], standings[steps[1]]) >= STANDING_TOO_LONG;
}

static cm_status report_standing(const goals *aims, standing lacking, gap_count *gaps,
                                 const char *why) {
  job *job = aims->land->job;
  buffer text = {.arena = job->arena};
  for (uint32_t goal = 0; goal < aims->count; goal++) {
    if (aims->standings[goal] != lacking || !has_usable_steps(aims, goal) || !gap_is_named(gaps))
      continue;
    text.size = 0;
    put_goal(&text, aims, goal);
    NEED(buffer_string(&text));
    warn(job, gaps->kind, NOWHERE, "no test can include %s: %s", text.bytes, why);
  }
  gaps_close(job, gaps);
  return CM_OK;
}

/* A pair that the guards surely rule out was never promised. */
cm_status goals_report(const goals *aims) {
  if (aims->kind < GOAL_PAIRS)
    return CM_OK;
  gap_count impossible = {"impossible-path", aims->name, 0}, lengthy = {"too-long", aims->name, 0};
  if (is_cut(&aims->land->cut))
    TRY(report_standing(aims, STANDING_UNREACHED, &impossible,
                        "the guards rule it out, as far as the search went"));
  else if (aims->kind == GOAL_PRIME_PATHS)
    TRY(report_standing(aims, STANDING_UNREACHED, &impossible, "the guards rule it out"));
  if (impossible.count)
    atlas_report_cut(aims->land);
  return report_standing(aims, STANDING_TOO_LONG, &lengthy,
                         "that takes more steps than --max-length");
}
