/* A portfolio of searches. They run in lanes, for a round of fixed work at a time. After each round
   the lanes that are behind take up the best suite. In some rounds the last lane gives way to an
   aside: another start, or the search for a lower bound. Nothing here depends on the threads, nor
   on how much work is still allowed. */
#include "kernel/params/search/portfolio.h"

#include "base/phase.h"
#include "kernel/params/encoding/estimate.h"
#include "kernel/params/search/clique.h"
#include "kernel/params/search/knobs.h"
#include "kernel/params/search/tabu_search.h"
#include "partition/workers.h"

typedef enum aside_kind { NO_ASIDE, OTHER_START, LOWER_BOUND } aside_kind;

typedef struct portfolio {
  const space *space;
  array_budget *limit;
  arena *arena;
  rowset *best;
  size_t fewest;
  tabu_search *lanes[MOST_LANES];
  uint64_t done[MOST_LANES]; /* each lane's work in the last round */
  size_t count, wanted;      /* of lanes */
  uint64_t round;
  uint64_t loading; /* about what it takes a lane to take up a suite */
  aside_kind aside;
  rowset aside_rows; /* its copy of the best suite, in an arena of its own */
  size_t aside_bound;
  array_starts *starts;
  bool out_of_starts;
  uint64_t search_work, proof_work;
  uint64_t stalled;   /* each lane's work since the last smaller suite */
  uint64_t proof_due; /* when `stalled` is this much */
} portfolio;

static uint64_t total_work(const portfolio *all) {
  return all->search_work + all->proof_work + all->starts->work;
}

/* Each lane has an arena to itself, so that no two share a cache line. */
static cm_status add_lanes(portfolio *all) {
  uint64_t size = all->best->count * (all->space->columns + all->space->words);
  for (; all->count < MIN(all->wanted, MOST_LANES); all->count++) {
    if (all->count > 1 && (all->count - 1) * size > MOST_LANE_MEMORY)
      break;
    arena *own = arena_child(all->arena);
    NEED(own);
    ALLOC(own, all->lanes[all->count], 1);
    TRY(tabu_search_open(own, all->space, all->best->count,
                         rng_stream(all->limit->seed, all->count + 1), all->lanes[all->count]));
  }
  return CM_OK;
}

static cm_status run_lane(portfolio *all, size_t index) {
  tabu_search *lane = all->lanes[index];
  uint64_t before = search_work(lane);
  if (lane->best.count != all->best->count)
    TRY(tabu_search_adopt(lane, all->best));
  for (uint64_t done = 0; done < all->round;) {
    if (done)
      TRY(progress(all->space->task->job, "searching", -1));
    done = MIN(done + LONGEST_SILENCE, all->round);
    TRY(tabu_search_run(lane, before + done, all->fewest));
  }
  all->done[index] = search_work(lane) - before;
  return CM_OK;
}

/* The other recipes come first, and then the constructions of algebra. */
static cm_status try_starts(portfolio *all, uint64_t work, rowset *rows) {
  array_starts *starts = all->starts;
  for (uint64_t until = starts->work + work;
       starts->work < until && !all->out_of_starts && rows->count > all->fewest;) {
    uint64_t before = starts->work;
    uint64_t allowed = MIN(MAX(work, before / CONSTRUCTION_GROWTH), LONGEST_ASIDE);
    TRY(start_from_recipe(starts, all->limit->unit / RECIPE_SHARE, rows));
    if (starts->work == before)
      TRY(start_from_construction(starts, allowed, rows));
    all->out_of_starts = starts->work == before;
  }
  return CM_OK;
}

static uint64_t proof_allowance(const portfolio *all) {
  uint64_t share = all->search_work / PROOF_SHARE;
  return share > all->proof_work ? MIN(share - all->proof_work, LONGEST_ASIDE) : 0;
}

static cm_status run_item(void *context, size_t index, size_t worker) {
  (void)worker;
  portfolio *all = context;
  if (all->aside == NO_ASIDE || index + 1 < all->count)
    return run_lane(all, index);
  all->done[index] = 0;
  if (all->aside == OTHER_START)
    return try_starts(all, all->round, &all->aside_rows);
  uint64_t allowed = MIN(proof_allowance(all), MAX(all->stalled, all->round));
  all->proof_due = PROOF_BACKOFF * all->stalled;
  return find_clique(&all->aside_rows, &all->lanes[index]->counts, allowed, &all->proof_work,
                     &all->aside_bound);
}

/* While there are other starts, they get half of the work. Without constraints, no clique is larger
   than the tuples of one set of columns. */
static aside_kind choose_aside(const portfolio *all) {
  if (!all->out_of_starts && all->starts->work <= all->search_work)
    return OTHER_START;
  bool is_due = all->stalled >= all->proof_due && proof_allowance(all) >= all->round / 2;
  return all->space->clauses.count && is_due ? LOWER_BOUND : NO_ASIDE;
}

static cm_status take_if_smaller(portfolio *all, const rowset *found) {
  if (!found->count || found->count >= all->best->count)
    return CM_OK;
  all->stalled = 0;
  all->proof_due = all->round;
  return rowset_assign(all->best, found->cells.items, found->count);
}

static cm_status run_round(portfolio *all) {
  job *job = all->space->task->job;
  TRY(add_lanes(all));
  all->aside = choose_aside(all);
  if (all->aside != NO_ASIDE)
    TRY(rowset_assign(&all->aside_rows, all->best->cells.items, all->best->count));
  size_t workers = all->count == 1 || all->limit->alone ? 1 : usable_workers(job);
  TRY(parallel_for(job, workers, all->count, run_item, all));
  all->stalled += all->count > 1 || all->aside == NO_ASIDE ? all->round : 0;
  all->fewest = MAX(all->fewest, all->aside_bound);
  for (size_t i = 0; i < all->count; i++) {
    all->search_work += all->done[i];
    TRY(take_if_smaller(all, &all->lanes[i]->best));
  }
  TRY(take_if_smaller(all, &all->aside_rows));
  if (all->stalled >= STALL && all->stalled % STALL < all->round)
    all->wanted = 2 * all->count;
  return CM_OK;
}

static bool is_too_large_to_search(const portfolio *all) {
  return !all->count && all->loading > (all->limit->unit + total_work(all)) / LOADING_SHARE;
}

/* Such a suite gets the other starts alone, on all threads, and then is built again and again. */
static cm_status take_turn(portfolio *all) {
  if (!is_too_large_to_search(all))
    return run_round(all);
  uint64_t before = all->starts->work;
  TRY(try_starts(all, LONGEST_ROUND, all->best));
  return all->starts->work > before ? CM_OK : start_again(all->starts, all->best);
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

/* `size` is tuples times rows. The work is no less than the `construction` of those rows took. */
static uint64_t usual_work(double size, uint64_t construction, double share) {
  double work =
      MAX(MIN(STEEP_TICKS * size, UNNOTICED_WORK), MIN(GENTLE_TICKS * size, LONGEST_WORK));
  return MAX((uint64_t)(MAX(work, (double)construction) * share), 1);
}

/* Where building again is all that can be done, the first suite counts as one such attempt. */
static cm_status run_portfolio(portfolio *all, uint64_t first_work) {
  job *job = all->space->task->job;
  uint64_t unit = all->limit->unit;
  all->wanted = unit >= PARALLEL_UNIT ? 2 : 1;
  all->loading = loading_work(all->space, all->best->count);
  all->round = MAX(MIN(unit / ROUNDS_PER_UNIT + 1, LONGEST_ROUND), ROUND_LOADINGS * all->loading);
  all->aside_rows = (rowset){.arena = arena_child(all->arena), .width = all->best->width};
  NEED(all->aside_rows.arena);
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
    limit->unit =
        usual_work(space_tuple_count(space) * (double)rows->count, first_work, limit->share);
  phase timed = phase_begin(space->task->job, "algebraic formulas");
  TRY(start_from_formula(starts, rows));
  phase_end(&timed, starts->work, "%zu rows", rows->count);
  portfolio all = {space, limit, starts->arena, rows, *fewest, .starts = starts};
  TRY(run_portfolio(&all, first_work));
  *fewest = all.fewest;
  return CM_OK;
}
