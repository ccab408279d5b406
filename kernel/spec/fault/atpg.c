#include "kernel/spec/fault/atpg.h"

#include "base/phase.h"
#include "base/sort.h"
#include "kernel/spec/fault/knobs.h"
#include "kernel/spec/fault/sat_atpg.h"
#include "kernel/spec/fault/simulate.h"
#include "kernel/spec/random_patterns.h"

typedef struct pattern_generator {
  arena *arena;
  simulator sim;
  pattern_source source;
  index_list open;
  rule_list tried;
  LIST(uint64_t) firsts;
  rule_list *useful;
} pattern_generator;

/* Keeps the rules that reveal an open fault, and counts them in `yield`. */
static cm_status try_rules(pattern_generator *state, const rule_list *rules, size_t *yield) {
  RESERVE(state->arena, state->firsts, rule_count(rules) + 1);
  memset(state->firsts.items, 0, rule_count(rules) * sizeof *state->firsts.items);
  TRY(drop_revealed_by(&state->sim, rules, &state->open, state->firsts.items));
  *yield = 0;
  for (size_t i = 0; i < rule_count(rules); i++)
    if (state->firsts.items[i] > 0) {
      TRY(rules_add(state->useful, rule_at(rules, i)));
      ++*yield;
    }
  /* The last few faults may take most of the time, so their share says nothing of it. */
  return progress(state->sim.job, "revealing faults", -1);
}

/* Long ANDs want most causes true and long ORs most false, so the odds vary. */
static cm_status try_random_rules(pattern_generator *state) {
  static const unsigned eighths[LINE_WORDS] = {4, 4, 3, 5, 2, 6, 1, 7};
  for (size_t yield = SIZE_MAX; yield >= RANDOM_LEAST_YIELD && state->open.count > 0;) {
    state->tried.matrix.rows = 0;
    for (size_t word = 0; word < LINE_WORDS; word++)
      TRY(add_random_patterns(&state->source, eighths[word], &state->tried));
    TRY(try_rules(state, &state->tried, &yield));
  }
  return CM_OK;
}

/* Hard faults come in families, which rules that differ in a few causes reveal. */
static cm_status try_neighbours(pattern_generator *state) {
  size_t width = state->tried.matrix.columns, yield = rule_count(state->useful) ? SIZE_MAX : 0;
  while (yield >= RANDOM_LEAST_YIELD && state->open.count > 0) {
    size_t first = rule_count(state->useful) - MIN(rule_count(state->useful), RANDOM_RECENT_RULES);
    state->tried.matrix.rows = 0;
    for (size_t word = 0; word < LINE_WORDS; word++)
      TRY(add_patterns_near(&state->source, state->useful, first, 1 + (width >> (word + 1)),
                            &state->tried));
    TRY(try_rules(state, &state->tried, &yield));
  }
  return CM_OK;
}

static cm_status settle_open_faults(const request *request, pattern_generator *state,
                                    sat_atpg *atpg) {
  const fault_list *list = atpg->list;
  state->tried = rule_list_of(state->arena, &list->space);
  TRY(simulator_open(request->job, state->arena, list, LINE_BITS, &state->sim));
  TRY(pattern_source_open(request->job, state->arena, &list->space, request->settings->seed,
                          &state->source));
  phase random = phase_begin(request->job, "random patterns");
  TRY(try_random_rules(state));
  size_t random_rules = rule_count(state->useful);
  phase_end(&random, state->sim.work, "%s rules, and %s faults left", grouped(random_rules).text,
            grouped(state->open.count).text);
  phase solving = phase_begin(request->job, "test generation by SAT");
  while (state->open.count > 0) {
    size_t yield;
    state->tried.matrix.rows = 0;
    TRY(sat_atpg_settle_some(atpg, &state->open, &state->tried));
    TRY(try_rules(state, &state->tried, &yield));
    if (yield == 0 && rule_count(&state->tried) > 0)
      return fail(request->job, CM_INTERNAL, "the solver and the simulator disagree on a fault");
    if (yield >= RANDOM_LEAST_YIELD)
      TRY(try_neighbours(state));
  }
  phase_end(&solving, 0, "%s more rules, from %s solver tasks",
            grouped(rule_count(state->useful) - random_rules).text, grouped(atpg->round).text);
  return CM_OK;
}

cm_status run_atpg(const request *request, arena *arena, const fault_list *list,
                   const index_list *wanted, atpg_result *found) {
  *found = (atpg_result){.rules = rule_list_of(arena, &list->space)};
  index_list *revealable = &found->revealable;
  if (wanted) {
    TRY(copy_faults(arena, wanted, revealable));
  } else {
    revealable->count = list->faults.count;
    NEED(revealable->items = identity_indexes(arena, revealable->count));
  }
  pattern_generator state = {.useful = &found->rules};
  sat_atpg atpg;
  NEED(state.arena = arena_child(arena));
  TRY(copy_faults(state.arena, revealable, &state.open));
  TRY(sat_atpg_open(request, arena, list, &atpg));
  TRY(settle_open_faults(request, &state, &atpg));
  arena_free(state.arena);
  found->hidden = atpg.hidden;
  drop_hidden(&atpg, revealable);
  return CM_OK;
}
