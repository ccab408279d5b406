#include "kernel/spec/decision/table_tests.h"

#include "kernel/spec/decision/strategies.h"
#include "kernel/spec/flow_tests.h"
#include "model/test_values.h"

cm_status tester_open(const request *request, table_tester *tester) {
  const spec *spec = &request->model->spec;
  *tester = (table_tester){.request = request};
  NEED(tester->arena = arena_child(request->job->arena));
  TRY(index_rules(request->job, tester->arena, spec->table, &tester->index));
  ALLOC(tester->arena, tester->values, spec->flow->nodes.count);
  ALLOC(tester->arena, tester->given, tester->index.inputs);
  ALLOC(tester->arena, tester->points, tester->index.inputs);
  return box_search_open(request, tester->arena, &tester->index, &tester->search);
}

static void set_results(table_tester *tester) {
  const dataflow *flow = tester->request->model->spec.flow;
  for (size_t i = 0; i < flow->results.count; i++)
    tester->values[flow->results.items[i].node] =
        output_of(tester->index.table, tester->search.match.first, i);
}

cm_status add_table_test(table_tester *tester, const int64_t *steps, const test *kept,
                         suite *tests) {
  test *added;
  match_test(&tester->search.match, steps);
  set_results(tester);
  TRY(suite_add(tests, &added));
  added->id = kept ? kept->id : 0;
  if (kept && kept->name)
    NEED(added->name = text_copy(tests->arena, slice_of(kept->name)));
  TRY(test_set_steps(tests->arena, tester->request, steps, added));
  return test_set_results(tests->arena, tester->request, tester->values, added);
}

/* Narrows the box to the inputs that the test gives. Returns the first that it lacks, or NULL. */
static const input_clause *search_within_test(table_tester *tester, const test *given) {
  box_search *search = &tester->search;
  const input_clause *lacking = NULL;
  test_get_steps(tester->request, given, search->steps, tester->given);
  search_within(search, tester->index.rules);
  for (size_t i = tester->index.inputs; i-- > 0;) {
    tester->points[i] = (step_interval){search->steps[i], search->steps[i]};
    if (tester->given[i])
      search->box[i] = step_set_of(&tester->points[i]);
    else
      lacking = &tester->index.table->inputs.items[i];
  }
  return lacking;
}

/* Fills the empty cells. `*flaw` is NULL if that makes a valid test, else "breaks ..." or such. */
static cm_status screen_test(table_tester *tester, arena *arena, bool whole, const char **flaw) {
  box_search *search = &tester->search;
  const rule_index *index = &tester->index;
  *flaw = NULL;
  for (size_t i = 0; i < index->inputs; i++) {
    const input_clause *input = &index->table->inputs.items[i];
    if (!step_set_within(&search->box[i], &input->allowed)) {
      NEED(*flaw = text_format(arena, "breaks the values of %s", input->name));
      return CM_OK;
    }
  }
  if (whole) {
    match_test(&search->match, search->steps);
    if (in_conflict(&search->match))
      NEED(*flaw = text_format(arena, "breaks the conflict of %s with %s",
                               label_of(index, search->match.first),
                               label_of(index, search->match.rival)));
    return CM_OK;
  }
  bool found;
  ask_to_avoid(search, 0);
  TRY(explain_refusal(tester->request, find_test(search, NULL, &found)));
  *flaw = found ? NULL : "has inputs on which rules conflict";
  return CM_OK;
}

cm_status table_screen(const request *request, const suite *tests, const char **reasons) {
  table_tester tester;
  TRY(tester_open(request, &tester));
  for (size_t i = 0; i < tests->tests.count; i++) {
    bool whole = !search_within_test(&tester, &tests->tests.items[i]);
    TRY(job_poll(request->job));
    TRY(screen_test(&tester, tester.arena, whole, &reasons[i]));
    if (reasons[i])
      NEED(reasons[i] = text_format(request->job->arena, "it %s", reasons[i]));
  }
  arena_free(tester.arena);
  return CM_OK;
}

cm_status table_set_results(const request *request, suite *tests) {
  table_tester tester;
  TRY(tester_open(request, &tester));
  for (size_t i = 0; i < tests->tests.count; i++) {
    search_within_test(&tester, &tests->tests.items[i]);
    match_test(&tester.search.match, tester.search.steps);
    set_results(&tester);
    TRY(test_set_results(tests->arena, request, tester.values, &tests->tests.items[i]));
  }
  arena_free(tester.arena);
  return CM_OK;
}

cm_status judge_table_test(table_tester *tester, arena *scratch, const suite *tests, size_t index,
                           coverage *found, bool *usable) {
  const input_clause *lacking = search_within_test(tester, &tests->tests.items[index]);
  const char *flaw;
  if (lacking)
    NEED(flaw = text_format(scratch, "has no value for %s", lacking->name));
  else
    TRY(screen_test(tester, scratch, true, &flaw));
  *usable = !flaw;
  if (flaw)
    return coverage_add(found, FINDING_INVALID, "%s %s", name_of_test(tests, index).text, flaw);
  set_results(tester);
  return judge_test_results(tester->request, tester->values, scratch, tests, index, found);
}

/* Asks for a test whose deciding rule gives the results that the kept one states. */
static void ask_for_results(table_tester *tester, const test *kept) {
  box_search *search = &tester->search;
  const rule_index *index = &tester->index;
  ask_to_avoid(search, 0);
  for (size_t output = 0; output < index->table->outputs.count; output++) {
    if (kept->cells[index->inputs + output] == CELL_NONE)
      continue;
    rational stated = test_get_value(tester->request, kept, index->inputs + output);
    search->gap_wanted &= values_equal(stated, output_of(index->table, index->rules, output));
    for (uint32_t rule = 0; rule < index->rules; rule++)
      if (!values_equal(stated, output_of(index->table, rule, output)))
        bit_set(search->unwanted, rule);
  }
  copy_rules(index, search->wanted, index->all);
  remove_rules(index, search->wanted, search->unwanted);
}

cm_status take_kept_test(table_tester *tester, const test *kept) {
  bool whole = !search_within_test(tester, kept), found = false;
  const char *flaw;
  if (!whole) {
    ask_for_results(tester, kept);
    TRY(explain_refusal(tester->request, find_test(&tester->search, NULL, &found)));
  }
  return found ? CM_OK : screen_test(tester, tester->arena, whole, &flaw);
}

cm_status table_starting_tests(const request *request, suite *tests) {
  table_tester tester;
  TRY(tester_open(request, &tester));
  for (size_t i = 0; request->kept && i < request->kept->tests.count; i++) {
    TRY(take_kept_test(&tester, &request->kept->tests.items[i]));
    TRY(add_table_test(&tester, tester.search.steps, &request->kept->tests.items[i], tests));
  }
  arena_free(tester.arena);
  return CM_OK;
}

cm_status table_sample(const request *request, const suite *like, uint64_t seed, suite *tests) {
  table_tester tester;
  bool found = true;
  TRY(tester_open(request, &tester));
  search_within(&tester.search, tester.index.rules);
  ask_to_avoid(&tester.search, 0);
  for (size_t i = 0; i < like->tests.count && found; i++) {
    rng random = rng_stream(seed, i);
    TRY(explain_refusal(request, find_test(&tester.search, &random, &found)));
    if (found)
      TRY(add_table_test(&tester, tester.search.steps, NULL, tests));
  }
  arena_free(tester.arena);
  return CM_OK;
}
