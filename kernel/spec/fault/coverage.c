/* The faults that a suite reveals, those that it misses, and the tests that it could do without. */
#include "kernel/spec/coverage.h"
#include "base/limits.h"
#include "kernel/spec/fault/atpg.h"
#include "kernel/spec/fault/describe.h"
#include "kernel/spec/fault/simulate.h"
#include "kernel/spec/strategies.h"
#include "kernel/suite/goal_table.h"

static const char *const class_names[FAULT_CLASSES] = {[FAULT_STUCK] = "stuck-at faults",
                                                       [FAULT_OPERATOR] = "wrong operators",
                                                       [FAULT_NEGATED] = "negated operands",
                                                       [FAULT_REPLACED] = "replaced causes",
                                                       [FAULT_EXTRA] = "extra causes"};

typedef struct fault_grading {
  const judgement *review;
  fault_list list;
  rule_list rules;    /* of the usable tests */
  index_list test_of; /* for each rule */
  index_list open[FAULT_CLASSES];
  uint64_t *firsts[FAULT_CLASSES]; /* for each rule, the faults that it is the first to reveal */
  index_list revealed, missed;
} fault_grading;

static cm_status list_usable_rules(fault_grading *count) {
  const judgement *review = count->review;
  uint64_t *known;
  count->rules = rule_list_of(review->arena, &count->list.space);
  ALLOC(review->arena, known, count->rules.matrix.stride);
  for (uint32_t i = 0; i < review->tests->tests.count; i++) {
    if (!review->usable[i])
      continue;
    TRY(rules_add(&count->rules, NULL));
    rule_from_cells(&count->list.space, review->request->columns,
                    review->tests->tests.items[i].cells,
                    rule_at(&count->rules, count->test_of.count), known);
    PUSH(review->arena, count->test_of, i);
  }
  return CM_OK;
}

static void tabulate_faults(const fault_grading *count, const simulator *sim, size_t first,
                            const bit_matrix *revealers) {
  for (size_t index = 0; index < revealers->rows; index++)
    for (size_t word = 0; word < sim->words; word++)
      for (uint64_t rules = revealing_word(sim, index, word); rules; rules &= rules - 1)
        bit_set(matrix_row(revealers, index),
                count->test_of.items[first + word * WORD_BITS + lowest_one(rules)]);
}

static cm_status simulate_suite(fault_grading *count) {
  const judgement *review = count->review;
  size_t rules = rule_count(&count->rules);
  simulator sim;
  bit_matrix revealers = {0};
  if (review->found->goals)
    TRY(goal_table_add(review->found->goals, count->list.faults.count, &revealers));
  for (uint32_t index = 0; index < count->list.faults.count; index++)
    PUSH(review->arena, count->open[count->list.faults.items[index].class], index);
  for (fault_class class = 0; class < FAULT_CLASSES; class ++)
    ALLOC(review->arena, count->firsts[class], rules);
  TRY(simulator_open(review->request->job, review->arena, &count->list, MIN(rules, LINE_BITS),
                     &sim));
  for (size_t first = 0; first < rules; first += LINE_BITS) {
    TRY(progress(review->request->job, "simulating faults", (double)first / (double)rules));
    TRY(simulate_rules(&sim, &count->rules, first));
    tabulate_faults(count, &sim, first, &revealers);
    for (fault_class class = 0; class < FAULT_CLASSES; class ++)
      drop_revealed(&sim, &count->open[class], count->firsts[class] + first);
  }
  return CM_OK;
}

/* An unrevealed fault is missed only if some valid test would reveal it. */
static cm_status sort_out_faults(fault_grading *count) {
  const judgement *review = count->review;
  index_list unrevealed = {0};
  size_t next[FAULT_CLASSES] = {0};
  for (uint32_t index = 0; index < count->list.faults.count; index++) {
    fault_class class = count->list.faults.items[index].class;
    const index_list *open = &count->open[class];
    bool is_open = next[class] < open->count && open->items[next[class]] == index;
    next[class] += is_open;
    PUSH(review->arena, *(is_open ? &unrevealed : &count->revealed), index);
  }
  atpg_result found;
  TRY(run_atpg(review->request, review->arena, &count->list, &unrevealed, &found));
  count->missed = found.revealable;
  return CM_OK;
}

static cm_status add_missed(const fault_grading *count, uint32_t index) {
  coverage *found = count->review->found;
  if (!coverage_lists(found, FINDING_MISSING)) {
    found->counts[FINDING_MISSING]++;
    return CM_OK;
  }
  buffer text = {.arena = count->review->arena};
  describe_fault(&text, &count->list, index);
  NEED(buffer_string(&text));
  return coverage_add(found, FINDING_MISSING, "%s", text.bytes);
}

static cm_status add_measure(const fault_grading *count, fault_class class, bool promised) {
  coverage *found = count->review->found;
  measure added = {.name = class_names[class], .promised = promised};
  ALLOC(found->arena, added.gains, count->review->tests->tests.count);
  for (size_t rule = 0; rule < count->test_of.count; rule++)
    added.covered += added.gains[count->test_of.items[rule]] = count->firsts[class][rule];
  added.total = added.covered;
  for (size_t i = 0; i < count->missed.count; i++) {
    if (count->list.faults.items[count->missed.items[i]].class != class)
      continue;
    added.total++;
    if (promised)
      TRY(add_missed(count, count->missed.items[i]));
  }
  if (added.total > 0 || class == FAULT_STUCK)
    PUSH(found->arena, found->measures, added);
  return CM_OK;
}

/* Keeps the tests that reveal a fault first, and then of those the ones that reveal one last. The
   others can all go together. */
static cm_status add_needless(fault_grading *count) {
  const judgement *review = count->review;
  bool *is_first, *is_last;
  ALLOC(review->arena, is_first, count->test_of.count);
  for (size_t rule = 0; rule < count->test_of.count; rule++)
    for (fault_class class = 0; class < FAULT_CLASSES; class ++)
      is_first[rule] |= count->firsts[class][rule] > 0;
  rules_keep(&count->rules, is_first);
  TRY(mark_last_revealers(review->request->job, review->arena, &count->list, &count->rules,
                          &count->revealed, &is_last));
  for (size_t rule = 0, kept = 0; rule < count->test_of.count; rule++)
    if (!(is_first[rule] && is_last[kept++]))
      TRY(add_needless_test(review, count->test_of.items[rule], "reveals no fault of its own"));
  return CM_OK;
}

static cm_status grade_faults(const judgement *review, unsigned classes, bool promised) {
  const request *request = review->request;
  fault_grading count = {.review = review};
  TRY(list_faults(request->job, review->arena, &request->model->spec, classes, &count.list));
  TRY(list_usable_rules(&count));
  TRY(simulate_suite(&count));
  TRY(sort_out_faults(&count));
  for (fault_class class = 0; class < FAULT_CLASSES; class ++)
    TRY(add_measure(&count, class, promised));
  return promised ? add_needless(&count) : CM_OK;
}

static cm_status judge_stuck_faults(const judgement *review) {
  return grade_faults(review, STUCK_FAULTS, true);
}

static cm_status judge_all_faults(const judgement *review) {
  return grade_faults(review, ALL_FAULTS, true);
}

static cm_status measure_without_promise(const judgement *review) {
  bool too_many = count_faults(&review->request->model->spec, ALL_FAULTS) > LIMIT_FAULTS;
  TRY(grade_faults(review, too_many ? STUCK_FAULTS : ALL_FAULTS, false));
  return review->found->all_measures ? measure_cause_tuples(review, false) : CM_OK;
}

cm_status spec_judge_mcdc(const request *request, const suite *tests, coverage *found) {
  return judge_suite(request, tests, false, judge_stuck_faults, found);
}

cm_status spec_judge_mutation(const request *request, const suite *tests, coverage *found) {
  return judge_suite(request, tests, false, judge_all_faults, found);
}

cm_status spec_measure(const request *request, const suite *tests, coverage *found) {
  return judge_suite(request, tests, false, measure_without_promise, found);
}
