/* What a machine's suite covers, misses and gets wrong. */
#include <inttypes.h>

#include "kernel/machine/conformance/judge.h"
#include "kernel/machine/tour/census.h"
#include "kernel/machine/tour/data.h"
#include "kernel/machine/tour/goals.h"
#include "kernel/machine/tour/logbook.h"
#include "kernel/machine/tour/referee.h"
#include "kernel/suite/strategies.h"

enum { PAIRS_SHOWN_UNASKED = 1 << 18 };

typedef struct audit {
  atlas land;
  const suite *tests;
  coverage *found;
  bool *valid;  /* for each test */
  bool *needed; /* it is the first to reach a promised goal */
  buffer text;
} audit;

static bool strategy_is(const audit *review, const char *name) {
  const char *strategy = review->land.request->strategy;
  return strategy && strcmp(strategy, name) == 0;
}

static cm_status report_test(audit *review, finding_kind kind, size_t index, const char *what) {
  const test *named = &review->tests->tests.items[index];
  uint64_t id = named->id ? named->id : index + 1;
  if (!named->line)
    return coverage_add(review->found, kind, "test %" PRIu64 ": %s", id, what);
  return coverage_add(review->found, kind, "test %" PRIu64 " (line %u): %s", id, named->line, what);
}

/* Reports the text at hand, and clears it. */
static cm_status report_missing(audit *review) {
  NEED(buffer_string(&review->text));
  review->text.size = 0;
  return coverage_add(review->found, FINDING_MISSING, "%s", review->text.bytes);
}

static cm_status judge_tests(audit *review) {
  referee judge;
  TRY(referee_open(&review->land, &judge));
  for (size_t i = 0; i < review->tests->tests.count; i++) {
    const test *walked = &review->tests->tests.items[i];
    const char *why;
    TRY(referee_judge(&judge, walked, &why));
    review->valid[i] = !why;
    if (why || walked->flaw)
      TRY(report_test(review, why ? FINDING_INVALID : FINDING_WRONG, i, why ? why : walked->flaw));
  }
  return CM_OK;
}

static cm_status measure_goals(audit *review, goal_kind kind, bool promised) {
  coverage *found = review->found;
  goals aims;
  index_list fresh = {0};
  TRY(goals_open(&review->land, kind, &aims));
  measure result = {aims.name, .promised = promised};
  ALLOC(found->arena, result.gains, review->tests->tests.count);
  for (size_t i = 0; i < review->tests->tests.count; i++) {
    if (!review->valid[i])
      continue;
    TRY(goals_mark(&aims, &review->tests->tests.items[i], &fresh));
    result.covered += result.gains[i] = fresh.count;
    review->needed[i] |= promised && fresh.count;
  }
  result.total = result.covered;
  for (uint32_t goal = 0; goal < aims.count; goal++) {
    if (!goal_is_missing(&aims, goal))
      continue;
    result.total++;
    if (promised && coverage_lists(found, FINDING_MISSING)) {
      put_goal(&review->text, &aims, goal);
      TRY(report_missing(review));
    } else {
      found->counts[FINDING_MISSING] += promised;
    }
  }
  PUSH(found->arena, found->measures, result);
  return CM_OK;
}

static cm_status list_missing_tours(audit *review, const tour_space *space, const map *present,
                                    uint64_t missing) {
  coverage *found = review->found;
  walker place;
  TRY(walker_open(review->land.job->arena, space, &place));
  for (; missing && coverage_lists(found, FINDING_MISSING); walker_advance(&place)) {
    TRY(walker_settle(&place));
    if (map_find(present, (slice){(const char *)place.steps, place.depth * sizeof *place.steps}) !=
        NO_INDEX)
      continue;
    buffer_text(&review->text, "the tour '");
    put_path(&review->text, review->land.machine, place.steps, place.depth);
    buffer_char(&review->text, '\'');
    TRY(report_missing(review));
    missing--;
  }
  found->counts[FINDING_MISSING] = saturating_add(found->counts[FINDING_MISSING], missing);
  return CM_OK;
}

static cm_status measure_tours(audit *review) {
  job *job = review->land.job;
  tour_space space;
  walker place;
  natural total = {0};
  bool exact;
  TRY(tour_space_open(&review->land, &space));
  TRY(count_tours(&space, DILIGENCE_COUNT, &total, &exact));
  if (!exact)
    return refuse(job, NOWHERE, "the tours are too many to count; lower --max-length");
  TRY(walker_open(job->arena, &space, &place));
  map present = {.arena = job->arena};
  for (size_t i = 0; i < review->tests->tests.count; i++) {
    const test *walked = &review->tests->tests.items[i];
    size_t known = present.count;
    slice steps = {(const char *)walked->steps, walked->step_count * sizeof *walked->steps};
    if (review->valid[i] && walker_follow(&place, walked))
      TRY(map_intern(&present, steps, &(uint32_t){0}));
    review->needed[i] |= present.count > known;
  }
  measure result = {"tours", present.count, natural_clamp(&total), true, NULL};
  PUSH(review->found->arena, review->found->measures, result);
  return list_missing_tours(review, &space, &present, result.total - result.covered);
}

typedef struct lacking_row {
  audit *review;
  size_t test; /* the first with the tour */
  const cell *cells;
} lacking_row;

static cm_status report_tuple(void *context, const uint32_t *variables, size_t count) {
  const lacking_row *row = context;
  audit *review = row->review;
  if (!coverage_lists(review->found, FINDING_MISSING)) {
    review->found->counts[FINDING_MISSING]++;
    return CM_OK;
  }
  uint64_t id = review->tests->tests.items[row->test].id;
  buffer_format(&review->text, "the tour of test %" PRIu64 " with ", id ? id : row->test + 1);
  for (size_t i = 0; i < count; i++) {
    const variable *data = &review->land.machine->variables.items[variables[i]];
    buffer_format(&review->text, "%s%s = %s", i ? ", " : "", data->name,
                  data->values.items[row->cells[variables[i]]]);
  }
  return report_missing(review);
}

/* A tour's own array shows which combinations are possible for it. */
static cm_status measure_data(audit *review) {
  atlas *land = &review->land;
  const test *tests = review->tests->tests.items;
  measure result = {"data combinations", .promised = true};
  index_list firsts = {0};
  data_planner *planner;
  logbook book;
  size_t fresh;
  TRY(planner_open(land, &planner));
  TRY(logbook_open(land, &book));
  for (uint32_t i = 0; i < review->tests->tests.count; i++) {
    if (!review->valid[i] || !tour_variables(land, &tests[i], book.used))
      continue;
    bool known = logbook_has_tour(&book, &tests[i]);
    if (!known)
      PUSH(land->job->arena, firsts, i);
    TRY(logbook_enter(&book, &tests[i], tests[i].cells, NULL, NULL, &fresh));
    review->needed[i] |= known && fresh;
    result.covered += fresh;
  }
  result.total = result.covered;
  for (size_t i = 0; i < firsts.count; i++) {
    const suite *rows;
    TRY(tour_rows(planner, &tests[firsts.items[i]], &rows));
    for (size_t r = 0; r < rows->tests.count; r++) {
      lacking_row row = {review, firsts.items[i], rows->tests.items[r].cells};
      TRY(logbook_enter(&book, &tests[row.test], row.cells, report_tuple, &row, &fresh));
      result.total += fresh;
    }
  }
  if (result.total)
    PUSH(review->found->arena, review->found->measures, result);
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
static cm_status measure_tags(audit *review) {
  const machine *machine = review->land.machine;
  map tags = {.arena = review->land.job->arena};
  for (size_t i = 0; i < review->tests->tests.count; i++) {
    const test *walked = &review->tests->tests.items[i];
    for (size_t step = 0; review->valid[i] && step < walked->step_count; step++)
      TRY(enter_tags(&tags, &machine->transitions.items[walked->steps[step]]));
  }
  measure result = {"requirement tags", .covered = tags.count};
  for (size_t i = 0; i < machine->transitions.count; i++)
    if (review->land.of_transitions[i] == STANDING_USABLE)
      TRY(enter_tags(&tags, &machine->transitions.items[i]));
  result.total = tags.count;
  if (result.total)
    PUSH(review->found->arena, review->found->measures, result);
  return CM_OK;
}

static cm_status measure_structure(audit *review) {
  bool states = strategy_is(review, "states"), pairs = strategy_is(review, "pairs");
  bool prime = strategy_is(review, "prime"), all = review->found->all_measures;
  bool other = strategy_is(review, "tours") || is_conformance(review->land.request);
  TRY(measure_goals(review, GOAL_STATES, states));
  TRY(measure_goals(review, GOAL_TRANSITIONS, !states && !other));
  if ((pairs && !all) || most_pairs(&review->land) <= PAIRS_SHOWN_UNASKED)
    TRY(measure_goals(review, GOAL_PAIRS, pairs));
  return prime && !all ? measure_goals(review, GOAL_PRIME_PATHS, true) : CM_OK;
}

cm_status machine_coverage(const request *asked, const suite *tests, coverage *found) {
  /* Only the combinations in the arrays matter here, not how few rows hold them. */
  settings hasty = *asked->settings;
  request request = *asked;
  hasty.effort = 0;
  request.settings = &hasty;
  request.outside_arrays = NULL;
  arena *arena = request.job->arena;
  audit review = {.tests = tests, .found = found, .text = {.arena = arena}};
  ALLOC(arena, review.valid, tests->tests.count);
  ALLOC(arena, review.needed, tests->tests.count);
  TRY(atlas_open(&request, &review.land));
  if (is_conformance(asked))
    review.land.max_length = FAR;
  TRY(atlas_survey(&review.land));
  TRY(judge_tests(&review));
  TRY(measure_structure(&review));
  if (found->all_measures)
    return review.land.machine->mealy ? conformance_judge(asked, tests, found) : CM_OK;
  if (strategy_is(&review, "tours"))
    TRY(measure_tours(&review));
  TRY(measure_data(&review));
  TRY(measure_tags(&review));
  if (is_conformance(asked))
    return conformance_judge(asked, tests, found);
  for (size_t i = 0; i < tests->tests.count; i++)
    if (review.valid[i] && !review.needed[i])
      TRY(report_test(&review, FINDING_NEEDLESS, i, "the tests before it reach all that it does"));
  return CM_OK;
}
