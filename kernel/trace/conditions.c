#include "kernel/trace/conditions.h"

#include "kernel/spec/independence/suite_pairs.h"

static const char *const kind_names[PAIR_KINDS] = {[PAIR_UNIQUE_CAUSE] = "unique-cause",
                                                   [PAIR_SHORT_CIRCUIT] = "short-circuit",
                                                   [PAIR_MASKING] = "masking"};

static cm_status say_why_none(suite_pairs *pairs, const decision *in, uint32_t use,
                              traced_condition *traced) {
  answer found = ANSWER_NO;
  for (pair_kind kind = PAIR_SHORT_CIRCUIT; kind < PAIR_KINDS && found == ANSWER_NO; kind++)
    TRY(solve_for_pair(&pairs->solver, (pair_goal){in, use, kind, PAIR_FOUND}, NEAR_TEST,
                       pairs->middle, &found));
  traced->remark = found == ANSWER_YES  ? "this suite has no pair, though one exists"
                   : found == ANSWER_NO ? "no two valid tests make a pair"
                                        : "no pair is known, nor a proof that there is none";
  return CM_OK;
}

static cm_status trace_use(suite_pairs *pairs, const suite *tests, const decision *in, uint32_t use,
                           traced_condition *traced) {
  const condition_use *uses = pairs->list.uses.items;
  *traced = (traced_condition){in->rule->label, node_text(&pairs->list.flow, uses[use].node),
                               .line = pairs->list.flow.nodes.items[uses[use].node].where.line};
  /* A pair for a condition that is used twice may owe its effect to the other use. */
  bool once = true;
  for (size_t other = in->first_use; other < in->first_use + in->use_count; other++)
    once &= other == use || uses[other].first != uses[use].first;
  pair_kind kind = once ? PAIR_UNIQUE_CAUSE : PAIR_SHORT_CIRCUIT;
  while (kind < PAIR_KINDS && !pairs->table.best[use][kind].rank)
    kind++;
  if (kind == PAIR_KINDS)
    return say_why_none(pairs, in, use, traced);
  independence_pair pair = pairs->table.best[use][kind];
  bool first_holds =
      pairs->table.states.items[pair.tests[0]][in - pairs->list.decisions.items].holds;
  traced->kind = kind_names[kind];
  traced->fails_in = tests->tests.items[pairs->indexes.items[pair.tests[first_holds]]].id;
  traced->holds_in = tests->tests.items[pairs->indexes.items[pair.tests[!first_holds]]].id;
  traced->remark =
      pair_is_observed(pair.rank) ? NULL : "in one or both, the decision itself changes no result";
  return CM_OK;
}

cm_status trace_conditions(const request *request, const suite *tests, trace_matrix *found) {
  arena *scratch;
  suite_pairs pairs;
  NEED(scratch = arena_child(request->job->arena));
  TRY(suite_pairs_open(request, scratch, tests, NULL, &pairs));
  for (size_t d = 0; d < pairs.list.decisions.count; d++) {
    const decision *in = &pairs.list.decisions.items[d];
    TRY(progress(request->job, "tracing conditions",
                 (double)d / (double)pairs.list.decisions.count));
    for (uint32_t use = in->first_use; use < in->first_use + in->use_count; use++) {
      traced_condition traced;
      TRY(trace_use(&pairs, tests, in, use, &traced));
      PUSH(request->job->arena, found->conditions, traced);
    }
  }
  arena_free(scratch);
  return CM_OK;
}
