/* Gao, Yao, Weise and Li's row weighting local search: swaps one set for another, and lets an
   element weigh more the longer it stays uncovered. */
#include "base/random.h"
#include "kernel/logic/set_cover_core.h"

/* Indexes in any order, each of which can be taken out at once. */
typedef struct indexed_set {
  uint32_t *items, *position;
  size_t count;
} indexed_set;

typedef struct weighting_search {
  cover_core *core;
  indexed_set chosen, uncovered;
  uint32_t *times_covered;
  uint32_t *coverers; /* the XOR of an element's chosen sets, which names a lone one */
  int64_t *weight;
  int64_t *score;       /* the weight that adding a set gains; less what removing it loses */
  uint64_t *changed_at; /* the step at which a set last came or went */
  uint64_t step, spent;
  rng random;
} weighting_search;

static cm_status indexed_set_open(arena *arena, size_t capacity, indexed_set *set) {
  ALLOC(arena, set->items, capacity);
  ALLOC(arena, set->position, capacity);
  return CM_OK;
}

static void indexed_set_add(indexed_set *set, uint32_t item) {
  set->position[item] = (uint32_t)set->count;
  set->items[set->count++] = item;
}

static void indexed_set_remove(indexed_set *set, uint32_t item) {
  uint32_t last = set->items[--set->count];
  set->items[set->position[item]] = last;
  set->position[last] = set->position[item];
}

static void add_to_scores(weighting_search *state, uint32_t element, int64_t change) {
  index_list sets = state->core->sets_of[element];
  for (size_t i = 0; i < sets.count; i++)
    state->score[sets.items[i]] += change;
  state->core->work += sets.count;
}

static void add_set(weighting_search *state, uint32_t set) {
  index_list elements = state->core->elements_of[set];
  int64_t gain = state->score[set];
  for (size_t i = 0; i < elements.count; i++) {
    uint32_t element = elements.items[i], before = state->times_covered[element]++;
    if (before == 0) {
      indexed_set_remove(&state->uncovered, element);
      add_to_scores(state, element, -state->weight[element]);
    } else if (before == 1) {
      state->score[state->coverers[element]] += state->weight[element];
    }
    state->coverers[element] ^= set;
  }
  state->score[set] = -gain;
  state->changed_at[set] = state->step;
  state->core->work += 4 * elements.count;
  state->spent += cost_in(state->core->costs, set);
  indexed_set_add(&state->chosen, set);
}

static void remove_set(weighting_search *state, uint32_t set) {
  index_list elements = state->core->elements_of[set];
  state->score[set] = 0;
  for (size_t i = 0; i < elements.count; i++) {
    uint32_t element = elements.items[i], after = --state->times_covered[element];
    state->coverers[element] ^= set;
    if (after == 0) {
      indexed_set_add(&state->uncovered, element);
      add_to_scores(state, element, state->weight[element]);
    } else if (after == 1) {
      state->score[state->coverers[element]] -= state->weight[element];
    }
  }
  state->changed_at[set] = state->step;
  state->core->work += 4 * elements.count;
  state->spent -= cost_in(state->core->costs, set);
  indexed_set_remove(&state->chosen, set);
}

static double merit(const weighting_search *state, uint32_t set) {
  double score = (double)state->score[set];
  return state->core->costs ? score / state->core->costs[set] : score;
}

/* The set with the best score for its cost, and of those the one unchanged for longest. Passes over
   `tabu` unless there is no other. */
static uint32_t best_of(weighting_search *state, const uint32_t *sets, size_t count,
                        uint32_t tabu) {
  uint32_t best = sets[0] == tabu ? sets[count - 1] : sets[0];
  double highest = merit(state, best);
  for (size_t i = 1; i < count; i++) {
    uint32_t set = sets[i];
    double own = merit(state, set);
    if (own < highest || set == tabu)
      continue;
    if (own > highest || state->changed_at[set] < state->changed_at[best])
      best = set;
    highest = own;
  }
  state->core->work += 2 * count + 10;
  return best;
}

static uint32_t cheapest_chosen(weighting_search *state, uint32_t tabu) {
  return best_of(state, state->chosen.items, state->chosen.count, tabu);
}

static uint32_t cover_some_element(weighting_search *state, uint32_t tabu) {
  uint32_t element = state->uncovered.items[rng_below(&state->random, state->uncovered.count)];
  index_list sets = state->core->sets_of[element];
  uint32_t set = best_of(state, sets.items, sets.count, tabu);
  add_set(state, set);
  return set;
}

/* Keeps the chosen sets, which cover everything, if they are the best cover. */
static void record_cover(weighting_search *state) {
  for (size_t i = state->chosen.count; i-- > 0;)
    if (state->score[state->chosen.items[i]] == 0)
      remove_set(state, state->chosen.items[i]);
  index_list *best = &state->core->best;
  if (best->count && state->spent > state->core->best_cost)
    return;
  state->core->best_cost = state->spent;
  best->count = state->chosen.count;
  memcpy(best->items, state->chosen.items, best->count * sizeof *best->items);
}

static cm_status search_open(arena *arena, weighting_search *state) {
  const cover_core *core = state->core;
  TRY(indexed_set_open(arena, core->set_count, &state->chosen));
  TRY(indexed_set_open(arena, core->element_count, &state->uncovered));
  ALLOC(arena, state->times_covered, core->element_count);
  ALLOC(arena, state->coverers, core->element_count);
  ALLOC(arena, state->weight, core->element_count);
  ALLOC(arena, state->score, core->set_count);
  ALLOC(arena, state->changed_at, core->set_count);
  for (uint32_t element = 0; element < core->element_count; element++) {
    indexed_set_add(&state->uncovered, element);
    state->weight[element] = 1;
    add_to_scores(state, element, 1);
  }
  for (size_t i = 0; i < core->best.count; i++)
    add_set(state, core->best.items[i]);
  return CM_OK;
}

cm_status cover_search(arena *arena, cover_core *core, uint64_t until, uint64_t seed) {
  weighting_search state = {.core = core, .random = rng_stream(seed, 0)};
  TRY(search_open(arena, &state));
  while (state.uncovered.count > 0)
    cover_some_element(&state, NO_INDEX);
  record_cover(&state);

  for (uint32_t added = NO_INDEX; core->work < until && !core_is_solved(core);) {
    TRY(job_poll(core->job));
    state.step++;
    while (state.spent >= core->best_cost)
      remove_set(&state, cheapest_chosen(&state, NO_INDEX));
    uint32_t removed = NO_INDEX;
    if (state.chosen.count) {
      removed = cheapest_chosen(&state, added);
      remove_set(&state, removed);
    }
    do
      added = cover_some_element(&state, removed);
    while (state.uncovered.count && state.spent + 1 < core->best_cost);
    for (size_t i = 0; i < state.uncovered.count; i++) {
      state.weight[state.uncovered.items[i]]++;
      add_to_scores(&state, state.uncovered.items[i], 1);
    }
    if (state.uncovered.count == 0)
      record_cover(&state);
  }
  return CM_OK;
}
