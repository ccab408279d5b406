/* The suite of a small spec: a minimum set cover of its fault dictionary. */
#include "kernel/logic/set_cover.h"
#include "kernel/spec/fault/enumerate.h"
#include "kernel/spec/fault/knobs.h"
#include "kernel/spec/fault/simulate.h"
#include "kernel/spec/fault/static_compaction.h"
#include "kernel/suite/effort.h"

typedef struct fault_dictionary {
  arena *arena;
  rule_list rules; /* all valid ones */
  simulator sim;
  bit_matrix covers; /* the rules that will do for each start, then those that reveal each fault */
  uint64_t seed;
  set_cover cover;
} fault_dictionary;

static void mark_rules_for_start(fault_dictionary *dictionary, const start_list *starts,
                                 size_t index) {
  const rule_space *space = &dictionary->sim.list->space;
  uint64_t *row = matrix_row(&dictionary->covers, index);
  for (size_t word = 0; word < dictionary->covers.stride; word++) {
    row[word] = dictionary->sim.counted[word] &
                simulated_word(&dictionary->sim, starts->tests.items[index].condition, word);
    FOR_EACH_ONE (variable, &starts->given.matrix, index) {
      bool value = bit_get(rule_at(&starts->rules, index), variable);
      row[word] &=
          simulated_word(&dictionary->sim, wire_is(space->variables.items[variable], value), word);
    }
  }
}

static cm_status fill_dictionary(fault_dictionary *dictionary, const start_list *starts,
                                 index_list *revealable) {
  const fault_list *list = dictionary->sim.list;
  size_t rows = starts->tests.count;
  TRY(simulate_rules(&dictionary->sim, &dictionary->rules, 0));
  TRY(matrix_open(dictionary->arena, rows + list->faults.count, rule_count(&dictionary->rules),
                  &dictionary->covers));
  for (size_t i = 0; i < starts->tests.count; i++)
    mark_rules_for_start(dictionary, starts, i);
  for (uint32_t index = 0; index < list->faults.count; index++) {
    uint64_t *row = matrix_row(&dictionary->covers, rows), any = 0;
    for (size_t word = 0; word < dictionary->covers.stride; word++)
      any |= row[word] = revealing_word(&dictionary->sim, index, word);
    if (any) {
      revealable->items[revealable->count++] = index;
      rows++;
    }
  }
  dictionary->covers.rows = rows;
  return CM_OK;
}

static cm_status find_cover(void *context, double effort, bool *finished) {
  fault_dictionary *dictionary = context;
  uint64_t work = budget_work(&(search_budget){.effort = effort}, EXACT_COVER_WORK);
  TRY(set_cover_solve(dictionary->sim.job, dictionary->arena, &dictionary->covers, work,
                      dictionary->seed, &dictionary->cover));
  *finished = cover_is_minimal(&dictionary->cover);
  return CM_OK;
}

/* Gives each start a rule of the cover that no other has taken. Where two need the same one, the
   second keeps its own, and the suite is larger than the cover. */
static cm_status take_rules(fault_dictionary *dictionary, const start_list *starts,
                            rule_selection *chosen) {
  const index_list *sets = &dictionary->cover.sets;
  bool *taken;
  ALLOC(dictionary->arena, taken, sets->count);
  for (size_t i = 0; i < starts->tests.count; i++) {
    size_t at = 0;
    while (at < sets->count &&
           (taken[at] || !bit_get(matrix_row(&dictionary->covers, i), sets->items[at])))
      at++;
    if (at < sets->count)
      taken[at] = true;
    TRY(rules_add(&chosen->rules, at < sets->count ? rule_at(&dictionary->rules, sets->items[at])
                                                   : rule_at(&starts->rules, i)));
  }
  for (size_t at = 0; at < sets->count; at++)
    if (!taken[at])
      TRY(rules_add(&chosen->rules, rule_at(&dictionary->rules, sets->items[at])));
  return CM_OK;
}

cm_status select_exactly(const request *request, arena *arena, const fault_list *list,
                         const start_list *starts, rule_selection *chosen, bool *small) {
  fault_dictionary dictionary = {.seed = request->settings->seed};
  NEED(dictionary.arena = arena_child(arena));
  dictionary.rules = rule_list_of(dictionary.arena, &list->space);
  size_t goals = list->faults.count + starts->tests.count + list->space.logic.gates.count;
  TRY(enumerate_rules(request->job, &list->space, MIN(EXACT_MOST_RULES, EXACT_MOST_BITS / goals),
                      &dictionary.rules, small));
  if (*small) {
    const set_cover *cover = &dictionary.cover;
    *chosen = (rule_selection){.rules = rule_list_of(arena, &list->space)};
    RESERVE(arena, chosen->revealable, list->faults.count + 1);
    TRY(simulator_open(request->job, dictionary.arena, list, rule_count(&dictionary.rules),
                       &dictionary.sim));
    TRY(fill_dictionary(&dictionary, starts, &chosen->revealable));
    TRY(search_with_restarts(request->job, request->budget, "minimum set cover", find_cover,
                             &dictionary));
    TRY(take_rules(&dictionary, starts, chosen));
    /* A start's own rule may make others needless. The cover has had the user's effort or time. */
    if (rule_count(&chosen->rules) > cover->sets.count)
      TRY(compact_statically(request, &(search_budget){.effort = 1}, list, starts, chosen));
    if (cover_is_minimal(cover))
      chosen->lower_bound = cover->sets.count;
  }
  arena_free(dictionary.arena);
  return CM_OK;
}
