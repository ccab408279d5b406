/* The slips that a suite reveals, those that it misses, and the tests that it could do without. */
#include "kernel/spec/flow_tests.h"
#include "kernel/spec/hand_test.h"
#include "kernel/spec/slip/describe.h"
#include "kernel/spec/slip/strategy.h"
#include "kernel/spec/slip/tally.h"
#include "kernel/spec/slip/witness.h"
#include "kernel/suite/goal_table.h"
#include "model/test_values.h"

typedef struct slip_grading {
  const request *request;
  arena *arena;
  const suite *tests;
  coverage *found;
  bool *usable;
  slip_list list;
  slip_simulator sim;
  uint64_t *open, *gained;
  measure measures[SLIP_CLASSES];
  uint64_t **signatures; /* for each test that is the first to reveal a fault; else NULL */
  bit_matrix revealers;  /* for `reduce`, a row for each listed fault */
  uint32_t *row_of;      /* for each fault; NULL without that */
} slip_grading;

/* Adds to a count for each class. The faults of a row's word are all of one. */
static void count_by_class(const slip_list *list, const uint64_t *faults, uint64_t *counts) {
  for (size_t fault = 0; (fault = next_fault(list, faults, fault)) != SIZE_MAX;) {
    bool in_row = is_stand_in(list, fault);
    counts[slip_class_of(list, fault)] += in_row ? count_ones(faults[fault / WORD_BITS]) : 1;
    fault = in_row ? (fault / WORD_BITS + 1) * WORD_BITS : fault + 1;
  }
}

/* Moves what the signature reveals from `open` to `gained`, and tells whether that is anything. */
static bool take_gains(slip_grading *grading, const uint64_t *signature) {
  uint64_t any = 0;
  signature_expand(&grading->list, signature, grading->open, grading->gained);
  for (size_t word = 0; word < grading->list.words; word++) {
    grading->open[word] &= ~grading->gained[word];
    any |= grading->gained[word];
  }
  return any;
}

static cm_status open_revealers(slip_grading *grading) {
  const slip_list *list = &grading->list;
  bit_matrix listed = {1, list->words * WORD_BITS, list->words, list->listed};
  uint32_t rows = 0;
  ALLOC(grading->arena, grading->row_of, listed.columns);
  FOR_EACH_ONE (fault, &listed, 0)
    grading->row_of[fault] = rows++;
  return goal_table_add(grading->found->goals, rows, &grading->revealers);
}

static void tabulate_test(slip_grading *grading, size_t index, const uint64_t *signature) {
  const slip_list *list = &grading->list;
  bit_matrix revealed = {1, list->words * WORD_BITS, list->words, grading->gained};
  signature_expand(list, signature, list->listed, grading->gained);
  FOR_EACH_ONE (fault, &revealed, 0)
    bit_set(matrix_row(&grading->revealers, grading->row_of[fault]), index);
}

static cm_status grade_test(slip_grading *grading, size_t index, const uint64_t *signature) {
  uint64_t counts[SLIP_CLASSES] = {0};
  if (grading->row_of)
    tabulate_test(grading, index, signature);
  if (!take_gains(grading, signature))
    return CM_OK;
  count_by_class(&grading->list, grading->gained, counts);
  for (slip_class class = 0; class < SLIP_CLASSES; class ++)
    grading->measures[class].covered += grading->measures[class].gains[index] = counts[class];
  NEED(grading->signatures[index] = arena_copy(grading->arena, signature,
                                               signature_words(&grading->list), sizeof *signature));
  return CM_OK;
}

static cm_status simulate_suite(slip_grading *grading) {
  size_t count = grading->tests->tests.count;
  const uint64_t *wanted = grading->row_of ? grading->list.listed : grading->open;
  arena *scratch;
  NEED(scratch = arena_child(grading->arena));
  for (size_t next = 0; next < count; arena_clear(scratch)) {
    simulated_suite block = {0};
    size_t indexes[WORD_BITS], filled = 0;
    for (; next < count && filled < WORD_BITS; next++) {
      if (!grading->usable[next])
        continue;
      int64_t *steps;
      ALLOC(scratch, steps, grading->list.flow.inputs.count);
      test_get_steps(grading->request, &grading->tests->tests.items[next], steps, NULL);
      indexes[filled++] = next;
      PUSH(scratch, block, (simulated_test){.steps = steps});
    }
    TRY(simulate_tests(grading->request->job, scratch, &grading->sim, wanted, &block));
    for (size_t i = 0; i < filled; i++)
      TRY(grade_test(grading, indexes[i], block.items[i].signature));
  }
  return CM_OK;
}

static cm_status add_missed(slip_grading *grading, const uint64_t *missed) {
  coverage *found = grading->found;
  uint64_t unlisted = count_faults_in(&grading->list, missed);
  buffer text = {.arena = grading->arena};
  for (slip_class class = 0; class < SLIP_CLASSES; class ++)
    for (size_t fault = 0; coverage_lists(found, FINDING_MISSING) &&
                           (fault = next_fault(&grading->list, missed, fault)) != SIZE_MAX;
         fault++) {
      if (slip_class_of(&grading->list, fault) != class)
        continue;
      text.size = 0;
      describe_slip(&text, &grading->list, fault);
      NEED(buffer_string(&text));
      TRY(coverage_add(found, FINDING_MISSING, "%s", text.bytes));
      unlisted--;
    }
  found->counts[FINDING_MISSING] += unlisted;
  return CM_OK;
}

/* Of the tests that reveal a fault first, keeps those that also reveal one last. The others can all
   go together. */
static cm_status add_needless(slip_grading *grading) {
  size_t count = grading->tests->tests.count;
  simulated_suite firsts = {0};
  for (size_t i = 0; i < count; i++)
    if (grading->signatures[i]) {
      PUSH(grading->arena, firsts, (simulated_test){0});
      ALLOC(grading->arena, firsts.items[firsts.count - 1].steps, grading->list.flow.inputs.count);
      test_get_steps(grading->request, &grading->tests->tests.items[i],
                     firsts.items[firsts.count - 1].steps, NULL);
    }
  memcpy(grading->open, grading->list.listed, grading->list.words * sizeof *grading->open);
  TRY(simulate_tests(grading->request->job, grading->arena, &grading->sim, grading->open, &firsts));
  for (size_t i = count; i--;)
    if (grading->signatures[i] && !take_gains(grading, firsts.items[--firsts.count].signature))
      grading->signatures[i] = NULL;
  for (size_t i = 0; i < count; i++)
    if (grading->usable[i] && !grading->signatures[i])
      TRY(report_needless_test(&grading->request->model->spec, grading->tests, i,
                               "reveals no fault of its own", grading->found));
  return CM_OK;
}

/* An unrevealed fault is missed only if some valid test would reveal it. */
static cm_status add_measures(slip_grading *grading, bool promised) {
  const request *request = grading->request;
  input_space space;
  slip_witnesses others;
  uint64_t missed[SLIP_CLASSES] = {0};
  TRY(input_space_open(grading->arena, &grading->list, &space));
  TRY(find_slip_witnesses(request->job, grading->arena, &space, grading->open, 0, 1, &others));
  count_by_class(&grading->list, others.revealed, missed);
  for (slip_class class = 0; class < SLIP_CLASSES; class ++) {
    measure *each = &grading->measures[class];
    *each = (measure){slip_class_name(class), each->covered, each->covered + missed[class],
                      promised, each->gains};
    if (each->total)
      PUSH(grading->found->arena, grading->found->measures, *each);
  }
  if (!promised)
    return CM_OK;
  TRY(report_unsettled(request->job, &grading->list, others.unsettled));
  TRY(add_missed(grading, others.revealed));
  return add_needless(grading);
}

/* Screens the tests itself, if `usable` is NULL. */
static cm_status grade(const request *request, const suite *tests, bool *usable, unsigned classes,
                       bool promised, coverage *found) {
  slip_grading grading = {request, arena_child(request->job->arena), tests, found,
                          .usable = usable};
  slip_list *list = &grading.list;
  NEED(grading.arena);
  ALLOC(grading.arena, grading.signatures, tests->tests.count);
  for (slip_class class = 0; class < SLIP_CLASSES; class ++)
    ALLOC(found->arena, grading.measures[class].gains, tests->tests.count);
  if (!usable) {
    ALLOC(grading.arena, grading.usable, tests->tests.count);
    TRY(judge_flow_tests(request, tests, found, grading.usable));
  }
  TRY(list_slips(request->job, grading.arena, request->model->spec.flow, classes, list));
  TRY(slip_simulator_open(grading.arena, list, &grading.sim));
  NEED(grading.open = arena_copy(grading.arena, list->listed, list->words, sizeof *list->listed));
  ALLOC(grading.arena, grading.gained, list->words);
  if (found->goals)
    TRY(open_revealers(&grading));
  TRY(simulate_suite(&grading));
  TRY(add_measures(&grading, promised));
  arena_free(grading.arena);
  return CM_OK;
}

cm_status flow_judge_mcdc(const request *request, const suite *tests, coverage *found) {
  return grade(request, tests, NULL, MCDC_SLIPS, true, found);
}

cm_status flow_judge_mutation(const request *request, const suite *tests, coverage *found) {
  return grade(request, tests, NULL, ALL_SLIPS, true, found);
}

cm_status flow_judge_rules(const request *request, const suite *tests, coverage *found) {
  return grade(request, tests, NULL, RULE_SLIPS, true, found);
}

cm_status flow_measure_slips(const request *request, const suite *tests, coverage *found) {
  return grade(request, tests, NULL, ALL_SLIPS, false, found);
}

cm_status measure_slips(const request *request, const suite *tests, bool *usable, coverage *found) {
  return grade(request, tests, usable, ALL_SLIPS, false, found);
}
