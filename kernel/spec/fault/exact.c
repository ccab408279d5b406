#include "kernel/logic/set_cover.h"
#include "kernel/spec/fault/enumerate.h"
#include "kernel/spec/fault/shrink.h"
#include "kernel/spec/fault/simulate.h"
#include "kernel/suite/effort.h"

enum { MOST_RULES = 1 << 15, MOST_TABLE_BITS = 1 << 28, DEFAULT_WORK = 500000000 };

typedef struct table {
  arena *arena;
  rule_list rules; /* all valid ones */
  simulator sim;
  bit_matrix covers; /* the rules that will do for each start, then those that reveal each fault */
} table;

static void mark_rules_for_start(table *all, const start_list *starts, size_t index) {
  const rule_space *space = &all->sim.list->space;
  uint64_t *row = matrix_row(&all->covers, index);
  for (size_t word = 0; word < all->covers.stride; word++) {
    row[word] = all->sim.counted[word] &
                simulated_word(&all->sim, starts->tests.items[index].condition, word);
    FOR_EACH_ONE (variable, &starts->given.matrix, index) {
      bool value = bit_get(rule_at(&starts->rules, index), variable);
      row[word] &=
          simulated_word(&all->sim, wire_is(space->variables.items[variable], value), word);
    }
  }
}

static cm_status fill_table(table *all, const start_list *starts, index_list *revealable) {
  const fault_list *list = all->sim.list;
  size_t rows = starts->tests.count;
  TRY(simulate_rules(&all->sim, &all->rules, 0));
  TRY(matrix_open(all->arena, rows + list->faults.count, rule_count(&all->rules), &all->covers));
  for (size_t i = 0; i < starts->tests.count; i++)
    mark_rules_for_start(all, starts, i);
  for (uint32_t index = 0; index < list->faults.count; index++) {
    uint64_t *row = matrix_row(&all->covers, rows), any = 0;
    for (size_t word = 0; word < all->covers.stride; word++)
      any |= row[word] = revealing_word(&all->sim, index, word);
    if (any) {
      revealable->items[revealable->count++] = index;
      rows++;
    }
  }
  all->covers.rows = rows;
  return CM_OK;
}

static cm_status find_cover(const request *request, table *all, set_cover *cover) {
  allowance budget = allowance_of(request->settings);
  do
    TRY(set_cover_solve(request->job, all->arena, &all->covers, allowed_work(&budget, DEFAULT_WORK),
                        request->settings->seed, cover));
  while (!cover->minimal && allowance_extend(&budget, 1.5));
  allowance_summarize(request->job, &budget);
  return CM_OK;
}

/* Gives each start a rule of the cover that no other has taken. Where two need the same one, the
   second keeps its own, and the suite is larger than the cover. */
static cm_status take_rules(table *all, const start_list *starts, const set_cover *cover,
                            selection *chosen) {
  const index_list *sets = &cover->sets;
  bool *taken;
  ALLOC(all->arena, taken, sets->count);
  for (size_t i = 0; i < starts->tests.count; i++) {
    size_t at = 0;
    while (at < sets->count &&
           (taken[at] || !bit_get(matrix_row(&all->covers, i), sets->items[at])))
      at++;
    if (at < sets->count)
      taken[at] = true;
    TRY(rules_add(&chosen->rules, at < sets->count ? rule_at(&all->rules, sets->items[at])
                                                   : rule_at(&starts->rules, i)));
  }
  for (size_t at = 0; at < sets->count; at++)
    if (!taken[at])
      TRY(rules_add(&chosen->rules, rule_at(&all->rules, sets->items[at])));
  return CM_OK;
}

/* A start's own rule may make others needless. The cover has had the user's effort or time. */
static cm_status shrink_briefly(const request *request, const fault_list *list,
                                const start_list *starts, selection *chosen) {
  settings brief = {.seed = request->settings->seed, .effort = 1};
  struct request asked = *request;
  asked.settings = &brief;
  return shrink_suite(&asked, list, starts, chosen);
}

cm_status select_exactly(const request *request, arena *arena, const fault_list *list,
                         const start_list *starts, selection *chosen, bool *small) {
  table all;
  NEED(all.arena = arena_child(arena));
  all.rules = rule_list_of(all.arena, &list->space);
  size_t goals = list->faults.count + starts->tests.count + list->space.logic.gates.count;
  TRY(enumerate_rules(request->job, &list->space, MIN(MOST_RULES, MOST_TABLE_BITS / goals),
                      &all.rules, small));
  if (*small) {
    set_cover cover;
    *chosen = (selection){.rules = rule_list_of(arena, &list->space)};
    RESERVE(arena, chosen->revealable, list->faults.count + 1);
    TRY(simulator_open(request->job, all.arena, list, rule_count(&all.rules), &all.sim));
    TRY(fill_table(&all, starts, &chosen->revealable));
    TRY(find_cover(request, &all, &cover));
    TRY(take_rules(&all, starts, &cover, chosen));
    if (rule_count(&chosen->rules) > cover.sets.count)
      TRY(shrink_briefly(request, list, starts, chosen));
    chosen->minimal = cover.minimal && rule_count(&chosen->rules) == cover.sets.count;
  }
  arena_free(all.arena);
  return CM_OK;
}
