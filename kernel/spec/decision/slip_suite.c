/* rules, mcdc and mutation: few tests that reveal every slip of some kinds that a valid test can.
 */
#include "kernel/logic/lazy_greedy.h"
#include "kernel/spec/decision/describe.h"
#include "kernel/spec/decision/knobs.h"
#include "kernel/spec/decision/selection.h"
#include "kernel/spec/decision/strategies.h"
#include "kernel/spec/decision/table_tests.h"
#include "kernel/spec/decision/verify.h"
#include "kernel/spec/goal_summary.h"

enum { MOST_SLIPS_TOLD = 6 };

typedef struct table_builder {
  table_tester tester;
  cell_slips list;
  cell_tally tally;
  index_list chosen; /* the tally's tests that stand */
  uint32_t *order;   /* of those */
  uint64_t *seen;    /* a bit for each slip that a test placed so far reveals */
} table_builder;

static cm_status tally_kept_tests(table_builder *work) {
  const suite *kept = work->tester.request->kept;
  box_search *search = &work->tester.search;
  index_list revealed = {0};
  for (size_t i = 0; kept && i < kept->tests.count; i++) {
    TRY(job_poll(search->job));
    TRY(take_kept_test(&work->tester, &kept->tests.items[i]));
    TRY(simulate_test(&work->tally, &search->match, search->steps, &revealed));
  }
  work->tally.fixed = work->tally.count;
  return CM_OK;
}

static const tallied_test *chosen_test(const table_builder *work, uint32_t place) {
  return &work->tally.tests.items[work->chosen.items[place]];
}

static uint64_t further_slips(void *context, uint32_t place) {
  const table_builder *work = context;
  const index_list *revealed = &chosen_test(work, place)->revealed;
  uint64_t gain = 0;
  for (size_t i = 0; i < revealed->count; i++)
    gain += !bit_get(work->seen, revealed->items[i]);
  return gain;
}

static void see_slips(void *context, uint32_t place) {
  const table_builder *work = context;
  const index_list *revealed = &chosen_test(work, place)->revealed;
  for (size_t i = 0; i < revealed->count; i++)
    bit_set(work->seen, revealed->items[i]);
}

static cm_status order_tests(table_builder *work) {
  arena *arena = work->tester.arena;
  size_t words = words_for(work->list.slips.count), useful;
  for (uint32_t test = 0; test < work->tally.tests.count; test++)
    if (work->tally.tests.items[test].steps)
      PUSH(arena, work->chosen, test);
  ALLOC(arena, work->order, work->chosen.count);
  ALLOC(arena, work->seen, words);
  TRY(order_by_gain(work->tester.request->job,
                    &(goal_counter){work, further_slips, see_slips, ORDER_MOST_LOOKS},
                    work->chosen.count, work->tally.fixed, work->order, &useful));
  memset(work->seen, 0, words * sizeof *work->seen);
  return CM_OK;
}

/* Tells the slips that no other test reveals, the plainest kinds first. */
static cm_status explain_test(const table_builder *work, const tallied_test *made, bool kept,
                              arena *arena, const char **purpose) {
  buffer text = {.arena = arena};
  size_t told = 0;
  buffer_text(&text, kept ? "kept" : "");
  for (cell_slip_kind kind = 0; kind < CELL_SLIP_KINDS; kind++)
    for (size_t i = 0; i < made->revealed.count && told < MOST_SLIPS_TOLD; i++) {
      const cell_slip *slip = &work->list.slips.items[made->revealed.items[i]];
      if (slip->kind != kind || work->tally.hits[made->revealed.items[i]] > 1)
        continue;
      buffer_text(&text, text.size ? "\n" : "");
      describe_cell_slip(&text, &work->tester.request->model->spec, &work->list, slip);
      told++;
    }
  if (made->own > told)
    buffer_format(&text, "\n%s more fault%s", grouped(made->own - told).text,
                  plural(made->own - told));
  NEED(*purpose = buffer_string(&text));
  return CM_OK;
}

static cm_status add_tests(table_builder *work, suite *tests, size_t *revealed) {
  const request *request = work->tester.request;
  cell_slip_claim *claim;
  for (size_t slip = 0; slip < work->list.slips.count; slip++)
    *revealed += work->tally.hits[slip] > 0;
  ALLOC(request->job->arena, claim, 1);
  ALLOC(request->job->arena, claim->slips, *revealed);
  ALLOC(request->job->arena, claim->firsts, work->chosen.count + 1);
  for (uint32_t at = 0, claimed = 0; at < work->chosen.count; claim->firsts[++at] = claimed) {
    const tallied_test *made = chosen_test(work, work->order[at]);
    const test *kept = at < work->tally.fixed ? &request->kept->tests.items[at] : NULL;
    TRY(job_poll(request->job));
    TRY(add_table_test(&work->tester, made->steps, kept, tests));
    test *added = &tests->tests.items[tests->tests.count - 1];
    if (request->settings->explain)
      TRY(explain_test(work, made, kept, tests->arena, &added->purpose));
    for (size_t i = 0; i < made->revealed.count; i++)
      if (!bit_get(work->seen, made->revealed.items[i]))
        claim->slips[claimed++] = work->list.slips.items[made->revealed.items[i]];
    see_slips(work, work->order[at]);
  }
  tests->certificate = claim;
  return CM_OK;
}

static void summarize_slips(const table_builder *work, size_t revealed) {
  goal_counts counts = {revealed, .impossible = work->list.slips.count - revealed};
  (work->list.kinds == RULE_SLIPS ? summarize_rules : summarize_faults)(work->tester.request,
                                                                        work->chosen.count, counts);
}

static cm_status build_suite(const request *request, unsigned kinds, suite *tests) {
  table_builder work = {0};
  bool small = false;
  size_t revealed = 0, lower_bound;
  TRY(tester_open(request, &work.tester));
  TRY(list_cell_slips(request->job, work.tester.arena, &work.tester.index, kinds, &work.list));
  TRY(cell_tally_open(work.tester.arena, &work.list, &work.tally));
  TRY(tally_kept_tests(&work));
  if (tests_may_share(&work.list))
    TRY(select_table_tests_exactly(request, &work.tally, &small, &lower_bound));
  if (!small)
    TRY(select_table_tests_by_search(request, &work.tally, &lower_bound));
  TRY(order_tests(&work));
  TRY(add_tests(&work, tests, &revealed));
  tests->minimal = lower_bound == tests->tests.count && !request->kept;
  tests->lower_bound = request->kept ? 0 : lower_bound;
  summarize_slips(&work, revealed);
  arena_free(work.tester.arena);
  return CM_OK;
}

cm_status table_rules(const request *request, suite *tests) {
  return build_suite(request, RULE_SLIPS, tests);
}

cm_status table_mcdc(const request *request, suite *tests) {
  return build_suite(request, STUCK_CELL_SLIPS, tests);
}

cm_status table_mutation(const request *request, suite *tests) {
  return build_suite(request, ALL_CELL_SLIPS, tests);
}
