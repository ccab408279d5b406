#include "kernel/spec/fault/present.h"

#include "base/sort.h"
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

static size_t gain_of(const bit_matrix *reveals, size_t rule, const uint64_t *revealed) {
  size_t gain = 0;
  for (size_t word = 0; word < reveals->stride; word++)
    gain += count_ones(matrix_row(reveals, rule)[word] & ~revealed[word]);
  return gain;
}

/* Minoux's lazy greedy choice: a gain only falls, so one that was no better is not looked at. */
static size_t most_useful(const bit_matrix *reveals, const uint32_t *rules, size_t count,
                          const uint64_t *revealed, size_t *gains) {
  size_t best = 0;
  for (size_t i = 1; i < count; i++)
    best = gains[rules[i]] > gains[rules[best]] ? i : best;
  gains[rules[best]] = gain_of(reveals, rules[best], revealed);
  for (size_t i = 0; i < count; i++)
    if (gains[rules[i]] > gains[rules[best]]) {
      gains[rules[i]] = gain_of(reveals, rules[i], revealed);
      best = gains[rules[i]] > gains[rules[best]] ? i : best;
    }
  return best;
}

cm_status order_by_use(job *job, arena *arena, const fault_list *list, size_t start_count,
                       rule_selection *chosen) {
  size_t count = rule_count(&chosen->rules), *gains;
  struct arena *scratch;
  bit_matrix reveals;
  uint32_t *order;
  uint64_t *revealed;
  NEED(scratch = arena_child(arena));
  TRY(tabulate(job, scratch, list, chosen, &reveals));
  NEED(order = identity_indexes(scratch, count));
  ALLOC(scratch, revealed, reveals.stride);
  ALLOC(scratch, gains, count);
  for (size_t rule = 0; rule < count; rule++)
    gains[rule] = row_count_ones(&reveals, rule);

  rule_list ordered = rule_list_of(arena, &list->space);
  for (size_t at = 0; at < count; at++) {
    TRY(job_poll(job));
    size_t best = at;
    if (at >= start_count)
      best += most_useful(&reveals, order + at, count - at, revealed, gains);
    uint32_t rule = order[best];
    order[best] = order[at];
    for (size_t word = 0; word < reveals.stride; word++)
      revealed[word] |= matrix_row(&reveals, rule)[word];
    TRY(rules_add(&ordered, rule_at(&chosen->rules, rule)));
  }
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
static void tell_own_faults(const request *request, simulator *sim, const rule_selection *chosen,
                            purpose *purposes) {
  for (fault_class class = 0; class < FAULT_CLASSES; class ++)
    for (size_t i = 0; i < chosen->revealable.count; i++) {
      uint32_t index = chosen->revealable.items[i];
      if (sim->list->faults.items[index].class != class || fault_repeats_another(sim->list, index))
        continue;
      uint32_t owner = sole_revealer(sim, index, rule_count(&chosen->rules));
      if (owner >= REVEALED_BY_SEVERAL || purposes[owner].faults++ >= MOST_FAULTS_TOLD)
        continue;
      start_line(&purposes[owner].text);
      describe_fault(&purposes[owner].text, sim->list, request->columns, index);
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
  tell_own_faults(request, &sim, chosen, purposes);
  for (size_t i = 0; i < count; i++) {
    size_t untold = purposes[i].faults - MIN(purposes[i].faults, MOST_FAULTS_TOLD);
    if (untold > 0)
      buffer_format(&purposes[i].text, "\n%s more fault%s", grouped(untold).text, plural(untold));
    NEED(tests->tests.items[i].purpose = buffer_string(&purposes[i].text));
  }
  return CM_OK;
}
