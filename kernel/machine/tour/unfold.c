#include "kernel/machine/tour/unfold.h"

#include "kernel/machine/tour/determinize.h"
#include "kernel/machine/tour/limits.h"
#include "kernel/machine/tour/memory.h"
#include "model/term.h"

enum {
  WORDS_OF_A_NODE = 8,          /* beside its situation */
  FREE_NODES = 2000,            /* the first so many may pass the fences ... */
  FREE_NODES_IN_LENGTH = 50000, /* ... or so many, within --max-length */
  WIDEST_FENCE = 64,            /* times the first */
  ORDINARY_NODES = 20000, /* expanded beside the novel ones, where the situations are too many */
};

typedef struct explorer {
  job *job;
  const machine *machine;
  rules *data;
  const graph *states;
  memory plan;
  size_t width; /* of a situation: its state, the remembered counters, the remembered variables */

  uint32_t max_depth, free_depth;
  uint64_t fence_scale; /* 0 for no fence */
  bool by_novelty;
} explorer;

/* One attempt. A variable stays open until a guard needs its value. */
typedef struct search {
  const explorer *how;
  arena *scratch;
  graph *found;
  shortfall cut;
  map keys, features;
  LIST(int64_t) situations;
  index_list queues[2]; /* of ordinary nodes, and of novel ones */
  index_list last_arcs; /* for each node, the last arc into it */
  uint64_t *fences, trials;
  int64_t *next;
  cell *values;
  valuation now;
  index_list settled; /* the variables that the transition at hand has needed, in turn */
} search;

/* Lipovetzky and Geffner's novelty: some value is new for this state, at this distance from the
   initial situation. Few nodes are novel, and they lead far. */
static cm_status is_novel(search *at, bool *novel) {
  size_t width = at->how->width, known = at->features.count;
  int64_t changed = 0;
  for (size_t i = 1; i < width; i++)
    changed += at->next[i] != at->situations.items[i];
  for (size_t i = 0; i < width; i++) {
    int64_t feature[] = {at->next[0], changed, (int64_t)i, at->next[i]};
    uint64_t hash = hash_bytes(feature, sizeof feature);
    TRY(map_intern(&at->features, (slice){(const char *)&hash, sizeof hash}, &(uint32_t){0}));
  }
  *novel = at->features.count > known;
  return CM_OK;
}

/* Writes the present situation into `next`. False if a counter has passed its fence. */
static bool describe(search *at, uint32_t state, uint32_t depth) {
  bool exempt =
      at->found->nodes.count < (depth <= at->how->free_depth ? FREE_NODES_IN_LENGTH : FREE_NODES);
  const memory *plan = &at->how->plan;
  int64_t *word = at->next;
  *word++ = state;
  for (size_t i = 0; i < plan->counters.count; i++) {
    uint32_t index = plan->counters.items[i];
    bool live = counter_is_live(plan, state, index);
    int64_t value = live ? counter_capped(&plan->ranges[index], at->now.counters[index]) : 0;
    if (!exempt && (value < 0 ? 0 - (uint64_t)value : (uint64_t)value) > at->fences[i]) {
      at->cut.runaway = &at->how->machine->counters.items[index];
      at->cut.fence = at->fences[i];
      return false;
    }
    *word++ = value;
  }
  for (size_t i = 0; i < plan->variables.count; i++) {
    uint32_t index = plan->variables.items[i];
    *word++ = variable_is_live(plan, state, index) ? at->values[index] : CELL_NONE;
  }
  return true;
}

/* Finds or adds the node of `next`. */
static cm_status file_situation(search *at, uint32_t depth, uint32_t *index) {
  size_t width = at->how->width, known = at->found->nodes.count;
  node fresh = at->how->states->nodes.items[at->next[0]];
  fresh.depth = depth;
  slice key = {(const char *)at->next, width * sizeof *at->next};
  TRY(graph_intern(at->found, &at->keys, key, fresh, index));
  if (*index < known)
    return CM_OK;
  for (size_t i = 0; i < width; i++)
    PUSH(at->scratch, at->situations, at->next[i]);
  PUSH(at->scratch, at->last_arcs, NO_INDEX);
  bool novel = true;
  if (at->how->by_novelty)
    TRY(is_novel(at, &novel));
  if (depth < at->how->max_depth)
    PUSH(at->scratch, at->queues[novel], *index);
  return CM_OK;
}

static cm_status arrive(search *at, uint32_t from, const arc *step) {
  bool allowed = true;
  if (at->settled.count)
    TRY(rules_allow(at->how->data, at->values, &allowed));
  graph *found = at->found;
  uint32_t to, depth = found->nodes.items[from].depth + 1;
  if (!allowed || !describe(at, step->to, depth))
    return CM_OK;
  TRY(file_situation(at, depth, &to));
  uint32_t last = at->last_arcs.items[to];
  if (last != NO_INDEX && found->arcs.items[last].from == from &&
      found->arcs.items[last].transition == step->transition)
    return CM_OK;
  at->last_arcs.items[to] = (uint32_t)found->arcs.count;
  PUSH(found->arena, found->arcs, (arc){from, to, step->transition, NO_INDEX});
  return CM_OK;
}

/* Moves on to the next way of setting the settled variables. False after the last. */
static bool next_setting(search *at) {
  for (; at->settled.count; at->settled.count--) {
    uint32_t index = at->settled.items[at->settled.count - 1];
    size_t count = at->how->machine->variables.items[index].values.count;
    while (++at->values[index] < count)
      if (at->how->plan.likes[index][at->values[index]] == at->values[index])
        return true;
    at->values[index] = CELL_NONE;
  }
  return false;
}

static bool is_crowded(const search *at) {
  size_t allowance = at->how->states->nodes.count * (WORDS_OF_A_NODE + 1) + LIMIT_UNFOLDING;
  size_t words = at->situations.count + at->found->nodes.count * WORDS_OF_A_NODE;
  return words + at->features.count > allowance || at->trials > LIMIT_ARCS;
}

/* Takes the transition under each setting of the variables that decides it. */
static cm_status follow(search *at, uint32_t from, const arc *step) {
  const explorer *how = at->how;
  const transition *taken = &how->machine->transitions.items[step->transition];
  for (bool more = true; more && !is_crowded(at); at->trials++) {
    const int64_t *counters = at->situations.items + from * how->width + 1;
    for (size_t i = 0; i < how->plan.counters.count; i++)
      at->now.counters[how->plan.counters.items[i]] = counters[i];
    truth holds = term_truth(&at->now, taken->guard);
    if (holds == TRUTH_OPEN || (holds == TRUTH_YES && !valuation_update(&at->now, taken))) {
      PUSH(at->scratch, at->settled, at->now.wanted);
      at->values[at->now.wanted] = 0;
      continue;
    }
    if (holds == TRUTH_YES)
      TRY(arrive(at, from, step));
    more = next_setting(at);
  }
  return CM_OK;
}

static cm_status expand(search *at, uint32_t from) {
  const explorer *how = at->how;
  const int64_t *situation = at->situations.items + from * how->width;
  for (size_t i = 0; i < how->plan.variables.count; i++)
    at->values[how->plan.variables.items[i]] = (cell)situation[1 + how->plan.counters.count + i];
  const uint32_t *first = how->states->first_out + situation[0];
  for (uint32_t i = first[0]; i < first[1]; i++)
    TRY(follow(at, from, &how->states->arcs.items[i]));
  return from % 1024 ? CM_OK : progress(how->job, "following the guards", -1);
}

/* A fence stands a little beyond the values that guards name. */
static void set_fences(search *at) {
  const memory *plan = &at->how->plan;
  uint64_t widest = 0;
  for (size_t i = 0; i < plan->counters.count; i++) {
    uint32_t index = plan->counters.items[i];
    int64_t initial = at->how->machine->counters.items[index].initial;
    const counter_range *range = &plan->ranges[index];
    uint64_t near = MAX(range->reach, initial < 0 ? 0 - (uint64_t)initial : (uint64_t)initial);
    at->fences[i] = saturating_add(near, saturating_multiply(MAX(range->stride, 1), 3));
    widest = MAX(widest, at->fences[i]);
  }
  for (size_t i = 0; i < plan->counters.count; i++) {
    uint64_t fence = plan->ranges[plan->counters.items[i]].tangled ? widest : at->fences[i];
    at->fences[i] =
        at->how->fence_scale ? saturating_multiply(fence, at->how->fence_scale) : UINT64_MAX;
  }
}

static cm_status search_open(const explorer *how, graph *found, search *at) {
  const machine *machine = how->machine;
  *found = (graph){.arena = arena_child(how->job->arena)};
  NEED(found->arena);
  arena *scratch = arena_child(found->arena);
  NEED(scratch);
  *at = (search){how, scratch, found, .keys = {.arena = scratch}, .features = {.arena = scratch}};
  ALLOC(scratch, at->fences, how->plan.counters.count);
  ALLOC(scratch, at->next, how->width);
  ALLOC(scratch, at->values, machine->variables.count);
  memset(at->values, 0xff, machine->variables.count * sizeof *at->values);
  at->now = (valuation){.machine = machine, .values = at->values};
  ALLOC(scratch, at->now.counters, machine->counters.count);
  valuation_reset(&at->now);
  set_fences(at);
  describe(at, how->states->root, 0);
  return file_situation(at, 0, &found->root);
}

/* Breadth first, but novel nodes before the others. */
static cm_status explore(const explorer *how, graph *found, shortfall *cut) {
  search at;
  TRY(search_open(how, found, &at));
  size_t heads[2] = {0, 0};
  while (!is_crowded(&at)) {
    bool novel = heads[1] < at.queues[1].count;
    if (!novel && heads[0] == MIN(at.queues[0].count, ORDINARY_NODES))
      break;
    TRY(expand(&at, at.queues[novel].items[heads[novel]++]));
  }
  *cut = at.cut;
  cut->crowded = is_crowded(&at) || heads[0] < at.queues[0].count;
  arena_free(at.scratch);
  return graph_finish(found);
}

static cm_status explorer_open(rules *data, const graph *states, explorer *how) {
  job *job = data->logic.job;
  *how = (explorer){job, data->logic.machine, data, states, .max_depth = FAR};
  TRY(memory_plan(job, job->arena, how->machine, states, data->ties, &how->plan));
  how->width = 1 + how->plan.counters.count + how->plan.variables.count;
  return CM_OK;
}

static bool has_guards(const machine *machine) {
  for (size_t i = 0; i < machine->transitions.count; i++)
    if (machine->transitions.items[i].guard)
      return true;
  return false;
}

static cm_status count_usable(const machine *machine, const graph *places, size_t *count) {
  bool *usable;
  ALLOC(places->arena, usable, machine->transitions.count);
  *count = 0;
  for (const arc *step = places->arcs.items; step < places->arcs.items + places->arcs.count; step++)
    if (shortest_through(places, step) < FAR && !usable[step->transition]) {
      usable[step->transition] = true;
      ++*count;
    }
  return CM_OK;
}

cm_status unfold(rules *data, const graph *states, uint32_t max_length, graph *situations,
                 shortfall *cut) {
  *situations = *states;
  *cut = (shortfall){0};
  if (!has_guards(data->logic.machine))
    return CM_OK;
  explorer how;
  TRY(explorer_open(data, states, &how));
  how.free_depth = max_length == FAR ? 0 : max_length;
  size_t possible, best = 0;
  TRY(count_usable(how.machine, states, &possible));
  for (how.fence_scale = 1; how.fence_scale <= WIDEST_FENCE;) {
    graph found;
    shortfall lack;
    size_t usable;
    TRY(explore(&how, &found, &lack));
    TRY(count_usable(how.machine, &found, &usable));
    bool first = situations->arena == states->arena, complete = !is_cut(&lack);
    bool better = first || complete || usable > best || (usable == best && cut->crowded);
    arena_free(!better ? found.arena : first ? NULL : situations->arena);
    if (better) {
      *situations = found;
      *cut = lack;
      best = usable;
    }
    if (lack.crowded && !how.by_novelty)
      how.by_novelty = true;
    else if (lack.runaway && best < possible)
      how.fence_scale *= 8;
    else
      break;
  }
  return CM_OK;
}

cm_status unfold_paths(rules *data, const graph *states, uint32_t length, graph *paths) {
  *paths = *states;
  if (!has_guards(data->logic.machine))
    return CM_OK;
  explorer how;
  TRY(explorer_open(data, states, &how));
  how.max_depth = length;
  graph found;
  shortfall cut;
  TRY(explore(&how, &found, &cut));
  if (!cut.crowded)
    TRY(graph_determinize(how.job, &found, length, paths, &cut.crowded));
  arena_free(found.arena);
  if (cut.crowded)
    return refuse(how.job, NOWHERE,
                  "within %s steps, the counters and variables take more combinations than the %s "
                  "words that are set aside for them; lower --max-length",
                  grouped(length).text, grouped(LIMIT_UNFOLDING).text);
  return CM_OK;
}
