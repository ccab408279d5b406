#include "kernel/fault/witness.h"

#include "base/sort.h"
#include "kernel/fault/prove.h"
#include "kernel/fault/scatter.h"
#include "kernel/fault/simulate.h"

/* A line of rules costs about as much to simulate as this many cost the solver. */
enum { WORTHWHILE_YIELD = 8, RECENT_RULES = 1024 };

typedef struct hunt {
  arena *arena;
  simulator sim;
  scatterer source;
  index_list open;
  rule_list tried;
  LIST(uint64_t) firsts;
  rule_list *useful;
} hunt;

/* Keeps the rules that reveal an open fault, and counts them in `yield`. */
static cm_status try_rules(hunt *state, const rule_list *rules, size_t *yield) {
  RESERVE(state->arena, state->firsts, rule_count(rules) + 1);
  memset(state->firsts.items, 0, rule_count(rules) * sizeof *state->firsts.items);
  TRY(drop_revealed_by(&state->sim, rules, &state->open, state->firsts.items));
  *yield = 0;
  for (size_t i = 0; i < rule_count(rules); i++)
    if (state->firsts.items[i] > 0) {
      TRY(rules_add(state->useful, rule_at(rules, i)));
      ++*yield;
    }
  size_t total = state->sim.list->faults.count;
  return progress(state->sim.job, "revealing faults",
                  (double)(total - state->open.count) / (double)MAX(total, 1));
}

/* Long ANDs want most causes true and long ORs most false, so the odds vary. */
static cm_status try_random_rules(hunt *state) {
  static const unsigned eighths[LINE_WORDS] = {4, 4, 3, 5, 2, 6, 1, 7};
  for (size_t yield = SIZE_MAX; yield >= WORTHWHILE_YIELD && state->open.count > 0;) {
    state->tried.matrix.rows = 0;
    for (size_t word = 0; word < LINE_WORDS; word++)
      TRY(scatter(&state->source, eighths[word], &state->tried));
    TRY(try_rules(state, &state->tried, &yield));
  }
  return CM_OK;
}

/* Hard faults come in families, which rules that differ in a few causes reveal. */
static cm_status try_neighbours(hunt *state) {
  size_t width = state->tried.matrix.columns, yield = rule_count(state->useful) ? SIZE_MAX : 0;
  while (yield >= WORTHWHILE_YIELD && state->open.count > 0) {
    size_t first = rule_count(state->useful) - MIN(rule_count(state->useful), RECENT_RULES);
    state->tried.matrix.rows = 0;
    for (size_t word = 0; word < LINE_WORDS; word++)
      TRY(scatter_near(&state->source, state->useful, first, 1 + (width >> (word + 1)),
                       &state->tried));
    TRY(try_rules(state, &state->tried, &yield));
  }
  return CM_OK;
}

cm_status find_witnesses(const request *request, arena *arena, const fault_list *list,
                         const rule_list *known, witnesses *found) {
  *found = (witnesses){.rules = rule_list_of(arena, &list->space)};
  hunt state = {.useful = &found->rules, .open.count = list->faults.count};
  prover proofs;
  size_t yield;
  NEED(state.arena = arena_child(arena));
  NEED(state.open.items = identity_indexes(state.arena, list->faults.count));
  state.tried = rule_list_of(state.arena, &list->space);
  TRY(prover_open(request, arena, list, &proofs));
  TRY(simulator_open(request->job, state.arena, list, LINE_BITS, &state.sim));
  TRY(scatterer_open(request->job, state.arena, &list->space, request->settings->seed,
                     &state.source));

  if (known)
    TRY(try_rules(&state, known, &yield));
  TRY(try_random_rules(&state));
  while (state.open.count > 0) {
    state.tried.matrix.rows = 0;
    TRY(prove_some(&proofs, &state.open, &state.tried));
    TRY(try_rules(&state, &state.tried, &yield));
    if (yield == 0 && rule_count(&state.tried) > 0)
      return fail(request->job, CM_INTERNAL, "the solver and the simulator disagree on a fault");
    if (yield >= WORTHWHILE_YIELD)
      TRY(try_neighbours(&state));
  }
  arena_free(state.arena);

  found->hidden = proofs.hidden;
  RESERVE(arena, found->revealable, list->faults.count + 1);
  for (uint32_t index = 0; index < list->faults.count; index++)
    if (!found->hidden[index])
      found->revealable.items[found->revealable.count++] = index;
  return CM_OK;
}
