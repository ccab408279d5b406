#include "kernel/spec/fault/present.h"

#include "kernel/logic/lazy_greedy.h"
#include "kernel/spec/fault/describe.h"
#include "kernel/spec/fault/knobs.h"
#include "kernel/spec/fault/simulate.h"

enum { MOST_FAULTS_TOLD = 6 };

/* A row for each rule: the faults that it reveals. */
static cm_status tabulate(job *job, arena *arena, const fault_list *list,
                          const rule_selection *chosen, bit_matrix *reveals) {
  size_t count = rule_count(&chosen->rules), faults = chosen->revealable.count;
  size_t stride = MAX(divide_up(faults * count, ORDER_MOST_BITS), 1);
  simulator sim;
  bit_matrix by_fault;
  TRY(simulator_open(job, arena, list, count, &sim));
  TRY(simulate_rules(&sim, &chosen->rules, 0));
  TRY(matrix_open(arena, divide_up(faults, stride), count, &by_fault));
  for (size_t row = 0; row < by_fault.rows; row++)
    for (size_t word = 0; word < by_fault.stride; word++)
      matrix_row(&by_fault, row)[word] =
          revealing_word(&sim, chosen->revealable.items[row * stride], word);
  return matrix_transpose(arena, &by_fault, NULL, by_fault.rows, reveals);
}

typedef struct fault_goals {
  bit_matrix reveals;
  uint64_t *revealed;
} fault_goals;

static uint64_t further_faults(void *context, uint32_t rule) {
  const fault_goals *goals = context;
  uint64_t gain = 0;
  for (size_t word = 0; word < goals->reveals.stride; word++)
    if (~goals->revealed[word])
      gain += count_ones(matrix_row(&goals->reveals, rule)[word] & ~goals->revealed[word]);
  return gain;
}

static void take_rule(void *context, uint32_t rule) {
  const fault_goals *goals = context;
  for (size_t word = 0; word < goals->reveals.stride; word++)
    goals->revealed[word] |= matrix_row(&goals->reveals, rule)[word];
}

cm_status order_by_use(job *job, arena *arena, const fault_list *list, size_t start_count,
                       rule_selection *chosen) {
  size_t count = rule_count(&chosen->rules), useful;
  struct arena *scratch;
  fault_goals goals;
  uint32_t *order;
  NEED(scratch = arena_child(arena));
  TRY(tabulate(job, scratch, list, chosen, &goals.reveals));
  ALLOC(scratch, goals.revealed, goals.reveals.stride);
  ALLOC(scratch, order, count);
  TRY(order_by_gain(job, &(goal_counter){&goals, further_faults, .take = take_rule}, count,
                    start_count, order, &useful));
  rule_list ordered = rule_list_of(arena, &list->space);
  for (size_t at = 0; at < count; at++)
    TRY(rules_add(&ordered, rule_at(&chosen->rules, order[at])));
  chosen->rules = ordered;
  arena_free(scratch);
  return CM_OK;
}

typedef struct purpose {
  buffer text;
  size_t faults;
} purpose;

static void start_line(buffer *text) {
  if (text->size > 0)
    buffer_char(text, '\n');
}

/* The plainest classes come first, since only a few faults are told. */
static void tell_own_faults(simulator *sim, const rule_selection *chosen, purpose *purposes) {
  for (fault_class class = 0; class < FAULT_CLASSES; class ++)
    for (size_t i = 0; i < chosen->revealable.count; i++) {
      uint32_t index = chosen->revealable.items[i];
      if (sim->list->faults.items[index].class != class || fault_repeats_another(sim->list, index))
        continue;
      uint32_t owner = sole_revealer(sim, index, rule_count(&chosen->rules));
      if (owner >= REVEALED_BY_SEVERAL || purposes[owner].faults++ >= MOST_FAULTS_TOLD)
        continue;
      start_line(&purposes[owner].text);
      describe_fault(&purposes[owner].text, sim->list, index);
    }
}

cm_status explain_tests(const request *request, arena *arena, const fault_list *list,
                        const start_list *starts, const rule_selection *chosen, suite *tests) {
  size_t count = rule_count(&chosen->rules);
  simulator sim;
  purpose *purposes;
  ALLOC(arena, purposes, count);
  for (size_t i = 0; i < count; i++) {
    purposes[i].text.arena = tests->arena;
    if (i < starts->tests.count)
      buffer_text(&purposes[i].text, starts->tests.items[i].kept ? "kept" : "written by hand");
  }
  TRY(simulator_open(request->job, arena, list, count, &sim));
  TRY(simulate_rules(&sim, &chosen->rules, 0));
  tell_own_faults(&sim, chosen, purposes);
  for (size_t i = 0; i < count; i++) {
    size_t untold = purposes[i].faults - MIN(purposes[i].faults, MOST_FAULTS_TOLD);
    if (untold > 0)
      buffer_format(&purposes[i].text, "\n%s more fault%s", grouped(untold).text, plural(untold));
    NEED(tests->tests.items[i].purpose = buffer_string(&purposes[i].text));
  }
  return CM_OK;
}
