/* Both stages work in rounds: threads propose tests against a tally that stands still, and the
   proposals are then taken in order. So the suite does not depend on the threads. */
#include "base/phase.h"
#include "kernel/spec/decision/knobs.h"
#include "kernel/spec/decision/merge.h"
#include "kernel/spec/decision/selection.h"
#include "kernel/suite/effort.h"
#include "partition/workers.h"

typedef struct test_proposal {
  arena *arena;
  uint32_t subject; /* the rule that it is for, or the test that it is to replace */
  bool made;
  int64_t *steps;
  index_list revealed;
  uint64_t tries;
} test_proposal;

typedef struct table_selection {
  const request *request;
  cell_tally *tally;
  const cell_slips *list;
  slip_merger *mergers;
  size_t workers;
  worker_pool *pool;
  test_proposal *proposals;
  size_t width, count; /* the most proposals of a round, and those of this one */
  uint64_t proposed;   /* before this round */
  uint32_t *next;      /* for each rule, its first slip that is not settled */
  index_list waiting;  /* rules or tests, in the order of their turns */
  size_t turn, lower_bound;
  uint64_t *marks; /* a bit for each slip */
} table_selection;

static cm_status selection_open(const request *request, cell_tally *tally, table_selection *work) {
  const rule_index *index = tally->list->index;
  arena *arena = tally->arena;
  box_search *searches;
  *work = (table_selection){
      request, tally, tally->list,
      .width = MIN(divide_up(MAX(index->rules, 1), RULES_PER_PROPOSAL), MOST_PROPOSALS)};
  TRY(open_box_searches(request, arena, index, &searches, &work->workers));
  ALLOC(arena, work->mergers, work->workers);
  for (size_t i = 0; i < work->workers; i++)
    TRY(merger_open(tally, &searches[i], &work->mergers[i]));
  ALLOC(arena, work->proposals, work->width);
  for (size_t i = 0; i < work->width; i++) {
    NEED(work->proposals[i].arena = arena_child(arena));
    ALLOC(work->proposals[i].arena, work->proposals[i].steps, index->inputs);
  }
  ALLOC(arena, work->next, index->rules);
  ALLOC(arena, work->marks, words_for(tally->list->slips.count));
  return CM_OK;
}

static cm_status keep_proposal(const slip_merger *merger, test_proposal *proposal) {
  RESERVE(proposal->arena, proposal->revealed, merger->revealed.count + 1);
  for (size_t i = 0; i < merger->revealed.count; i++)
    proposal->revealed.items[i] = merger->revealed.items[i];
  proposal->revealed.count = merger->revealed.count;
  memcpy(proposal->steps, merger->steps, merger->search->index->inputs * sizeof *merger->steps);
  return CM_OK;
}

static cm_status run_round(table_selection *work, work_function *propose) {
  work->count = MIN(work->width, work->waiting.count - work->turn);
  for (size_t i = 0; i < work->count; i++)
    work->proposals[i].subject = work->waiting.items[work->turn++];
  TRY(pool_for(work->pool, work->count, propose, work));
  work->proposed += work->count;
  return CM_OK;
}

/* ---- A test for each open slip ------------------------------------------------------------- */

/* Passes over the slips that are revealed, and those that no test can reveal. */
static cm_status propose_new_test(void *context, size_t item, size_t worker) {
  table_selection *work = context;
  test_proposal *proposal = &work->proposals[item];
  rng random = rng_stream(work->request->settings->seed, work->proposed + item);
  uint32_t *slip = &work->next[proposal->subject];
  proposal->made = false;
  for (; *slip < first_slip(work->list, proposal->subject + 1, 0); ++*slip) {
    if (work->tally->hits[*slip] == 0)
      TRY(make_test(&work->mergers[worker], *slip, &random, &proposal->made));
    if (proposal->made)
      return keep_proposal(&work->mergers[worker], proposal);
  }
  return CM_OK;
}

/* Gives each waiting rule one turn, and leaves waiting those that may need another. */
static cm_status visit_rules(table_selection *work) {
  size_t kept = 0;
  for (work->turn = 0; work->turn < work->waiting.count;) {
    TRY(explain_refusal(work->request, run_round(work, propose_new_test)));
    for (size_t i = 0; i < work->count; i++) {
      const test_proposal *proposal = &work->proposals[i];
      if (!proposal->made)
        continue;
      if (work->tally->hits[work->next[proposal->subject]++] == 0)
        TRY(tally_test(work->tally, proposal->steps, &proposal->revealed));
      work->waiting.items[kept++] = proposal->subject;
    }
  }
  work->waiting.count = kept;
  return CM_OK;
}

static cm_status reveal_open_slips(table_selection *work) {
  job *job = work->request->job;
  uint32_t rules = work->list->index->rules;
  phase timed = phase_begin(job, "dynamic compaction");
  rng random = rng_stream(work->request->settings->seed, UINT64_MAX);
  for (uint32_t rule = 0; rule < rules; rule++) {
    work->next[rule] = first_slip(work->list, rule, 0);
    PUSH(work->tally->arena, work->waiting, rule);
  }
  if (work->list->kinds != RULE_SLIPS)
    rng_shuffle(&random, work->waiting.items, rules);
  while (work->waiting.count > 0) {
    TRY(progress(job, "revealing faults", 1 - (double)work->waiting.count / rules));
    TRY(visit_rules(work));
  }
  drop_needless_tests(work->tally);
  phase_end(&timed, work->proposed, "%s tests", grouped(work->tally->count).text);
  return CM_OK;
}

/* ---- Fewer tests --------------------------------------------------------------------------- */

/* One rule alone decides a test that reveals a loss, and no test has two steps of one input. */
static size_t find_lower_bound(const table_selection *work) {
  const cell_slips *list = work->list;
  const rule_index *index = list->index;
  size_t bound = 0;
  for (uint32_t rule = 0; rule < index->rules; rule++) {
    size_t most = 0;
    for (size_t input = 0; input <= index->inputs; input++) {
      size_t values = 0, bounds = 0;
      for (uint32_t i = first_slip(list, rule, input); i < first_slip(list, rule, input + 1); i++) {
        cell_slip_kind kind = work->tally->hits[i] ? list->slips.items[i].kind : CELL_SLIP_KINDS;
        values += kind == CELL_VALUE_LESS || kind == CELL_LOST_RULE;
        bounds +=
            kind == CELL_BOUND_IN || (kind == CELL_WRONG_OUTPUT && index->table->policy != HIT_ANY);
      }
      most = MAX(most, MAX(values, bounds));
    }
    bound += most;
  }
  return bound;
}

static cm_status propose_replacement(void *context, size_t item, size_t worker) {
  table_selection *work = context;
  test_proposal *proposal = &work->proposals[item];
  slip_merger *merger = &work->mergers[worker];
  rng random = rng_stream(work->request->settings->seed, work->proposed + item);
  merger->tries = proposal->tries = 0;
  proposal->made = work->tally->tests.items[proposal->subject].own > 0;
  if (!proposal->made)
    return CM_OK;
  TRY(rework_test(merger, proposal->subject, &random));
  proposal->tries = merger->tries;
  return keep_proposal(merger, proposal);
}

/* An earlier proposal of the round may have left the test with more slips of its own. */
static bool loses_no_slip(table_selection *work, const test_proposal *proposal) {
  const index_list *old = &work->tally->tests.items[proposal->subject].revealed;
  bool safe = true;
  for (size_t i = 0; i < proposal->revealed.count; i++)
    bit_set(work->marks, proposal->revealed.items[i]);
  for (size_t i = 0; i < old->count; i++)
    safe &= work->tally->hits[old->items[i]] > 1 || bit_get(work->marks, old->items[i]);
  for (size_t i = 0; i < proposal->revealed.count; i++)
    bit_clear(work->marks, proposal->revealed.items[i]);
  return safe;
}

static cm_status line_up_tests(table_selection *work) {
  const cell_tally *tally = work->tally;
  rng random = rng_stream(work->request->settings->seed, UINT64_MAX - work->proposed);
  work->turn = work->waiting.count = 0;
  for (uint32_t test = (uint32_t)tally->fixed; test < tally->tests.count; test++)
    if (tally->tests.items[test].steps)
      PUSH(tally->arena, work->waiting, test);
  rng_shuffle(&random, work->waiting.items, work->waiting.count);
  return CM_OK;
}

static cm_status rework_round(anytime_search *search) {
  table_selection *work = search->context;
  cell_tally *tally = work->tally;
  if (work->turn >= work->waiting.count)
    TRY(line_up_tests(work));
  TRY(run_round(work, propose_replacement));
  for (size_t i = 0; i < work->count; i++) {
    const test_proposal *proposal = &work->proposals[i];
    search->work += (proposal->tries + MERGE_MOST_MISSES) * REWORK_TICKS_PER_TRY;
    if (tally->tests.items[proposal->subject].own == 0)
      drop_test(tally, proposal->subject);
    else if (proposal->made && loses_no_slip(work, proposal))
      TRY(replace_test(tally, proposal->subject, proposal->steps, &proposal->revealed));
  }
  search->finished = tally->count <= MAX(work->lower_bound, tally->fixed);
  return CM_OK;
}

static cm_status select_in_rounds(void *context, worker_pool *pool) {
  table_selection *work = context;
  const cell_tally *tally = work->tally;
  work->pool = pool;
  TRY(reveal_open_slips(work));
  work->lower_bound = find_lower_bound(work);
  uint64_t pass = tally->count * 2 * MERGE_MOST_MISSES * REWORK_TICKS_PER_TRY;
  anytime_search search = {"static compaction", work, rework_round,
                           MIN(MAX(REWORK_WORK, pass), REWORK_MOST_PASSES * pass + 1),
                           .finished = tally->count <= MAX(work->lower_bound, tally->fixed)};
  return search_in_rounds(work->request->job, work->request->budget, &search);
}

cm_status select_table_tests_by_search(const request *request, cell_tally *tally,
                                       size_t *lower_bound) {
  table_selection work;
  TRY(selection_open(request, tally, &work));
  TRY(pool_run(request->job, MIN(work.workers, work.width), select_in_rounds, &work));
  drop_needless_tests(tally);
  *lower_bound = work.lower_bound;
  return CM_OK;
}
