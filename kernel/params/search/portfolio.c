/* A portfolio of searches. They run in lanes, for a round of fixed work at a time. After each round
   the lanes that are behind take up the best suite. Between rounds, algebra and the search for a
   proof get their shares of the work. Nothing here depends on the threads, nor on how much work is
   still allowed.
 */
#include "kernel/params/search/portfolio.h"

#include "base/phase.h"
#include "kernel/params/search/algebraic_start.h"
#include "kernel/params/search/clique.h"
#include "kernel/params/search/knobs.h"
#include "kernel/params/search/tabu_search.h"
#include "partition/workers.h"

typedef struct portfolio {
  const space *space;
  array_budget *limit;
  arena *arena;
  rowset *best;
  size_t enough;
  tabu_search *lanes[MOST_LANES];
  uint64_t done[MOST_LANES]; /* each lane's work in the last round */
  size_t count, wanted;      /* of lanes */
  algebraic_start algebra;
  uint64_t round;
  uint64_t search_work, proof_work;
  uint64_t stalled;   /* each lane's work since the last smaller suite */
  uint64_t proof_due; /* when `stalled` is this much */
} portfolio;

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

static cm_status run_lane(void *context, size_t index, size_t worker) {
  (void)worker;
  portfolio *all = context;
  tabu_search *lane = all->lanes[index];
  uint64_t before = search_work(lane);
  if (lane->best.count != all->best->count)
    TRY(tabu_search_adopt(lane, all->best));
  uint64_t adopting = search_work(lane) - before;
  TRY(tabu_search_run(lane, before + MAX(all->round, 2 * adopting), all->enough));
  all->done[index] = search_work(lane) - before;
  return CM_OK;
}

static cm_status run_round(portfolio *all) {
  job *job = all->space->task->job;
  TRY(add_lanes(all));
  size_t workers = all->count == 1 || all->limit->alone ? 1 : usable_workers(job);
  TRY(parallel_for(job, workers, all->count, run_lane, all));
  all->stalled += all->round;
  for (size_t i = 0; i < all->count; i++) {
    const rowset *found = &all->lanes[i]->best;
    all->search_work += all->done[i];
    if (found->count < all->best->count) {
      TRY(rowset_assign(all->best, found->cells.items, found->count));
      all->stalled = 0;
      all->proof_due = all->round;
    }
  }
  if (all->stalled && all->stalled % STALL < all->round)
    all->wanted = 2 * all->count;
  return CM_OK;
}

/* Without constraints, no clique is larger than the tuples of one set of columns. */
static cm_status try_proof(portfolio *all) {
  uint64_t share = all->search_work / PROOF_SHARE;
  if (!all->space->clauses.count || all->stalled < all->proof_due || all->proof_work >= share ||
      all->best->count <= all->enough)
    return CM_OK;
  bool minimal;
  uint64_t allowed = MIN(MIN(share - all->proof_work, all->stalled), LONGEST_ASIDE);
  TRY(find_clique(all->space, all->best, allowed, &all->proof_work, &minimal));
  all->proof_due = PROOF_BACKOFF * all->stalled;
  all->enough = minimal ? all->best->count : all->enough;
  return CM_OK;
}

/* While it has constructions, algebra gets half of the work. */
static cm_status take_turn(portfolio *all) {
  uint64_t before = all->algebra.work;
  uint64_t allowed = MIN(MAX(all->round, before / CONSTRUCTION_GROWTH), LONGEST_ASIDE);
  if (before <= all->search_work)
    TRY(start_from_construction(&all->algebra, allowed, all->best));
  if (all->algebra.work > before)
    return CM_OK;
  TRY(run_round(all));
  return try_proof(all);
}

static cm_status take_round(anytime_search *search) {
  portfolio *all = search->context;
  TRY(take_turn(all));
  search->work = all->search_work + all->proof_work + all->algebra.work;
  search->finished = all->best->count <= all->enough;
  return CM_OK;
}

/* `size` is tuples times rows. The work is no less than the `construction` of those rows took. */
static uint64_t usual_work(double size, uint64_t construction, double share) {
  double work =
      MAX(MIN(STEEP_TICKS * size, UNNOTICED_WORK), MIN(GENTLE_TICKS * size, LONGEST_WORK));
  return (uint64_t)(MAX(work, (double)construction) * share) + 1;
}

cm_status shrink_rows(row_builder *builder, table_list *tables, size_t *fewest, array_budget *limit,
                      rowset *rows) {
  const space *space = builder->space;
  if (rows->count <= *fewest)
    return CM_OK;
  double tuples = 0;
  for (size_t i = 0; i < space->layers.count; i++)
    tuples += layer_tuple_count(space, &space->layers.items[i], space->layers.items[i].strength);
  if (!limit->unit)
    limit->unit =
        usual_work(tuples * (double)rows->count, greedy_work(tables, rows->count), limit->share);
  portfolio all = {space,
                   limit,
                   arena_child(rows->arena),
                   rows,
                   *fewest,
                   .wanted = limit->unit >= PARALLEL_UNIT ? 2 : 1,
                   .round = MIN(limit->unit / ROUNDS_PER_UNIT + 1, LONGEST_ROUND)};
  NEED(all.arena);
  TRY(algebraic_start_open(all.arena, builder, tables, limit->seed, &all.algebra));
  phase timed = phase_begin(space->task->job, "algebraic formulas");
  TRY(start_from_formula(&all.algebra, rows));
  phase_end(&timed, 0, "%zu rows", rows->count);
  timed = phase_begin(space->task->job, "portfolio");
  anytime_search search = {"searching", &all, take_round, limit->unit,
                           .finished = rows->count <= all.enough};
  TRY(search_in_rounds(space->task->job, limit->allowed, &search));
  phase_end(&timed, search.work,
            "%zu rows from %zu lane%s; ticks: tabu search %s, constructions %s, cliques %s",
            rows->count, all.count, plural(all.count), grouped(all.search_work).text,
            grouped(all.algebra.work).text, grouped(all.proof_work).text);
  assert(rows->count >= all.enough);
  *fewest = all.enough;
  arena_free(all.arena);
  return CM_OK;
}
