/* The independence pairs that a suite has, against those that any could have. */
#include "kernel/spec/flow_tests.h"
#include "kernel/spec/independence/strategy.h"
#include "kernel/spec/independence/suite_pairs.h"

/* Leaves in the goal the highest rank that a pair can have, if that is above the suite's. */
static cm_status find_better(suite_pairs *pairs, pair_goal *goal, bool *exists) {
  answer found = ANSWER_NO;
  for (; goal->rank > pairs->table.best[goal->use][goal->kind].rank; goal->rank--) {
    TRY(solve_for_pair(&pairs->solver, *goal, NEAR_TEST, pairs->middle, &found));
    if (found == ANSWER_YES)
      break;
  }
  *exists = found == ANSWER_YES;
  return CM_OK;
}

static cm_status add_missing(const suite_pairs *pairs, pair_goal goal, coverage *found) {
  unsigned rank = pairs->table.best[goal.use][goal.kind].rank;
  buffer words = {.arena = pairs->table.arena};
  describe_use(&words, &pairs->list, goal.in, goal.use, goal.kind != PAIR_UNIQUE_CAUSE);
  NEED(buffer_string(&words));
  const char *lack = !rank ? ""
                     : pair_has_one_input(goal.rank) && !pair_has_one_input(rank)
                         ? " that differs in one input alone"
                         : " that shows at a result";
  return coverage_add(found, FINDING_MISSING, "a %s pair for %s%s",
                      goal.kind == PAIR_UNIQUE_CAUSE ? "unique-cause" : "short-circuit",
                      words.bytes, lack);
}

static cm_status add_measure(job *job, suite_pairs *pairs, pair_kind kind, coverage *found) {
  measure added = {kind == PAIR_UNIQUE_CAUSE ? "unique-cause pairs" : "short-circuit pairs",
                   .promised = true};
  for (size_t d = 0; d < pairs->list.decisions.count; d++) {
    const decision *in = &pairs->list.decisions.items[d];
    TRY(progress(job, "seeking independence pairs",
                 (double)d / (double)pairs->list.decisions.count));
    for (uint32_t use = in->first_use; use < in->first_use + in->use_count; use++) {
      pair_goal goal = {in, use, kind, promised_rank(&pairs->list, use, kind)};
      bool has_one = goal.rank && pairs->table.best[use][kind].rank, missed;
      TRY(find_better(pairs, &goal, &missed));
      added.total += has_one || missed;
      added.covered += has_one && !missed;
      if (missed)
        TRY(add_missing(pairs, goal, found));
    }
  }
  PUSH(found->arena, found->measures, added);
  return CM_OK;
}

cm_status flow_judge_unique_cause(const request *request, const suite *tests, coverage *found) {
  arena *scratch;
  bool *usable;
  suite_pairs pairs;
  NEED(scratch = arena_child(request->job->arena));
  ALLOC(scratch, usable, tests->tests.count);
  TRY(judge_flow_tests(request, tests, found, usable));
  TRY(suite_pairs_open(request, scratch, tests, usable, &pairs));
  TRY(add_measure(request->job, &pairs, PAIR_UNIQUE_CAUSE, found));
  TRY(add_measure(request->job, &pairs, PAIR_SHORT_CIRCUIT, found));
  arena_free(scratch);
  return CM_OK;
}
