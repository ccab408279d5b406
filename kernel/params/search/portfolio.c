/* A portfolio of searches. They run in lanes, for a round of fixed work at a time. At first there
   is one, which spreads its moves over all threads. Once that has stalled there are many, each on
   one thread, and after each round those that are behind take up the best suite. Some rounds have
   an aside: another start, or the search for a lower bound. Nothing here depends on the threads,
   nor on how much work is still allowed. */
#include "kernel/params/search/portfolio.h"

#include "base/phase.h"
#include "kernel/params/encoding/estimate.h"
#include "kernel/params/search/clique.h"
#include "kernel/params/search/knobs.h"
#include "kernel/params/search/tabu_search.h"
#include "partition/pace.h"
#include "partition/workers.h"

typedef enum aside_kind { NO_ASIDE, CONSTRUCTION, LOWER_BOUND } aside_kind;

typedef struct portfolio {
  const space *space;
  array_budget *limit;
  arena *arena;
  rowset *best;
  size_t fewest;
  tabu_search *lanes[MOST_LANES];
  uint64_t begun[MOST_LANES]; /* each lane's work before this round */
  bool is_wide;               /* the rounds of a single lane are worth threads */
  pace_record pace;
  size_t count, wanted; /* of lanes */
  uint64_t round;
  uint64_t loading; /* about what it takes a lane to take up a suite */
  aside_kind aside;
  atomic_bool aside_is_over;
  tuple_weights aside_weights; /* a copy of the first lane's, in an arena of its own */
  size_t aside_bound;
  array_starts *starts;
  bool out_of_constructions;
  uint64_t search_work, proof_work;
  uint64_t overlap;   /* the work of constructions that had a search beside them */
  uint64_t stalled;   /* each lane's work since the last smaller suite */
  uint64_t proof_due; /* when `stalled` is this much */
} portfolio;

static uint64_t total_work(const portfolio *all) {
  return all->search_work + all->proof_work + all->starts->work - all->overlap;
}

static bool has_wide_lane(const portfolio *all) { return all->count == 1 && all->is_wide; }

static size_t lane_size(const portfolio *all) {
  return all->best->count * (all->space->columns + all->space->words);
}

/* Each lane has an arena to itself, so that no two share a cache line. Each of a lane's workers has
   a copy of the rows. */
static cm_status add_lanes(portfolio *all) {
  size_t room = 2 + MOST_LANE_MEMORY / lane_size(all);
  for (; all->count < MIN(MIN(all->wanted, MOST_LANES), room); all->count++) {
    arena *own = arena_child(all->arena);
    NEED(own);
    ALLOC(own, all->lanes[all->count], 1);
    size_t workers = all->count || !all->is_wide ? 1 : usable_workers(all->space->task->job);
    workers = MIN(workers, MIN(MOST_ITEMS, WORKERS_PER_LANE * room));
    TRY(tabu_search_open(own, all->space, all->best->count, workers,
                         rng_stream(all->limit->seed, all->count + 1), all->lanes[all->count]));
    all->lanes[all->count]->easy_work = all->limit->unit / EASY_SHARE;
  }
  return CM_OK;
}

/* --verbose keeps to the pool, so that its work and chain are those of the search. */
static cm_status run_stretch(portfolio *all, tabu_search *lane, worker_pool *pool, uint64_t until) {
  bool pooled = pool && (all->space->task->job->verbose || pace_favours_pool(&all->pace));
  uint64_t before = search_work(lane);
  double begun = clock_seconds();
  lane->counts.pool = pooled ? pool : NULL;
  TRY(tabu_search_run(lane, until, all->fewest));
  if (pool)
    pace_note(&all->pace, pooled, clock_seconds() - begun, search_work(lane) - before);
  return CM_OK;
}

/* Takes the lane to the end of its round. A wide one without its pool stops once the aside is over,
   to go on with all threads. */
static cm_status run_lane(portfolio *all, size_t index, worker_pool *pool) {
  tabu_search *lane = all->lanes[index];
  uint64_t before = all->begun[index], end = before + all->round;
  lane->counts.pool = pool;
  if (search_work(lane) == before && lane->best.count != all->best->count)
    TRY(tabu_search_adopt(lane, all->best));
  while (search_work(lane) < end && lane->best.count > all->fewest &&
         (pool || !has_wide_lane(all) || !all->aside_is_over)) {
    if (search_work(lane) > before + LONGEST_SILENCE)
      TRY(progress(all->space->task->job, "searching", -1));
    TRY(run_stretch(all, lane, pool, MIN(search_work(lane) + STRETCH, end)));
  }
  return CM_OK;
}

static cm_status seek_constructions(portfolio *all, uint64_t work) {
  array_starts *starts = all->starts;
  for (uint64_t until = starts->work + work;
       starts->work < until && !all->out_of_constructions && !starts->found.tests.count;) {
    uint64_t before = starts->work;
    uint64_t allowed = MIN(MAX(work, before / CONSTRUCTION_GROWTH), LONGEST_ASIDE);
    TRY(seek_construction(starts, allowed, all->best->count));
    all->out_of_constructions = starts->work == before;
  }
  return CM_OK;
}

static uint64_t proof_allowance(const portfolio *all) {
  uint64_t share = all->search_work / PROOF_SHARE;
  return share > all->proof_work ? MIN(share - all->proof_work, LONGEST_ASIDE) : 0;
}

static cm_status run_aside(portfolio *all) {
  if (all->aside == CONSTRUCTION)
    return seek_constructions(all, all->round);
  uint64_t allowed = MIN(proof_allowance(all), MAX(all->stalled, all->round));
  all->proof_due = PROOF_BACKOFF * all->stalled;
  return find_clique(all->best, all->space, &all->aside_weights, allowed, &all->proof_work,
                     &all->aside_bound);
}

/* An aside comes first. It takes the place of the last lane, unless that is the only, wide one. */
static cm_status run_item(void *context, size_t item, size_t worker) {
  (void)worker;
  portfolio *all = context;
  if (all->aside == NO_ASIDE)
    return run_lane(all, item, NULL);
  if (item)
    return run_lane(all, item - 1, NULL);
  cm_status status = run_aside(all);
  all->aside_is_over = true;
  return status;
}

static cm_status run_on_pool(void *context, worker_pool *pool) {
  return run_lane(context, 0, pool);
}

static cm_status run_lanes(portfolio *all) {
  job *job = all->space->task->job;
  size_t items = has_wide_lane(all) ? 2 * (size_t)(all->aside != NO_ASIDE) : all->count;
  all->aside_is_over = false;
  if (items)
    TRY(parallel_for(job, items == 1 || all->limit->alone ? 1 : usable_workers(job), items,
                     run_item, all));
  return has_wide_lane(all) ? pool_run(job, all->lanes[0]->counts.worker_count, run_on_pool, all)
                            : CM_OK;
}

/* While there are constructions, the starts get half of the work. Without constraints, no clique is
   larger than the tuples of one set of columns. */
static aside_kind choose_aside(const portfolio *all) {
  if (!all->out_of_constructions && all->starts->work <= all->search_work)
    return CONSTRUCTION;
  bool is_due = all->stalled >= all->proof_due && proof_allowance(all) >= all->round / 2;
  return all->space->clauses.count && is_due ? LOWER_BOUND : NO_ASIDE;
}

static cm_status take_if_smaller(portfolio *all, const rowset *found) {
  if (!found->count || found->count >= all->best->count)
    return CM_OK;
  return rowset_assign(all->best, found->cells.items, found->count);
}

static cm_status run_round(portfolio *all) {
  TRY(add_lanes(all));
  all->aside = choose_aside(all);
  if (all->aside == LOWER_BOUND)
    TRY(tuple_weights_copy(&all->lanes[0]->counts.weights, &all->aside_weights));
  uint64_t before = all->starts->work;
  for (size_t i = 0; i < all->count; i++)
    all->begun[i] = search_work(all->lanes[i]);
  TRY(run_lanes(all));
  if (all->is_wide)
    all->overlap += MIN(all->starts->work - before, search_work(all->lanes[0]) - all->begun[0]);
  all->stalled += all->is_wide || all->count > 1 || all->aside == NO_ASIDE ? all->round : 0;
  all->fewest = MAX(all->fewest, all->aside_bound);
  for (size_t i = 0; i < all->count; i++) {
    all->search_work += search_work(all->lanes[i]) - all->begun[i];
    TRY(take_if_smaller(all, &all->lanes[i]->best));
  }
  return CM_OK;
}

static bool is_too_large_to_search(const portfolio *all) {
  return !all->count && all->loading > (all->limit->unit + total_work(all)) / LOADING_SHARE;
}

/* Such a suite gets the other starts alone, and then is built again and again. */
static cm_status take_turn(portfolio *all) {
  array_starts *starts = all->starts;
  uint64_t before = starts->work;
  size_t rows = all->best->count;
  bool may_search = !is_too_large_to_search(all);
  if (!may_search || before <= all->search_work)
    TRY(start_from_recipe(starts, all->limit->unit / RECIPE_SHARE, all->best));
  if (starts->work == before)
    TRY(may_search ? run_round(all) : seek_constructions(all, LONGEST_ROUND));
  TRY(start_from_construction(starts, all->best));
  if (!may_search && starts->work == before)
    TRY(start_again(starts, all->best));
  if (all->best->count < rows) {
    all->stalled = 0;
    all->proof_due = all->round;
  } else if (all->stalled >= STALL && all->stalled % STALL < all->round) {
    all->wanted = LANE_GROWTH * all->count;
  }
  return CM_OK;
}

static cm_status take_round(anytime_search *search) {
  portfolio *all = search->context;
  TRY(take_turn(all));
  search->work = total_work(all);
  search->finished = all->best->count <= all->fewest;
  return CM_OK;
}

static uint64_t loading_work(const space *space, size_t rows) {
  double work = 0;
  for (size_t i = 0; i < space->layers.count; i++) {
    const tuple_layer *each = &space->layers.items[i];
    double lines = (double)divide_up(each->words, 2 * (size_t)LINE_WORDS);
    double stems = layer_tuple_count(space, each, each->strength - 1);
    work += lines * (stems * (double)(8 + 4 * words_for(rows)) +
                     layer_set_count(each, each->strength - 1) * (double)rows);
  }
  return (uint64_t)work;
}

/* `size` is tuples times rows, and `construction` the work that those rows took. Only IPOG does
   better on a second attempt. */
static uint64_t usual_work(double size, uint64_t construction, bool by_columns, double share) {
  double first = (double)construction;
  double work =
      MAX(MIN(STEEP_TICKS * size, UNNOTICED_WORK), MIN(GENTLE_TICKS * size, LONGEST_WORK));
  work = MAX(work, MIN(CONSTRUCTIONS_PER_UNIT * first, PATIENT_WORK));
  if (by_columns)
    work = MAX(work, MIN(TWO_ATTEMPTS * first, LONGEST_REPEATED));
  return MAX((uint64_t)(MAX(work, first) * share), 1);
}

/* Where building again is all that can be done, the first suite counts as one such attempt. */
static cm_status run_portfolio(portfolio *all, uint64_t first_work) {
  job *job = all->space->task->job;
  uint64_t unit = all->limit->unit;
  all->wanted = 1;
  all->out_of_constructions = !all->starts->core.strength;
  all->is_wide = unit >= PARALLEL_UNIT && !all->limit->alone;
  all->loading = loading_work(all->space, all->best->count);
  all->round = MAX(MIN(unit / ROUNDS_PER_UNIT + 1, LONGEST_ROUND), ROUND_LOADINGS * all->loading);
  NEED(all->aside_weights.arena = arena_child(all->arena));
  all->starts->work = is_too_large_to_search(all) ? first_work : 0;
  phase timed = phase_begin(job, "portfolio");
  anytime_search search = {"searching",     all,
                           take_round,      unit,
                           total_work(all), .finished = all->best->count <= all->fewest};
  TRY(search_in_rounds(job, all->limit->allowed, &search));
  phase_end(&timed, search.work,
            "%zu rows from %zu lane%s; ticks: tabu search %s, constructions %s, cliques %s",
            all->best->count, all->count, plural(all->count), grouped(all->search_work).text,
            grouped(all->starts->work).text, grouped(all->proof_work).text);
  return CM_OK;
}

cm_status shrink_rows(array_starts *starts, uint64_t first_work, size_t *fewest,
                      array_budget *limit, rowset *rows) {
  const space *space = starts->builder->space;
  if (rows->count <= *fewest)
    return CM_OK;
  if (!limit->unit)
    limit->unit = usual_work(space_tuple_count(space) * (double)rows->count, first_work,
                             starts->best.by_columns, limit->share);
  phase timed = phase_begin(space->task->job, "algebraic formulas");
  TRY(start_from_formula(starts, rows));
  phase_end(&timed, starts->work, "%zu rows", rows->count);
  portfolio all = {space, limit, starts->arena, rows, *fewest, .starts = starts};
  TRY(run_portfolio(&all, first_work));
  *fewest = all.fewest;
  return CM_OK;
}
