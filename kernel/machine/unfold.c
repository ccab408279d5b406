#include "kernel/machine/unfold.h"

#include <assert.h>

#include "base/phase.h"
#include "kernel/machine/abstraction.h"
#include "kernel/machine/determinize.h"
#include "kernel/machine/limits.h"
#include "model/term.h"

enum {
  WORDS_OF_A_NODE = 8,          /* beside its configuration */
  FREE_NODES = 2000,            /* the first so many may pass the bounds ... */
  FREE_NODES_IN_LENGTH = 50000, /* ... or so many, within --max-length */
  MAX_BOUND_SCALE = 64,         /* times the first */
  BOUND_GROWTH = 8,             /* from one attempt to the next */
  ORDINARY_NODES = 20000,       /* expanded beside the novel ones, after an explosion */
};

typedef struct exploration {
  job *job;
  const machine *machine;
  requirement_solver *data;
  const graph *states;
  abstraction abstract;
  size_t width; /* of a configuration: its state, then the live counters and variables */

  uint32_t max_depth, free_depth;
  uint64_t bound_scale; /* 0 for no bound */
  bool by_novelty;
} exploration;

/* One attempt. A variable stays open until a guard needs its value. */
typedef struct product_search {
  const exploration *how;
  arena *scratch;
  graph *found;
  cutoff cut;
  map keys, features;
  LIST(int64_t) configurations;
  index_list queues[2]; /* of ordinary nodes, and of novel ones */
  index_list last_arcs; /* for each node, the last arc into it */
  uint64_t *bounds, trials, expanded;
  int64_t *next;
  cell *values;
  valuation now;
  index_list settled; /* the variables that the transition at hand has needed, in turn */
} product_search;

/* Lipovetzky and Geffner's novelty: some value is new for this state, at this distance from the
   initial configuration. Few nodes are novel, and they lead far. */
static cm_status is_novel(product_search *search, bool *novel) {
  size_t width = search->how->width, known = search->features.count;
  int64_t changed = 0;
  for (size_t i = 1; i < width; i++)
    changed += search->next[i] != search->configurations.items[i];
  for (size_t i = 0; i < width; i++) {
    int64_t feature[] = {search->next[0], changed, (int64_t)i, search->next[i]};
    uint64_t hash = hash_bytes(feature, sizeof feature);
    TRY(map_intern(&search->features, (slice){(const char *)&hash, sizeof hash}, &(uint32_t){0}));
  }
  *novel = search->features.count > known;
  return CM_OK;
}

/* Writes the present configuration into `next`. False if a counter has passed its bound. */
static bool abstract_configuration(product_search *search, uint32_t state, uint32_t depth) {
  bool exempt = search->found->nodes.count <
                (depth <= search->how->free_depth ? FREE_NODES_IN_LENGTH : FREE_NODES);
  const abstraction *abstract = &search->how->abstract;
  int64_t *word = search->next;
  *word++ = state;
  for (size_t i = 0; i < abstract->counters.count; i++) {
    uint32_t index = abstract->counters.items[i];
    bool live = counter_is_live(abstract, state, index);
    int64_t value =
        live ? counter_capped(&abstract->ranges[index], search->now.counters[index]) : 0;
    if (!exempt && (value < 0 ? 0 - (uint64_t)value : (uint64_t)value) > search->bounds[i]) {
      search->cut.unbounded = &search->how->machine->counters.items[index];
      search->cut.bound = search->bounds[i];
      return false;
    }
    *word++ = value;
  }
  for (size_t i = 0; i < abstract->variables.count; i++) {
    uint32_t index = abstract->variables.items[i];
    *word++ = variable_is_live(abstract, state, index) ? search->values[index] : CELL_NONE;
  }
  return true;
}

/* Finds or adds the node of `next`. */
static cm_status intern_configuration(product_search *search, uint32_t depth, uint32_t *index) {
  size_t width = search->how->width, known = search->found->nodes.count;
  node fresh = search->how->states->nodes.items[search->next[0]];
  fresh.depth = depth;
  slice key = KEY_OF(search->next, width);
  TRY(graph_intern(search->found, &search->keys, key, fresh, index));
  if (*index < known)
    return CM_OK;
  for (size_t i = 0; i < width; i++)
    PUSH(search->scratch, search->configurations, search->next[i]);
  PUSH(search->scratch, search->last_arcs, NO_INDEX);
  bool novel = true;
  if (search->how->by_novelty)
    TRY(is_novel(search, &novel));
  if (depth < search->how->max_depth)
    PUSH(search->scratch, search->queues[novel], *index);
  return CM_OK;
}

static cm_status add_arc(product_search *search, uint32_t from, const arc *step) {
  bool allowed = true;
  if (search->settled.count)
    TRY(requirements_allow(search->how->data, search->values, &allowed));
  graph *found = search->found;
  uint32_t to, depth = found->nodes.items[from].depth + 1;
  if (!allowed || !abstract_configuration(search, step->to, depth))
    return CM_OK;
  TRY(intern_configuration(search, depth, &to));
  uint32_t last = search->last_arcs.items[to];
  if (last != NO_INDEX && found->arcs.items[last].from == from &&
      found->arcs.items[last].transition == step->transition)
    return CM_OK;
  search->last_arcs.items[to] = (uint32_t)found->arcs.count;
  PUSH(found->arena, found->arcs, (arc){from, to, step->transition, NO_INDEX});
  return CM_OK;
}

/* Moves on to the next way of setting the settled variables. False after the last. */
static bool next_setting(product_search *search) {
  for (; search->settled.count; search->settled.count--) {
    uint32_t index = search->settled.items[search->settled.count - 1];
    size_t count = search->how->machine->variables.items[index].values.count;
    while (++search->values[index] < count)
      if (search->how->abstract.representatives[index][search->values[index]] ==
          search->values[index])
        return true;
    search->values[index] = CELL_NONE;
  }
  return false;
}

static bool has_exploded(const product_search *search) {
  size_t room = search->how->states->nodes.count * (WORDS_OF_A_NODE + 1) + LIMIT_UNFOLDING;
  size_t words = search->configurations.count + search->found->nodes.count * WORDS_OF_A_NODE;
  return words + search->features.count > room || search->trials > LIMIT_ARCS;
}

/* Takes the transition under each setting of the variables that decides it. */
static cm_status follow(product_search *search, uint32_t from, const arc *step) {
  const exploration *how = search->how;
  const transition *taken = &how->machine->transitions.items[step->transition];
  for (bool more = true; more && !has_exploded(search); search->trials++) {
    const int64_t *counters = search->configurations.items + from * how->width + 1;
    for (size_t i = 0; i < how->abstract.counters.count; i++)
      search->now.counters[how->abstract.counters.items[i]] = counters[i];
    tribool holds = term_truth(&search->now, taken->guard);
    if (holds == TRUTH_OPEN || (holds == TRUTH_YES && !valuation_update(&search->now, taken))) {
      PUSH(search->scratch, search->settled, search->now.wanted);
      search->values[search->now.wanted] = 0;
      continue;
    }
    if (holds == TRUTH_YES)
      TRY(add_arc(search, from, step));
    more = next_setting(search);
  }
  return CM_OK;
}

static cm_status expand(product_search *search, uint32_t from) {
  const exploration *how = search->how;
  const int64_t *configuration = search->configurations.items + from * how->width;
  for (size_t i = 0; i < how->abstract.variables.count; i++)
    search->values[how->abstract.variables.items[i]] =
        (cell)configuration[1 + how->abstract.counters.count + i];
  size_t state = (size_t)configuration[0];
  FOR_ARCS_FROM(step, how->states, state)
  TRY(follow(search, from, step));
  assert(!search->settled.count || has_exploded(search));
  return progress_at_turn(how->job, "following the guards", search->expanded++);
}

/* A bound stands a little beyond the values that guards name. */
static void set_bounds(product_search *search) {
  const abstraction *abstract = &search->how->abstract;
  uint64_t widest = 0;
  for (size_t i = 0; i < abstract->counters.count; i++) {
    uint32_t index = abstract->counters.items[i];
    int64_t initial = search->how->machine->counters.items[index].initial;
    const counter_range *range = &abstract->ranges[index];
    uint64_t near = MAX(range->threshold, initial < 0 ? 0 - (uint64_t)initial : (uint64_t)initial);
    search->bounds[i] = saturating_add(near, saturating_multiply(MAX(range->stride, 1), 3));
    widest = MAX(widest, search->bounds[i]);
  }
  for (size_t i = 0; i < abstract->counters.count; i++) {
    uint64_t bound =
        abstract->ranges[abstract->counters.items[i]].coupled ? widest : search->bounds[i];
    search->bounds[i] = search->how->bound_scale
                            ? saturating_multiply(bound, search->how->bound_scale)
                            : UINT64_MAX;
  }
}

static cm_status search_open(const exploration *how, graph *found, product_search *search) {
  const machine *machine = how->machine;
  *found = (graph){.arena = arena_child(how->job->arena)};
  NEED(found->arena);
  arena *scratch = arena_child(found->arena);
  NEED(scratch);
  *search = (product_search){how, scratch, found, .keys = {.arena = scratch},
                             .features = {.arena = scratch}};
  ALLOC(scratch, search->bounds, how->abstract.counters.count);
  ALLOC(scratch, search->next, how->width);
  ALLOC(scratch, search->values, machine->variables.count);
  memset(search->values, 0xff, machine->variables.count * sizeof *search->values);
  search->now = (valuation){.machine = machine, .values = search->values};
  ALLOC(scratch, search->now.counters, machine->counters.count);
  valuation_reset(&search->now);
  set_bounds(search);
  abstract_configuration(search, how->states->root, 0);
  return intern_configuration(search, 0, &found->root);
}

/* Breadth first, but novel nodes before the others. */
static cm_status explore(const exploration *how, graph *found, cutoff *cut) {
  phase timed = phase_begin(how->job, how->by_novelty ? "unfolding by novelty" : "unfolding");
  product_search search;
  TRY(search_open(how, found, &search));
  size_t heads[2] = {0, 0};
  while (!has_exploded(&search)) {
    bool novel = heads[1] < search.queues[1].count;
    if (!novel && heads[0] == MIN(search.queues[0].count, ORDINARY_NODES))
      break;
    TRY(expand(&search, search.queues[novel].items[heads[novel]++]));
  }
  *cut = search.cut;
  cut->exploded = has_exploded(&search) || heads[0] < search.queues[0].count;
  arena_free(search.scratch);
  phase_end(&timed, search.trials, "%s configurations and %s arcs%s",
            grouped(found->nodes.count).text, grouped(found->arcs.count).text,
            is_cut(cut) ? ", cut short" : "");
  return graph_finish(found);
}

static cm_status exploration_open(requirement_solver *data, const graph *states, exploration *how) {
  job *job = data->logic.job;
  *how = (exploration){job, data->logic.machine, data, states, .max_depth = FAR};
  TRY(abstraction_open(job, job->arena, how->machine, states, data->ties, &how->abstract));
  how->width = 1 + how->abstract.counters.count + how->abstract.variables.count;
  return CM_OK;
}

static bool has_guards(const machine *machine) {
  for (size_t i = 0; i < machine->transitions.count; i++)
    if (machine->transitions.items[i].guard)
      return true;
  return false;
}

static cm_status count_usable(const machine *machine, const graph *digraph, size_t *count) {
  bool *usable;
  ALLOC(digraph->arena, usable, machine_step_count(machine));
  *count = 0;
  FOR_ARCS(step, digraph)
  if (shortest_through(digraph, step) < FAR && !usable[step->transition]) {
    usable[step->transition] = true;
    ++*count;
  }
  return CM_OK;
}

cm_status unfold(requirement_solver *data, const graph *states, uint32_t max_length,
                 graph *configurations, cutoff *cut) {
  *configurations = *states;
  *cut = (cutoff){0};
  if (!has_guards(data->logic.machine))
    return CM_OK;
  exploration how;
  TRY(exploration_open(data, states, &how));
  how.free_depth = max_length == FAR ? 0 : max_length;
  size_t possible, best = 0;
  TRY(count_usable(how.machine, states, &possible));
  for (how.bound_scale = 1; how.bound_scale <= MAX_BOUND_SCALE;) {
    graph found;
    cutoff lack;
    size_t usable;
    TRY(explore(&how, &found, &lack));
    TRY(count_usable(how.machine, &found, &usable));
    bool first = configurations->arena == states->arena, complete = !is_cut(&lack);
    bool better = first || complete || usable > best || (usable == best && cut->exploded);
    arena_free(!better ? found.arena : first ? NULL : configurations->arena);
    if (better) {
      *configurations = found;
      *cut = lack;
      best = usable;
    }
    if (lack.exploded && !how.by_novelty)
      how.by_novelty = true;
    else if (lack.unbounded && best < possible)
      how.bound_scale *= BOUND_GROWTH;
    else
      break;
  }
  return CM_OK;
}

cm_status unfold_paths(requirement_solver *data, const graph *states, uint32_t length,
                       graph *paths) {
  *paths = *states;
  if (!has_guards(data->logic.machine))
    return CM_OK;
  exploration how;
  TRY(exploration_open(data, states, &how));
  how.max_depth = length;
  graph found;
  cutoff cut;
  TRY(explore(&how, &found, &cut));
  if (!cut.exploded)
    TRY(graph_determinize(how.job, &found, length, paths, &cut.exploded));
  arena_free(found.arena);
  if (cut.exploded)
    return refuse(how.job, NOWHERE,
                  "within %s steps, the counters and variables take more combinations than the %s "
                  "words that are set aside for them; lower --max-length",
                  grouped(length).text, grouped(LIMIT_UNFOLDING).text);
  return CM_OK;
}
