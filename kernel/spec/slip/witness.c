#include "kernel/spec/slip/witness.h"

#include <assert.h>

#include "base/phase.h"
#include "kernel/spec/slip/knobs.h"
#include "kernel/spec/slip/miter.h"
#include "partition/workers.h"

typedef struct slip_search {
  job *job;
  arena *arena;
  const input_space *space;
  const slip_list *list;
  uint64_t seed, budget;
  slip_simulator sim;
  uint64_t *open;
  point_list tests;
  point_list bases; /* valid tests for the solver to start from */
  struct smt_task *tasks;
  size_t task_count;
} slip_search;

static cm_status add_lanes(slip_search *search, uint64_t mask, point_list *points) {
  FOR_EACH_LANE (lane, mask) {
    TRY(add_point(search->arena, points, NULL, search->space->width));
    lane_to_test(&search->sim.lanes, lane, points->items[points->count - 1]);
  }
  return CM_OK;
}

static cm_status try_random_tests(slip_search *search) {
  phase timed = phase_begin(search->job, "random tests");
  rng random = rng_stream(search->seed, 0);
  TRY(start_random_walk(search->job, search->space, &search->sim, &random));
  TRY(add_lanes(search, valid_lanes(&search->sim), &search->bases));
  for (size_t round = 0; round < RANDOM_MOST_ROUNDS; round++) {
    TRY(progress(search->job, "trying random tests", -1));
    uint64_t useful = drop_revealed_slips(&search->sim, valid_lanes(&search->sim), search->open);
    TRY(add_lanes(search, useful, &search->tests));
    if (count_ones(useful) < RANDOM_LEAST_USEFUL)
      break;
    walk_randomly(search->space, &search->sim, &random);
  }
  phase_end(&timed, search->sim.lanes.work, "%zu useful tests leave %s faults", search->tests.count,
            grouped(count_faults_in(search->list, search->open)).text);
  return CM_OK;
}

/* ---- The solver ---- */

/* The open faults of a stretch of the graph. */
typedef struct smt_task {
  const slip_search *search;
  arena *arena, *solver_arena;
  uint64_t *open, *harmless;
  point_list tests;
  slip_simulator sim;
  slip_miter miter;
  size_t most_gates; /* of the miter's circuit; 0 until its first question */
  wire_list conditions;
  rng random;
  uint64_t work;
} smt_task;

/* Old miters slow every later question. */
static cm_status renew_miter(smt_task *task) {
  size_t gates = task->miter.encoding.logic.gates.count;
  if (gates && !task->most_gates)
    task->most_gates = 2 * gates + SOLVER_SPARE_GATES;
  if (gates < task->most_gates)
    return CM_OK;
  arena_clear(task->solver_arena);
  task->conditions = (wire_list){0};
  task->most_gates = 0;
  return slip_miter_open(task->search->job, task->solver_arena, task->search->list, &task->miter);
}

/* Asks for more and more of the conditions, and lets simulation judge the last answer. */
static cm_status ask(smt_task *task, answer *found) {
  const slip_search *search = task->search;
  const point_list *bases = &search->bases;
  uint64_t budget = search->budget;
  TRY(add_point(task->arena, &task->tests, bases->items[rng_below(&task->random, bases->count)],
                search->space->width));
  int64_t *steps = task->tests.items[--task->tests.count];
  *found = ANSWER_UNKNOWN;
  for (size_t count = 1; *found != ANSWER_NO && count <= task->conditions.count; count++)
    TRY(symbolic_try(&task->miter.encoding, task->conditions.items, count, &budget, steps, found));
  task->work += search->budget - budget;
  if (*found == ANSWER_NO)
    return CM_OK;
  lanes_load(&task->sim.lanes, &(const int64_t *){steps}, 1);
  bool useful = drop_revealed_slips(&task->sim, valid_lanes(&task->sim) & 1, task->open);
  task->tests.count += useful;
  *found = useful ? ANSWER_YES : ANSWER_UNKNOWN;
  return CM_OK;
}

/* Settles the faults from `first` to `end`: one slip, or a row. */
static cm_status settle(smt_task *task, size_t first, size_t end) {
  const slip_list *list = task->search->list;
  answer found = ANSWER_UNKNOWN;
  for (size_t failures = 0; failures < SOLVER_ATTEMPTS && found != ANSWER_NO &&
                            next_fault(list, task->open, first) < end;) {
    TRY(renew_miter(task));
    TRY(is_stand_in(list, first) ? row_conditions(&task->miter, stand_in_row_of(list, first),
                                                  task->open, &task->conditions)
                                 : slip_conditions(&task->miter, first, &task->conditions));
    TRY(ask(task, &found));
    failures += found == ANSWER_UNKNOWN;
  }
  for (size_t fault = first; found == ANSWER_NO && fault < end; fault++)
    if (bit_get(task->open, fault)) {
      bit_clear(task->open, fault);
      bit_set(task->harmless, fault);
    }
  return CM_OK;
}

static cm_status run_task(void *context, size_t item, size_t worker) {
  (void)worker;
  const slip_search *search = context;
  const slip_list *list = search->list;
  smt_task *task = &search->tasks[item];
  TRY(slip_simulator_open(task->arena, list, &task->sim));
  for (size_t fault = 0, end = 0; (fault = next_fault(list, task->open, end)) != SIZE_MAX;) {
    end = is_stand_in(list, fault) ? row_first_fault(list, stand_in_row_of(list, fault) + 1)
                                   : fault + 1;
    TRY(progress(search->job, "solving for tests", (double)item / (double)search->task_count));
    TRY(settle(task, fault, end));
  }
  arena_clear(task->solver_arena);
  return CM_OK;
}

/* Neighbouring sites share their miters, so each task takes a stretch with as many open faults. */
static cm_status share_out(slip_search *search) {
  const slip_list *list = search->list;
  size_t *before, total = 0, last_site = SIZE_MAX;
  ALLOC(search->arena, before, list->node_count);
  FOR_EACH_FAULT (fault, list, search->open) {
    size_t site = slip_site(list, fault);
    before[site_node(list, site)] += !is_stand_in(list, fault) || site != last_site;
    last_site = site;
  }
  for (size_t node = 0; node < list->node_count; node++) {
    total += before[node];
    before[node] = total - before[node];
  }
  search->task_count = MIN(divide_up(total, SOLVER_FAULTS_PER_TASK), SOLVER_TASKS);
  ALLOC(search->arena, search->tasks, search->task_count);
  for (size_t i = 0; i < search->task_count; i++) {
    smt_task *task = &search->tasks[i];
    *task = (smt_task){search, .random = rng_stream(search->seed, i + 1)};
    NEED(task->arena = arena_child(search->arena));
    NEED(task->solver_arena = arena_child(task->arena));
    ALLOC(task->arena, task->open, list->words);
    ALLOC(task->arena, task->harmless, list->words);
  }
  FOR_EACH_FAULT (fault, list, search->open) {
    size_t place = before[site_node(list, slip_site(list, fault))];
    assert(total);
    bit_set(search->tasks[place * search->task_count / total].open, fault);
  }
  return CM_OK;
}

/* One task's tests may reveal what another gave up on. */
static cm_status gather(slip_search *search, smt_task *task, uint64_t *harmless) {
  for (size_t word = 0; word < search->list->words; word++) {
    harmless[word] |= task->harmless[word];
    search->open[word] &= ~task->harmless[word];
  }
  for (size_t first = 0; first < task->tests.count; first += WORD_BITS) {
    size_t count = MIN(task->tests.count - first, WORD_BITS);
    lanes_load(&search->sim.lanes, (const int64_t *const *)task->tests.items + first, count);
    drop_revealed_slips(&search->sim, low_ones(count), search->open);
    TRY(add_lanes(search, low_ones(count), &search->tests));
  }
  arena_free(task->arena);
  return CM_OK;
}

static cm_status solve_for_the_rest(slip_search *search, uint64_t *harmless) {
  phase timed = phase_begin(search->job, "test generation by SMT");
  uint64_t work = 0;
  TRY(share_out(search));
  size_t workers = search->task_count > 1 ? usable_workers(search->job) : 1;
  TRY(parallel_for(search->job, workers, search->task_count, run_task, search));
  for (size_t i = 0; i < search->task_count; i++) {
    work += search->tasks[i].work;
    TRY(gather(search, &search->tasks[i], harmless));
  }
  phase_end(&timed, work, "%zu tests in all, %s faults harmless, %s unsettled", search->tests.count,
            grouped(count_faults_in(search->list, harmless)).text,
            grouped(count_faults_in(search->list, search->open)).text);
  return CM_OK;
}

cm_status find_slip_witnesses(job *job, arena *arena, const input_space *space,
                              const uint64_t *wanted, uint64_t seed, double effort,
                              slip_witnesses *found) {
  const slip_list *list = space->list;
  slip_search search = {job,  arena, space,
                        list, seed,  .budget = (uint64_t)(SOLVER_BUDGET * MAX(effort, 1))};
  uint64_t *settled;
  ALLOC(arena, settled, list->words);
  NEED(search.open = arena_copy(arena, wanted, list->words, sizeof *wanted));
  TRY(slip_simulator_open(arena, list, &search.sim));
  TRY(try_random_tests(&search));
  TRY(solve_for_the_rest(&search, settled));
  for (size_t word = 0; word < list->words; word++)
    settled[word] = wanted[word] & ~settled[word] & ~search.open[word];
  *found = (slip_witnesses){search.tests, settled, search.open};
  return CM_OK;
}
