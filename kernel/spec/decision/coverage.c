/* The slips that a suite reveals, those that it misses, and the tests that it could do without. */
#include "kernel/spec/decision/describe.h"
#include "kernel/spec/decision/strategies.h"
#include "kernel/spec/decision/table_tests.h"
#include "kernel/spec/decision/tally.h"
#include "kernel/suite/goal_table.h"
#include "partition/workers.h"

typedef struct slip_measure {
  const char *name;
  unsigned kinds;
} slip_measure;

static const slip_measure measures[] = {
    {"rules", RULE_SLIPS},
    {"stuck-at faults", STUCK_CELL_SLIPS & ~RULE_SLIPS},
    {"moved constants", 1 << CELL_BOUND_IN | 1 << CELL_BOUND_OUT},
    {"wrong values", 1 << CELL_VALUE_MORE},
    {"wrong orders", 1 << CELL_WRONG_ORDER}};

typedef struct table_grading {
  table_tester tester;
  const suite *tests;
  coverage *found;
  bool promised;
  cell_slips list;
  cell_tally tally;
  index_list test_of; /* for each of the tally's */
  box_search *searches;
  arena **scratches; /* for each of those */
  bool *missed;      /* for each slip: the suite does not reveal it, but some valid test would */
} table_grading;

static cm_status simulate_suite(table_grading *work) {
  table_tester *tester = &work->tester;
  size_t count = work->tests->tests.count;
  index_list revealed = {0};
  arena *scratch;
  NEED(scratch = arena_child(tester->arena));
  for (uint32_t i = 0; i < count; i++) {
    bool usable;
    arena_clear(scratch);
    if (i % LINE_BITS == 0)
      TRY(progress(tester->request->job, "simulating faults", (double)i / (double)count));
    TRY(judge_table_test(tester, scratch, work->tests, i, work->found, &usable));
    if (!usable)
      continue;
    TRY(simulate_test(&work->tally, &tester->search.match, tester->search.steps, &revealed));
    PUSH(tester->arena, work->test_of, i);
  }
  return CM_OK;
}

static cm_status find_missed_of_rule(void *context, size_t rule, size_t worker) {
  table_grading *work = context;
  rng random = rng_stream(0, rule);
  arena_clear(work->scratches[worker]);
  for (uint32_t i = first_slip(&work->list, rule, 0); i < first_slip(&work->list, rule + 1, 0); i++)
    if (work->tally.hits[i] == 0)
      TRY(find_revealing_test(&work->searches[worker], work->scratches[worker],
                              &work->list.slips.items[i], &random, &work->missed[i]));
  return CM_OK;
}

static cm_status find_missed(table_grading *work) {
  const request *request = work->tester.request;
  arena *arena = work->tester.arena;
  size_t workers;
  TRY(open_box_searches(request, arena, &work->tester.index, &work->searches, &workers));
  ALLOC(arena, work->missed, work->list.slips.count);
  NEED(work->scratches = arena_alloc(arena, workers, sizeof(struct arena *)));
  for (size_t i = 0; i < workers; i++)
    NEED(work->scratches[i] = arena_child(arena));
  return explain_refusal(request, parallel_for(request->job, workers, work->tester.index.rules,
                                               find_missed_of_rule, work));
}

static cm_status add_missed(const table_grading *work, const cell_slip *slip) {
  if (!coverage_lists(work->found, FINDING_MISSING)) {
    work->found->counts[FINDING_MISSING]++;
    return CM_OK;
  }
  buffer text = {.arena = work->tester.arena};
  describe_cell_slip(&text, &work->tester.request->model->spec, &work->list, slip);
  NEED(buffer_string(&text));
  return coverage_add(work->found, FINDING_MISSING, "%s", text.bytes);
}

static cm_status add_measure(const table_grading *work, const slip_measure *which) {
  const cell_slip *slips = work->list.slips.items;
  measure added = {.name = which->name, .promised = work->promised};
  uint64_t *seen;
  ALLOC(work->tester.arena, seen, words_for(work->list.slips.count));
  ALLOC(work->found->arena, added.gains, work->tests->tests.count);
  for (size_t test = 0; test < work->test_of.count; test++) {
    const index_list *revealed = &work->tally.tests.items[test].revealed;
    for (size_t i = 0; i < revealed->count; i++) {
      uint32_t slip = revealed->items[i];
      added.gains[work->test_of.items[test]] +=
          (which->kinds >> slips[slip].kind & 1) && !bit_get(seen, slip);
      bit_set(seen, slip);
    }
    added.covered += added.gains[work->test_of.items[test]];
  }
  added.total = added.covered;
  for (size_t slip = 0; slip < work->list.slips.count; slip++) {
    if (!work->missed[slip] || !(which->kinds >> slips[slip].kind & 1))
      continue;
    added.total++;
    if (work->promised)
      TRY(add_missed(work, &slips[slip]));
  }
  if (added.total > 0 || which->kinds == RULE_SLIPS)
    PUSH(work->found->arena, work->found->measures, added);
  return CM_OK;
}

/* For `reduce`. The tally passes over dashes that enough tests reveal, so each is simulated anew.
 */
static cm_status tabulate_goals(table_grading *work) {
  arena *arena = work->tester.arena;
  rule_match *match = &work->tester.search.match;
  uint32_t *row_of, rows = 0;
  index_list revealed = {0};
  bit_matrix revealers;
  cell_tally empty;
  ALLOC(arena, row_of, work->list.slips.count);
  for (size_t slip = 0; slip < work->list.slips.count; slip++)
    if (work->tally.hits[slip])
      row_of[slip] = rows++;
  TRY(goal_table_add(work->found->goals, rows, &revealers));
  TRY(cell_tally_open(arena, &work->list, &empty));
  for (size_t test = 0; test < work->test_of.count; test++) {
    TRY(job_poll(work->tester.request->job));
    match_test(match, work->tally.tests.items[test].steps);
    TRY(list_revealed(arena, &work->list, match, empty.dashes, &revealed));
    for (size_t i = 0; i < revealed.count; i++)
      bit_set(matrix_row(&revealers, row_of[revealed.items[i]]), work->test_of.items[test]);
  }
  return CM_OK;
}

/* These can all go together. */
static cm_status add_needless(table_grading *work) {
  drop_needless_tests(&work->tally);
  for (size_t test = 0; test < work->test_of.count; test++)
    if (!work->tally.tests.items[test].steps)
      TRY(coverage_add(work->found, FINDING_NEEDLESS, "%s %s",
                       name_of_test(work->tests, work->test_of.items[test]).text,
                       work->list.kinds == RULE_SLIPS ? "tries no rule of its own"
                                                      : "reveals no fault of its own"));
  return CM_OK;
}

static cm_status grade_suite(const request *request, const suite *tests, unsigned kinds,
                             bool promised, coverage *found) {
  table_grading work = {.tests = tests, found, promised};
  TRY(tester_open(request, &work.tester));
  TRY(list_cell_slips(request->job, work.tester.arena, &work.tester.index, kinds, &work.list));
  TRY(cell_tally_open(work.tester.arena, &work.list, &work.tally));
  TRY(simulate_suite(&work));
  TRY(find_missed(&work));
  for (size_t i = 0; i < COUNT_OF(measures); i++)
    if (measures[i].kinds & kinds)
      TRY(add_measure(&work, &measures[i]));
  if (promised && found->goals)
    TRY(tabulate_goals(&work));
  if (promised)
    TRY(add_needless(&work));
  arena_free(work.tester.arena);
  return CM_OK;
}

cm_status table_judge_rules(const request *request, const suite *tests, coverage *found) {
  return grade_suite(request, tests, RULE_SLIPS, true, found);
}

cm_status table_judge_mcdc(const request *request, const suite *tests, coverage *found) {
  return grade_suite(request, tests, STUCK_CELL_SLIPS, true, found);
}

cm_status table_judge_mutation(const request *request, const suite *tests, coverage *found) {
  return grade_suite(request, tests, ALL_CELL_SLIPS, true, found);
}

cm_status table_measure(const request *request, const suite *tests, coverage *found) {
  return grade_suite(request, tests, ALL_CELL_SLIPS, false, found);
}
