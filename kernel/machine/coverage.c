/* What a machine's suite covers, misses and gets wrong. */
#include <inttypes.h>

#include "kernel/machine/data.h"
#include "kernel/machine/goals.h"
#include "kernel/machine/mutants.h"
#include "kernel/machine/replay.h"
#include "kernel/machine/strategies.h"
#include "kernel/machine/tour_count.h"
#include "kernel/machine/tuple_set.h"
#include "kernel/suite/goal_table.h"

enum { PAIRS_SHOWN_UNASKED = 1 << 18 };

/* What a suite is held to. */
enum {
  ALL_STATES = 1,
  ALL_TRANSITIONS = 2,
  ALL_PAIRS = 4,
  ALL_PRIME_PATHS = 8,
  ALL_TOURS = 16,
  ALL_REFUSALS = 32,
  ENDING_ANYWHERE = 64,
};

typedef struct suite_audit {
  reachability reach;
  const suite *tests;
  coverage *found;
  bool *valid;   /* for each test */
  bool *needed;  /* it is the first to reach a promised goal */
  bool in_doubt; /* a promised goal does not count, as the search found no test for it */
  buffer text;
} suite_audit;

static cm_status report_test(suite_audit *audit, finding_kind kind, size_t index,
                             const char *what) {
  const test *named = &audit->tests->tests.items[index];
  uint64_t id = named->id ? named->id : index + 1;
  if (!named->line)
    return coverage_add(audit->found, kind, "test %" PRIu64 ": %s", id, what);
  return coverage_add(audit->found, kind, "test %" PRIu64 " (line %u): %s", id, named->line, what);
}

/* Reports the text at hand, and clears it. */
static cm_status report_missing(suite_audit *audit) {
  NEED(buffer_string(&audit->text));
  audit->text.size = 0;
  return coverage_add(audit->found, FINDING_MISSING, "%s", audit->text.bytes);
}

static cm_status judge_tests(suite_audit *audit, bool ends_anywhere) {
  replayer replay;
  TRY(replayer_open(&audit->reach, ends_anywhere, &replay));
  for (size_t i = 0; i < audit->tests->tests.count; i++) {
    const test *walked = &audit->tests->tests.items[i];
    const char *why;
    TRY(replay_test(&replay, walked, &why));
    audit->valid[i] = !why;
    if (why || walked->flaw)
      TRY(report_test(audit, why ? FINDING_INVALID : FINDING_WRONG, i, why ? why : walked->flaw));
  }
  return CM_OK;
}

/* Leaves no goal marked. */
static cm_status tabulate_goals(const suite_audit *audit, goal_set *goals) {
  bit_matrix reaching;
  index_list own = {0};
  TRY(goal_table_add(audit->found->goals, goals->count, &reaching));
  for (size_t i = 0; i < audit->tests->tests.count; i++) {
    if (!audit->valid[i])
      continue;
    TRY(goals_mark(goals, &audit->tests->tests.items[i], &own));
    for (size_t k = 0; k < own.count; k++) {
      bit_set(matrix_row(&reaching, own.items[k]), i);
      goals->reached[own.items[k]] = false;
    }
  }
  return CM_OK;
}

static cm_status measure_goals(suite_audit *audit, goal_kind kind, bool promised) {
  coverage *found = audit->found;
  goal_set goals;
  index_list fresh = {0};
  TRY(goals_open(&audit->reach, kind, &goals));
  if (promised && found->goals)
    TRY(tabulate_goals(audit, &goals));
  measure result = {goals.name, .promised = promised};
  ALLOC(found->arena, result.gains, audit->tests->tests.count);
  for (size_t i = 0; i < audit->tests->tests.count; i++) {
    if (!audit->valid[i])
      continue;
    TRY(goals_mark(&goals, &audit->tests->tests.items[i], &fresh));
    result.covered += result.gains[i] = fresh.count;
    audit->needed[i] |= promised && fresh.count;
  }
  result.total = result.covered;
  for (uint32_t goal = 0; goal < goals.count; goal++) {
    audit->in_doubt |= promised && !goals.reached[goal] && goals.feasibilities[goal] != FEASIBLE;
    if (!goal_is_missing(&goals, goal))
      continue;
    result.total++;
    if (promised && coverage_lists(found, FINDING_MISSING)) {
      put_goal(&audit->text, &goals, goal);
      TRY(report_missing(audit));
    } else {
      found->counts[FINDING_MISSING] += promised;
    }
  }
  PUSH(found->arena, found->measures, result);
  return CM_OK;
}

static cm_status list_missing_tours(suite_audit *audit, const tour_space *space, const map *present,
                                    uint64_t missing) {
  coverage *found = audit->found;
  tour_iterator path;
  TRY(iterator_open(audit->reach.job->arena, space, &path));
  for (; missing && coverage_lists(found, FINDING_MISSING); iterator_advance(&path)) {
    TRY(iterator_settle(&path));
    if (map_find(present, KEY_OF(path.steps, path.depth)) != NO_INDEX)
      continue;
    buffer_text(&audit->text, "the tour '");
    put_path(&audit->text, audit->reach.machine, path.steps, path.depth);
    buffer_char(&audit->text, '\'');
    TRY(report_missing(audit));
    missing--;
  }
  found->counts[FINDING_MISSING] = saturating_add(found->counts[FINDING_MISSING], missing);
  return CM_OK;
}

static cm_status measure_tours(suite_audit *audit) {
  job *job = audit->reach.job;
  tour_space space;
  tour_iterator path;
  natural total = {0};
  bool exact;
  TRY(tour_space_open(&audit->reach, &space));
  TRY(count_tours(&space, COUNT_NORMALLY, &total, &exact));
  if (!exact)
    return refuse(job, NOWHERE, "the tours are too many to count; lower --max-length");
  TRY(iterator_open(job->arena, &space, &path));
  map present = {.arena = job->arena};
  for (size_t i = 0; i < audit->tests->tests.count; i++) {
    const test *walked = &audit->tests->tests.items[i];
    size_t known = present.count;
    slice steps = KEY_OF(walked->steps, walked->step_count);
    if (audit->valid[i] && iterator_follow(&path, walked))
      TRY(map_intern(&present, steps, &(uint32_t){0}));
    audit->needed[i] |= present.count > known;
  }
  measure result = {"tours", present.count, natural_clamp(&total), true, NULL};
  PUSH(audit->found->arena, audit->found->measures, result);
  return list_missing_tours(audit, &space, &present, result.total - result.covered);
}

typedef struct lacking_row {
  suite_audit *audit;
  size_t test; /* the first with the tour */
  const cell *cells;
} lacking_row;

static cm_status report_tuple(void *context, const uint32_t *variables, size_t count) {
  const lacking_row *row = context;
  suite_audit *audit = row->audit;
  if (!coverage_lists(audit->found, FINDING_MISSING)) {
    audit->found->counts[FINDING_MISSING]++;
    return CM_OK;
  }
  uint64_t id = audit->tests->tests.items[row->test].id;
  buffer_format(&audit->text, "the tour of test %" PRIu64 " with ", id ? id : row->test + 1);
  for (size_t i = 0; i < count; i++) {
    const variable *data = &audit->reach.machine->variables.items[variables[i]];
    buffer_format(&audit->text, "%s%s = %s", i ? ", " : "", data->name,
                  data->values.items[row->cells[variables[i]]]);
  }
  return report_missing(audit);
}

/* A tour's own array shows which combinations are possible for it. */
static cm_status measure_data(suite_audit *audit) {
  reachability *reach = &audit->reach;
  const test *tests = audit->tests->tests.items;
  measure result = {"data combinations", .promised = true};
  index_list firsts = {0};
  data_planner *planner;
  tuple_set covered;
  size_t fresh;
  TRY(planner_open(reach, ANY_ARRAYS, &planner));
  TRY(tuple_set_open(reach, &covered));
  for (uint32_t i = 0; i < audit->tests->tests.count; i++) {
    if (!audit->valid[i] || !tour_variables(reach, &tests[i], covered.used))
      continue;
    bool known = tuple_set_has_tour(&covered, &tests[i]);
    if (!known)
      PUSH(reach->job->arena, firsts, i);
    TRY(tuple_set_add(&covered, &tests[i], tests[i].cells, NULL, NULL, &fresh));
    audit->needed[i] |= known && fresh;
    result.covered += fresh;
  }
  result.total = result.covered;
  for (size_t i = 0; i < firsts.count; i++) {
    const suite *rows;
    TRY(tour_rows(planner, &tests[firsts.items[i]], &rows));
    for (size_t r = 0; r < rows->tests.count; r++) {
      lacking_row row = {audit, firsts.items[i], rows->tests.items[r].cells};
      TRY(tuple_set_add(&covered, &tests[row.test], row.cells, report_tuple, &row, &fresh));
      result.total += fresh;
    }
  }
  if (result.total)
    PUSH(audit->found->arena, audit->found->measures, result);
  return CM_OK;
}

static cm_status enter_tags(map *tags, const transition *step) {
  const element *const parts[] = {step->source, step->self, step->target};
  for (size_t i = 0; i < COUNT_OF(parts); i++)
    for (size_t j = 0; parts[i] && j < parts[i]->tags.count; j++)
      TRY(map_intern(tags, slice_of(parts[i]->tags.items[j]), &(uint32_t){0}));
  return CM_OK;
}

/* GraphWalker's requirement coverage. */
static cm_status measure_tags(suite_audit *audit) {
  const machine *machine = audit->reach.machine;
  map tags = {.arena = audit->reach.job->arena};
  for (size_t i = 0; i < audit->tests->tests.count; i++) {
    const test *walked = &audit->tests->tests.items[i];
    for (size_t step = 0; audit->valid[i] && step < walked->step_count; step++)
      TRY(enter_tags(&tags, &machine->transitions.items[walked->steps[step]]));
  }
  measure result = {"requirement tags", .covered = tags.count};
  for (size_t i = 0; i < machine->transitions.count; i++)
    if (audit->reach.of_transitions[i] == FEASIBLE)
      TRY(enter_tags(&tags, &machine->transitions.items[i]));
  result.total = tags.count;
  if (result.total)
    PUSH(audit->found->arena, audit->found->measures, result);
  return CM_OK;
}

static cm_status judge(const request *request, unsigned promise, const suite *tests,
                       coverage *found) {
  arena *arena = request->job->arena;
  suite_audit audit = {.tests = tests, .found = found, .text = {.arena = arena}};
  ALLOC(arena, audit.valid, tests->tests.count);
  ALLOC(arena, audit.needed, tests->tests.count);
  TRY(reachability_open(request, &audit.reach));
  if (promise & ENDING_ANYWHERE)
    audit.reach.max_length = FAR;
  if (promise & ALL_REFUSALS)
    TRY(reachability_add_refusals(&audit.reach));
  TRY(reachability_explore(&audit.reach));
  TRY(judge_tests(&audit, promise & ENDING_ANYWHERE));
  TRY(measure_goals(&audit, GOAL_STATES, promise & ALL_STATES));
  TRY(measure_goals(&audit, GOAL_TRANSITIONS, promise & ALL_TRANSITIONS));
  if (promise & ALL_REFUSALS)
    TRY(measure_goals(&audit, GOAL_REFUSALS, true));
  else if (promise & ALL_PAIRS || most_pairs(&audit.reach) <= PAIRS_SHOWN_UNASKED)
    TRY(measure_goals(&audit, GOAL_PAIRS, promise & ALL_PAIRS));
  if (found->all_measures)
    return audit.reach.machine->mealy ? judge_single_faults(request, tests, found) : CM_OK;
  if (promise & ALL_PRIME_PATHS)
    TRY(measure_goals(&audit, GOAL_PRIME_PATHS, true));
  if (audit.in_doubt)
    reachability_report_cut(&audit.reach);
  if (promise & ALL_TOURS)
    TRY(measure_tours(&audit));
  TRY(measure_data(&audit));
  TRY(measure_tags(&audit));
  for (size_t i = 0; promise & ~ENDING_ANYWHERE && i < tests->tests.count; i++)
    if (audit.valid[i] && !audit.needed[i])
      TRY(report_test(&audit, FINDING_NEEDLESS, i, "the tests before it reach all that it does"));
  return CM_OK;
}

cm_status judge_machine(const request *request, const suite *tests, coverage *found) {
  return judge(request, 0, tests, found);
}

cm_status judge_states(const request *request, const suite *tests, coverage *found) {
  return judge(request, ALL_STATES, tests, found);
}

cm_status judge_transitions(const request *request, const suite *tests, coverage *found) {
  return judge(request, ALL_TRANSITIONS, tests, found);
}

cm_status judge_pairs(const request *request, const suite *tests, coverage *found) {
  return judge(request, ALL_TRANSITIONS | ALL_PAIRS, tests, found);
}

cm_status judge_prime_paths(const request *request, const suite *tests, coverage *found) {
  return judge(request, ALL_TRANSITIONS | ALL_PRIME_PATHS, tests, found);
}

cm_status judge_refusals(const request *request, const suite *tests, coverage *found) {
  return judge(request, ALL_REFUSALS, tests, found);
}

cm_status judge_tours(const request *request, const suite *tests, coverage *found) {
  return judge(request, ALL_TOURS, tests, found);
}

cm_status judge_unfinished_walks(const request *request, const suite *tests, coverage *found) {
  return judge(request, ENDING_ANYWHERE, tests, found);
}
