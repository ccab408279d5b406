/* mcdc and mutation: few tests that reveal every fault that any valid test can. */
#include "kernel/spec/fault/present.h"
#include "kernel/spec/fault/verify.h"
#include "kernel/spec/goal_summary.h"
#include "kernel/spec/strategies.h"

static cm_status fault_suite(const request *request, unsigned classes, suite *tests) {
  arena *arena = request->job->arena; /* which the certificate needs */
  fault_list list;
  start_list starts;
  rule_selection chosen;
  bool small;
  TRY(list_faults(request->job, arena, &request->model->spec, classes, &list));
  TRY(find_starts(request, arena, &list.space, &starts));
  TRY(select_exactly(request, arena, &list, &starts, &chosen, &small));
  if (!small)
    TRY(select_by_search(request, arena, &list, &starts, &chosen));
  TRY(order_by_use(request->job, arena, &list, starts.tests.count, &chosen));
  TRY(add_rule_tests(request, &list.space, &starts, &chosen.rules, tests));
  if (request->settings->explain)
    TRY(explain_tests(request, arena, &list, &starts, &chosen, tests));
  tests->lower_bound = request->kept ? 0 : chosen.lower_bound;
  size_t revealed = chosen.revealable.count;
  summarize_faults(request, rule_count(&chosen.rules),
                   (goal_counts){revealed, .impossible = list.faults.count - revealed});
  NEED(tests->certificate =
           arena_copy(arena, &(fault_claim){list, chosen.revealable}, 1, sizeof(fault_claim)));
  return CM_OK;
}

cm_status spec_mcdc(const request *request, suite *tests) {
  return fault_suite(request, STUCK_FAULTS, tests);
}

cm_status spec_mutation(const request *request, suite *tests) {
  return fault_suite(request, ALL_FAULTS, tests);
}
