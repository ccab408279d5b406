/* mutation, mcdc and rules: few tests that reveal every fault that any valid test can. */
#include "kernel/spec/flow_tests.h"
#include "kernel/spec/goal_summary.h"
#include "kernel/spec/slip/compaction.h"
#include "kernel/spec/slip/describe.h"
#include "kernel/spec/slip/knobs.h"
#include "kernel/spec/slip/lower_bound.h"
#include "kernel/spec/slip/packing.h"
#include "kernel/spec/slip/strategy.h"
#include "kernel/spec/slip/verify.h"
#include "kernel/spec/slip/witness.h"
#include "model/test_values.h"

enum { MOST_FAULTS_TOLD = 6 };

/* It lasts as the suite's certificate. */
typedef struct slip_suite {
  slip_list list;
  input_space space;
  flow_start_list starts;
  slip_witnesses found;
  simulated_suite tests;
  size_t lower_bound;
} slip_suite;

static cm_status choose_tests(const request *request, slip_suite *made) {
  job *job = request->job;
  arena *arena = job->arena;
  const uint64_t *wanted = made->found.revealed;
  size_t fixed = made->starts.count;
  uint64_t seed = request->settings->seed;
  slip_simulator sim;
  for (size_t i = 0; i < fixed; i++)
    PUSH(arena, made->tests, (simulated_test){.steps = made->starts.items[i].steps});
  for (size_t i = 0; i < made->found.tests.count; i++)
    PUSH(arena, made->tests, (simulated_test){.steps = made->found.tests.items[i]});
  TRY(slip_simulator_open(arena, &made->list, &sim));
  TRY(simulate_tests(job, arena, &sim, wanted, &made->tests));
  if (request->budget->effort > 0)
    TRY(count_independent_slips(job, &made->list, wanted, &made->tests, &made->lower_bound));
  if (made->found.tests.count > PACK_LEAST_TESTS)
    TRY(pack_slips(job, arena, &made->space, wanted, seed, &made->tests));
  TRY(order_by_slips(job, arena, &made->list, wanted, fixed, &made->tests));
  TRY(compact_slip_suite(
      job, arena, &(compaction_goal){&made->space, wanted, &made->starts, made->lower_bound, seed},
      request->budget, &made->tests));
  return order_by_slips(job, arena, &made->list, wanted, fixed, &made->tests);
}

/* Sets each test's purpose: the faults that no other test reveals, the plainest classes first. */
static cm_status explain(arena *arena, const slip_suite *made, suite *tests) {
  slip_tally tally;
  TRY(tally_open(arena, &made->list, made->found.revealed, made->tests, &tally));
  for (size_t test = 0; test < made->tests.count; test++) {
    buffer text = {.arena = tests->arena};
    size_t faults = 0;
    if (test < made->starts.count)
      buffer_text(&text, made->starts.items[test].kept ? "kept" : "written by hand");
    for (slip_class class = 0; class < SLIP_CLASSES; class ++)
      for (size_t i = 0; i < tally.essentials.count; i++) {
        essential_fault own = tally.essentials.items[i];
        if (own.test != test || slip_class_of(&made->list, own.fault) != class ||
            slip_repeats_another(&made->list, own.fault) || faults++ >= MOST_FAULTS_TOLD)
          continue;
        buffer_text(&text, text.size ? "\n" : "");
        describe_slip(&text, &made->list, own.fault);
      }
    size_t untold = faults - MIN(faults, MOST_FAULTS_TOLD);
    if (untold > 0)
      buffer_format(&text, "\n%s more fault%s", grouped(untold).text, plural(untold));
    NEED(tests->tests.items[test].purpose = buffer_string(&text));
  }
  return CM_OK;
}

static cm_status summarize_slips(const request *request, const slip_suite *made, unsigned classes) {
  const slip_list *list = &made->list;
  goal_counts counts = {count_faults_in(list, made->found.revealed),
                        .unsettled = count_faults_in(list, made->found.unsettled)};
  if (classes == RULE_SLIPS) {
    for (size_t i = 0; i < list->slips.count; i++)
      counts.impossible +=
          list->slips.items[i].class == SLIP_UNAPPLIED && !bit_get(made->found.revealed, i);
    summarize_rules(request, made->tests.count, counts);
  } else {
    counts.impossible = count_faults_in(list, list->listed) - counts.met - counts.unsettled;
    summarize_faults(request, made->tests.count, counts);
  }
  return report_unsettled(request->job, list, made->found.unsettled);
}

static cm_status build_suite(const request *request, unsigned classes, suite *tests) {
  job *job = request->job;
  const dataflow *flow = request->model->spec.flow;
  slip_suite *made;
  rational *values;
  ALLOC(job->arena, made, 1);
  ALLOC(job->arena, values, evaluation_size(flow));
  TRY(list_slips(job, job->arena, flow, classes, &made->list));
  TRY(input_space_open(job->arena, &made->list, &made->space));
  TRY(find_flow_starts(request, job->arena, &made->list.flow, &made->starts));
  TRY(find_slip_witnesses(job, job->arena, &made->space, made->list.listed, request->settings->seed,
                          request->settings->effort, &made->found));
  TRY(choose_tests(request, made));
  for (size_t i = 0; i < made->tests.count; i++)
    TRY(add_flow_test(request, i < made->starts.count ? &made->starts.items[i] : NULL,
                      made->tests.items[i].steps, values, tests));
  if (request->settings->explain)
    TRY(explain(job->arena, made, tests));
  tests->lower_bound = request->kept ? 0 : made->lower_bound;
  tests->certificate = made;
  return summarize_slips(request, made, classes);
}

cm_status flow_mcdc(const request *request, suite *tests) {
  return build_suite(request, MCDC_SLIPS, tests);
}

cm_status flow_mutation(const request *request, suite *tests) {
  return build_suite(request, ALL_SLIPS, tests);
}

cm_status flow_rules(const request *request, suite *tests) {
  return build_suite(request, RULE_SLIPS, tests);
}

/* The inputs are read back from the tests, so that the check is of what the user gets. */
cm_status flow_verify_slips(const request *request, const suite *tests) {
  const slip_suite *made = tests->certificate;
  arena *arena = request->job->arena;
  simulated_suite written = {0};
  TRY(flow_verify_tests(request, tests));
  for (size_t i = 0; i < MIN(tests->tests.count, made->tests.count); i++) {
    PUSH(arena, written, made->tests.items[i]);
    ALLOC(arena, written.items[i].steps, made->space.width);
    test_get_steps(request, &tests->tests.items[i], written.items[i].steps, NULL);
  }
  return verify_slips(request->job, &made->list, made->found.revealed, &written);
}
