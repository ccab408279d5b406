#include "run/localize.h"

#include "base/sort.h"
#include "kernel/spec/slip/describe.h"
#include "kernel/spec/slip/miter.h"
#include "kernel/spec/slip/witness.h"
#include "model/test_values.h"

enum {
  MOST_DIAGNOSES = 5,
  MOST_RUNS = 28,     /* for one diagnosis, after the two that show a failure not to be flaky */
  NEAR_BLOCKS = 8,    /* of 64 tests near a failing one, among which each next run is chosen */
  MOST_WEIGHED = 400, /* suspects that count in that choice */
  MOST_RIVALS = 24,   /* of the likeliest suspect, that the solver tries to tell from it */
  RIVAL_BUDGET = 200, /* for each */
  MOST_SUSPECTS_TOLD = 8,
};

typedef struct localizer {
  const localization *run;
  arena *arena;
  slip_list list;
  input_space space;
  slip_simulator sim;
  slip_miter miter;
  rng random;
  uint64_t *possible; /* the faults that no passing test reveals */
  point_list failing, witnesses;
  index_list suspects;
  uint64_t runs;
} localizer;

/* How often people make such a slip, against one another. Stand-ins are many, and each is rare. */
static uint64_t likelihood(const slip_list *list, size_t fault) {
  static const uint8_t weights[SLIP_CLASSES] = {
      [SLIP_COMPARISON] = 32, [SLIP_CONSTANT] = 32,  [SLIP_VALUE] = 24, [SLIP_ARITHMETIC] = 24,
      [SLIP_INPUT] = 24,      [SLIP_LOST_RULE] = 24, [SLIP_ORDER] = 24, [SLIP_OPERATOR] = 24,
      [SLIP_ROUNDING] = 24,   [SLIP_NEGATED] = 16,   [SLIP_STUCK] = 12, [SLIP_REPLACED] = 2,
      [SLIP_EXTRA] = 1};
  return weights[slip_class_of(list, fault)];
}

static int likeliest_first(const void *list, uint32_t a, uint32_t b) {
  return (int)likelihood(list, b) - (int)likelihood(list, a);
}

static cm_status add_points(localizer *tool, const suite *tests, point_list *points) {
  for (size_t i = 0; i < tests->tests.count; i++) {
    TRY(add_point(tool->arena, points, NULL, tool->space.width));
    test_get_steps(tool->run->request, &tests->tests.items[i], points->items[i], NULL);
  }
  return CM_OK;
}

static uint64_t load_block(localizer *tool, const point_list *points, size_t first) {
  size_t count = MIN(points->count - first, WORD_BITS);
  lanes_load(&tool->sim.lanes, (const int64_t *const *)points->items + first, count);
  return low_ones(count);
}

/* The suspects are the possible faults that would fail most of the unexplained tests. */
static cm_status choose_suspects(localizer *tool, const bool *explained) {
  uint32_t *failures, most = 0;
  index_list faults = {0};
  FOR_EACH_FAULT (fault, &tool->list, tool->possible)
    PUSH(tool->arena, faults, (uint32_t)fault);
  ALLOC(tool->arena, failures, faults.count);
  for (size_t first = 0; first < tool->failing.count; first += WORD_BITS) {
    uint64_t mask = load_block(tool, &tool->failing, first);
    FOR_EACH_LANE (lane, mask)
      mask &= ~((uint64_t)explained[first + lane] << lane);
    for (size_t i = 0; i < faults.count; i++) {
      failures[i] += count_ones(revealing_lanes(&tool->sim, faults.items[i], mask));
      most = MAX(most, failures[i]);
    }
  }
  tool->suspects.count = 0;
  for (size_t i = 0; most && i < faults.count; i++)
    if (failures[i] == most)
      PUSH(tool->arena, tool->suspects, faults.items[i]);
  sort_indexes(tool->suspects.items, tool->suspects.count, likeliest_first, &tool->list);
  return CM_OK;
}

/* Keeps in `best` the valid test of the lanes that parts the suspects' weight most evenly. */
static void weigh_tests(localizer *tool, uint64_t mask, int64_t *best, uint64_t *best_share) {
  uint64_t failing[WORD_BITS] = {0}, total = 0;
  mask &= valid_lanes(&tool->sim);
  for (size_t i = 0; i < MIN(tool->suspects.count, MOST_WEIGHED); i++) {
    uint64_t weight = likelihood(&tool->list, tool->suspects.items[i]);
    total += weight;
    FOR_EACH_LANE (lane, revealing_lanes(&tool->sim, tool->suspects.items[i], mask))
      failing[lane] += weight;
  }
  FOR_EACH_LANE (lane, mask)
    if (MIN(failing[lane], total - failing[lane]) > *best_share) {
      *best_share = MIN(failing[lane], total - failing[lane]);
      lane_to_test(&tool->sim.lanes, lane, best);
    }
}

/* Gives ever more inputs of a failing test the value of another test, or a random one. */
static void load_near(localizer *tool, const int64_t *failing, size_t changes) {
  const point_list *others = &tool->witnesses;
  for (size_t input = 0; input < tool->space.width; input++) {
    int64_t steps[WORD_BITS];
    for (size_t lane = 0; lane < WORD_BITS; lane++)
      steps[lane] = rng_below(&tool->random, tool->space.width) >= changes ? failing[input]
                    : lane % 2 ? others->items[rng_below(&tool->random, others->count)][input]
                               : random_step(&tool->space, input, &tool->random);
    lanes_set(&tool->sim.lanes, input, steps, ALL_LANES);
  }
  lanes_settle(&tool->sim.lanes);
}

static cm_status solve_for_test(localizer *tool, const int64_t *failing, int64_t *best,
                                uint64_t *share) {
  symbolic *encoding = &tool->miter.encoding;
  wire likeliest, rival;
  int64_t *steps;
  TRY(fault_revealed(&tool->miter, tool->suspects.items[0], &likeliest));
  for (size_t i = 1; !*share && i < MIN(tool->suspects.count, MOST_RIVALS); i++) {
    answer found;
    NEED(steps = arena_copy(tool->arena, failing, tool->space.width, sizeof *steps));
    TRY(fault_revealed(&tool->miter, tool->suspects.items[i], &rival));
    rival = circuit_xor(&encoding->logic, likeliest, rival);
    TRY(symbolic_try(encoding, &rival, 1, &(uint64_t){RIVAL_BUDGET}, steps, &found));
    lanes_load(&tool->sim.lanes, &(const int64_t *){steps}, 1);
    weigh_tests(tool, found != ANSWER_NO, best, share);
  }
  return CM_OK;
}

static cm_status choose_test(localizer *tool, const int64_t *failing, int64_t *best, bool *found) {
  uint64_t share = 0;
  for (size_t first = 0; first < tool->witnesses.count; first += WORD_BITS)
    weigh_tests(tool, load_block(tool, &tool->witnesses, first), best, &share);
  for (size_t block = 0; block < NEAR_BLOCKS; block++) {
    load_near(tool, failing, 1 + block * tool->space.width / (2 * NEAR_BLOCKS));
    weigh_tests(tool, ALL_LANES, best, &share);
  }
  if (!share)
    TRY(solve_for_test(tool, failing, best, &share));
  *found = share > 0;
  return CM_OK;
}

static cm_status run_steps(localizer *tool, const int64_t *steps, uint64_t id, bool *failed) {
  const request *request = tool->run->request;
  suite one = {tool->arena, .width = request->columns->count};
  rational *values;
  test *made;
  ALLOC(tool->arena, values, evaluation_size(request->model->spec.flow));
  TRY(suite_add_steps(&one, request, steps, values, &made));
  made->id = id;
  tool->runs++;
  TRY(progress(request->job, "isolating", -1));
  return tool->run->trial(tool->run->context, made, failed);
}

static cm_status narrow_suspects(localizer *tool, const int64_t *failing, uint64_t id) {
  int64_t *steps;
  ALLOC(tool->arena, steps, tool->space.width);
  for (size_t run = 0; run < MOST_RUNS; run++) {
    bool found, failed;
    size_t kept = 0;
    TRY(choose_test(tool, failing, steps, &found));
    if (!found)
      break;
    TRY(run_steps(tool, steps, id, &failed));
    lanes_load(&tool->sim.lanes, &(const int64_t *){steps}, 1);
    for (size_t i = 0; i < tool->suspects.count; i++)
      if (revealing_lanes(&tool->sim, tool->suspects.items[i], 1) == failed)
        tool->suspects.items[kept++] = tool->suspects.items[i];
    tool->suspects.count = kept;
    if (!failed)
      drop_revealed_slips(&tool->sim, 1, tool->possible);
  }
  return CM_OK;
}

/* Each line's likeliest slip comes before any line's second. */
static cm_status tell_suspects(localizer *tool, diagnosis *found) {
  index_list *suspects = &tool->suspects;
  for (size_t told = 0; told < MIN(suspects->count, MOST_SUSPECTS_TOLD); told++) {
    size_t next = told;
    for (bool repeats = true; repeats && next < suspects->count; next += repeats) {
      repeats = false;
      for (size_t i = 0; i < told; i++)
        repeats |= slip_location(&tool->list, suspects->items[i]).line ==
                   slip_location(&tool->list, suspects->items[next]).line;
    }
    next = next < suspects->count ? next : told;
    uint32_t fault = suspects->items[next];
    memmove(suspects->items + told + 1, suspects->items + told, (next - told) * sizeof fault);
    suspects->items[told] = fault;
    buffer words = {.arena = tool->arena};
    describe_slip(&words, &tool->list, fault);
    NEED(buffer_string(&words));
    PUSH(tool->arena, found->suspects, words.bytes);
  }
  size_t untold = suspects->count - found->suspects.count;
  const char *rest = untold ? text_format(tool->arena, "%s more", grouped(untold).text) : "";
  NEED(rest);
  if (untold)
    PUSH(tool->arena, found->suspects, rest);
  return CM_OK;
}

/* Gives the diagnosis the unexplained tests that the likeliest suspect fails; returns the first. */
static cm_status claim_failures(localizer *tool, bool *explained, diagnosis *found, size_t *first) {
  *first = SIZE_MAX;
  for (size_t start = 0; start < tool->failing.count; start += WORD_BITS) {
    uint64_t mask = load_block(tool, &tool->failing, start);
    FOR_EACH_LANE (lane, revealing_lanes(&tool->sim, tool->suspects.items[0], mask)) {
      if (!explained[start + lane] && *first != SIZE_MAX)
        PUSH(tool->arena, found->also, tool->run->failed->tests.items[start + lane].id);
      *first = explained[start + lane] ? *first : MIN(*first, start + lane);
      explained[start + lane] = true;
    }
  }
  return CM_OK;
}

static cm_status diagnose(localizer *tool, bool *explained, diagnosis *found) {
  size_t first;
  bool failed = true;
  *found = (diagnosis){.certainty = CAUSE_FOUND};
  tool->runs = 0;
  TRY(claim_failures(tool, explained, found, &first));
  found->smallest = tool->run->failed->tests.items[first];
  for (size_t repeat = 0; repeat < 2 && failed; repeat++)
    TRY(run_steps(tool, tool->failing.items[first], found->smallest.id, &failed));
  if (failed)
    TRY(narrow_suspects(tool, tool->failing.items[first], found->smallest.id));
  found->certainty = failed ? CAUSE_FOUND : CAUSE_FLAKY;
  found->runs = tool->runs;
  return tell_suspects(tool, found);
}

cm_status localize_slips(const localization *run, diagnosis_list *found, bool *explained) {
  job *job = run->request->job;
  uint64_t seed = run->request->settings->seed;
  localizer tool = {run, job->arena, .random = rng_stream(seed, 0)};
  point_list passing = {0};
  slip_witnesses witnesses;
  TRY(list_slips(job, tool.arena, run->request->model->spec.flow,
                 ALL_SLIPS & ~(1 << SLIP_UNAPPLIED), &tool.list));
  TRY(input_space_open(tool.arena, &tool.list, &tool.space));
  TRY(slip_simulator_open(tool.arena, &tool.list, &tool.sim));
  TRY(slip_miter_open(job, tool.arena, &tool.list, &tool.miter));
  TRY(find_slip_witnesses(job, tool.arena, &tool.space, tool.list.listed, seed, 1, &witnesses));
  tool.witnesses = witnesses.tests;
  tool.possible = witnesses.revealed;
  TRY(add_points(&tool, run->passed, &passing));
  TRY(add_points(&tool, run->failed, &tool.failing));
  for (size_t first = 0; first < passing.count; first += WORD_BITS)
    drop_revealed_slips(&tool.sim, load_block(&tool, &passing, first), tool.possible);
  for (size_t count = 0; count < MOST_DIAGNOSES; count++) {
    TRY(choose_suspects(&tool, explained));
    if (!tool.suspects.count)
      break;
    PUSH(tool.arena, *found, (diagnosis){0});
    TRY(diagnose(&tool, explained, &found->items[found->count - 1]));
  }
  return CM_OK;
}
