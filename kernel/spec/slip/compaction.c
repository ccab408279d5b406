/* Static compaction by local search: drops the test that matters least, and changes the others
   until each fault is revealed again. Faults that stay lost gain weight, as in Morris's breakout
   method. */
#include "kernel/spec/slip/compaction.h"

#include "kernel/logic/lazy_greedy.h"
#include "kernel/spec/slip/knobs.h"
#include "partition/workers.h"

typedef struct open_slips {
  const slip_list *list;
  const simulated_suite *tests;
  uint64_t *open, *scratch;
} open_slips;

static uint64_t slips_gained(void *context, uint32_t test) {
  open_slips *slips = context;
  signature_expand(slips->list, slips->tests->items[test].signature, slips->open, slips->scratch);
  return count_faults_in(slips->list, slips->scratch);
}

static void take_slips(void *context, uint32_t test) {
  open_slips *slips = context;
  signature_expand(slips->list, slips->tests->items[test].signature, slips->open, slips->scratch);
  for (size_t word = 0; word < slips->list->words; word++)
    slips->open[word] &= ~slips->scratch[word];
}

cm_status order_by_slips(job *job, arena *arena, const slip_list *list, const uint64_t *wanted,
                         size_t fixed, simulated_suite *tests) {
  simulated_suite before = *tests;
  open_slips slips = {list, &before, .open = NULL};
  uint32_t *order;
  NEED(slips.open = arena_copy(arena, wanted, list->words, sizeof *wanted));
  ALLOC(arena, slips.scratch, list->words);
  ALLOC(arena, order, before.count);
  size_t useful, most_looks = MAX(ORDER_WORDS_PER_TEST / MAX(list->words, 1), 1);
  TRY(order_by_gain(job, &(goal_counter){&slips, slips_gained, take_slips, most_looks},
                    before.count, fixed, order, &useful));
  *tests = (simulated_suite){0};
  for (size_t i = 0; i < MAX(useful, fixed); i++)
    PUSH(arena, *tests, before.items[order[i]]);
  return CM_OK;
}

typedef struct slip_compaction {
  job *job;
  arena *arena;
  trial_ground ground;
  slip_trial trials[COMPACT_TRIALS];
  worker_pool *pool;
  search_budget *budget;
  size_t lower_bound;
  rng random;
  uint64_t round, work;
  uint64_t *moved_at; /* for each test, the round of its last change */
  uint32_t *stakes;   /* for each test, how many faults only it reveals */
  simulated_suite best;
} slip_compaction;

static bool is_movable(const trial_ground *ground, size_t test) {
  if (test >= ground->start_count)
    return ground->tally.tests.items[test].signature;
  return memchr(ground->starts[test].given, false, ground->space->width);
}

/* NO_INDEX if only starts are left. */
static uint32_t least_needed_test(slip_compaction *search) {
  const slip_tally *tally = &search->ground.tally;
  memset(search->stakes, 0, tally->tests.count * sizeof *search->stakes);
  for (size_t i = 0; i < tally->essentials.count; i++)
    search->stakes[tally->essentials.items[i].test]++;
  uint32_t least = NO_INDEX;
  for (size_t test = search->ground.start_count; test < tally->tests.count; test++)
    if (tally->tests.items[test].signature &&
        (least == NO_INDEX || search->stakes[test] <= search->stakes[least]))
      least = (uint32_t)test;
  return least;
}

static cm_status replace(slip_compaction *search, uint32_t test, simulated_test with) {
  const slip_tally *tally = &search->ground.tally;
  search->work += 4 * tally->list->words + 2 * tally->essentials.count;
  search->moved_at[test] = search->round;
  return tally_replace(&search->ground.tally, test, with);
}

/* Keeps the suite, which reveals every fault, without its needless tests; then drops one more. */
static cm_status record_and_drop(slip_compaction *search, bool *finished) {
  const slip_tally *tally = &search->ground.tally;
  uint32_t least;
  while ((least = least_needed_test(search)) != NO_INDEX && !search->stakes[least]) {
    TRY(job_poll(search->job));
    TRY(replace(search, least, (simulated_test){0}));
  }
  size_t movable = 0;
  search->best.count = 0;
  for (size_t test = 0; test < tally->tests.count; test++) {
    movable += is_movable(&search->ground, test);
    if (tally->tests.items[test].signature)
      memcpy(search->best.items[search->best.count++].steps, tally->tests.items[test].steps,
             search->ground.space->width * sizeof(int64_t));
  }
  *finished = least == NO_INDEX || movable < 2 || search->best.count <= search->lower_bound;
  return *finished ? CM_OK : replace(search, least, (simulated_test){0});
}

static cm_status run_one_trial(void *context, size_t item, size_t worker) {
  (void)worker;
  slip_compaction *search = context;
  run_trial(&search->ground, &search->trials[item]);
  return CM_OK;
}

static cm_status aim_trials(slip_compaction *search) {
  trial_ground *ground = &search->ground;
  ground->movable.count = 0;
  for (uint32_t test = 0; test < ground->tally.tests.count; test++)
    if (is_movable(ground, test) && search->moved_at[test] + COMPACT_TABU_TENURE < search->round)
      PUSH(search->arena, ground->movable, test);
  size_t lost = ground->tally.lost.count, first = rng_below(&search->random, lost);
  for (size_t i = 0; i < COMPACT_TRIALS; i++)
    search->trials[i].aim =
        ground->tally.lost.items[(first + i * divide_up(lost, COMPACT_TRIALS)) % lost];
  return CM_OK;
}

/* The trials saw the same suite. The best goes first, and the others if they still apply. */
static cm_status make_moves(slip_compaction *search) {
  for (size_t made = 0;; made++) {
    slip_trial *best = NULL;
    for (slip_trial *each = search->trials; each < search->trials + COMPACT_TRIALS; each++)
      if (each->changed != NO_INDEX && search->moved_at[each->changed] < search->round &&
          tally_lacks(&search->ground.tally, each->aim.fault) &&
          (!best || each->profit > best->profit))
        best = each;
    if (!best || (made && best->profit < 0))
      return CM_OK;
    TRY(replace(search, best->changed, best->with));
  }
}

static uint64_t work_to_go_to(const slip_compaction *search, uint64_t done) {
  uint64_t slips = MIN(search->ground.space->list->slips.count, COMPACT_MOST_SLIPS);
  return MIN(COMPACT_WORK_FACTOR * done + COMPACT_WORK_PER_SLIP * slips,
             COMPACT_MOST_WORK_PER_SLIP * slips);
}

static cm_status run_round(anytime_search *anytime) {
  slip_compaction *search = anytime->context;
  const slip_tally *tally = &search->ground.tally;
  search->round++;
  TRY(aim_trials(search));
  TRY(pool_for(search->pool, COMPACT_TRIALS, run_one_trial, search));
  TRY(make_moves(search));
  for (size_t i = 0; i < tally->lost.count; i++)
    search->ground.penalties[tally->lost.items[i].fault]++;
  anytime->work = search->work;
  for (size_t i = 0; i < COMPACT_TRIALS; i++)
    anytime->work += search->trials[i].sim.lanes.work;
  if (tally->lost.count)
    return CM_OK;
  if (anytime->work < anytime->unit)
    anytime->unit = work_to_go_to(search, anytime->work);
  return record_and_drop(search, &anytime->finished);
}

static cm_status compact_with_pool(void *context, worker_pool *pool) {
  slip_compaction *search = context;
  anytime_search anytime = {"static compaction", search, run_round,
                            .unit = work_to_go_to(search, 0)};
  search->pool = pool;
  TRY(record_and_drop(search, &anytime.finished));
  return search_in_rounds(search->job, search->budget, &anytime);
}

cm_status compact_slip_suite(job *job, arena *arena, const compaction_goal *goal,
                             search_budget *budget, simulated_suite *tests) {
  const input_space *space = goal->space;
  const uint64_t *wanted = goal->wanted, seed = goal->seed;
  const slip_list *list = space->list;
  slip_compaction search = {
      job,
      arena,
      {space, .starts = goal->starts->items, .start_count = goal->starts->count},
      .budget = budget,
      .lower_bound = goal->lower_bound,
      .random = rng_stream(seed, SOLVER_TASKS + 1),
      .round = COMPACT_TABU_TENURE};
  size_t workers = list->slips.count < COMPACT_WORTH_THREADS ? 1 : usable_workers(job);
  TRY(tally_open(arena, list, wanted, *tests, &search.ground.tally));
  ALLOC(arena, search.ground.penalties, list->words * WORD_BITS);
  ALLOC(arena, search.moved_at, tests->count);
  ALLOC(arena, search.stakes, tests->count);
  for (size_t test = 0; test < tests->count; test++) {
    PUSH(arena, search.best, (simulated_test){0});
    ALLOC(arena, search.best.items[test].steps, space->width);
  }
  for (size_t i = 0; i < COMPACT_TRIALS; i++)
    TRY(trial_open(arena, &search.ground, rng_stream(seed, SOLVER_TASKS + 2 + i),
                   &search.trials[i]));
  TRY(pool_run(job, workers, compact_with_pool, &search));
  *tests = search.best;
  return simulate_tests(job, arena, &search.trials[0].sim, wanted, tests);
}
