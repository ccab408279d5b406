#include "kernel/spec/flow_tests.h"

#include <assert.h>

#include "kernel/logic/arithmetic/symbolic.h"
#include "kernel/spec/hand_test.h"
#include "model/test_values.h"

/* Linear programs and SAT calls, for the empty cells of one test. */
enum { COMPLETION_BUDGET = 20000 };

typedef struct test_completer {
  const request *request;
  arena *arena;
  const dataflow *flow;
  rational *values;
  symbolic encoding; /* opened when it is first needed */
  wire_list assumed;
} test_completer;

static cm_status completer_open(const request *request, arena *arena, const dataflow *flow,
                                test_completer *completer) {
  *completer = (test_completer){request, arena, .flow = flow};
  ALLOC(arena, completer->values, evaluation_size(request->model->spec.flow));
  return CM_OK;
}

/* Of the spec's own nodes. */
static void evaluate_steps(const test_completer *completer, const int64_t *steps) {
  dataflow_evaluate_steps(completer->request->model->spec.flow, steps, completer->values);
}

static bool gives_all(const dataflow *flow, const bool *given) {
  return !memchr(given, false, flow->inputs.count);
}

/* Assumes the given inputs, to which a caller adds what else must hold. */
static cm_status assume_given(test_completer *completer, const flow_start *start) {
  if (!completer->encoding.flow)
    TRY(symbolic_open(completer->request->job, completer->arena, completer->flow,
                      &completer->encoding));
  completer->assumed.count = 0;
  for (size_t i = 0; i < completer->flow->inputs.count; i++)
    if (start->given[i])
      PUSH(completer->arena, completer->assumed,
           symbolic_step_is(&completer->encoding, i, start->steps[i]));
  return CM_OK;
}

static cm_status assume(test_completer *completer, uint32_t node) {
  PUSH(completer->arena, completer->assumed, symbolic_holds(&completer->encoding, node));
  return CM_OK;
}

/* Sets the other inputs so that the assumptions hold. If that fails they stay as they were. */
static cm_status complete(test_completer *completer, flow_start *start, bool *possible) {
  size_t width = completer->flow->inputs.count;
  int64_t *steps;
  answer found;
  NEED(steps = arena_copy(completer->arena, start->steps, width, sizeof *steps));
  TRY(symbolic_try(&completer->encoding, completer->assumed.items, completer->assumed.count,
                   &(uint64_t){COMPLETION_BUDGET}, steps, &found));
  *possible = found == ANSWER_YES;
  if (*possible)
    start->steps = steps;
  return CM_OK;
}

static cm_status complete_with(test_completer *completer, flow_start *start, uint32_t condition,
                               bool *possible) {
  TRY(assume_given(completer, start));
  TRY(assume(completer, completer->flow->valid));
  TRY(assume(completer, condition));
  return complete(completer, start, possible);
}

static cm_status open_start(const test_completer *completer, const test *kept, flow_start *start) {
  const dataflow *flow = completer->flow;
  *start = (flow_start){kept, .condition = NODE_TRUE};
  ALLOC(completer->arena, start->steps, flow->inputs.count);
  ALLOC(completer->arena, start->given, flow->inputs.count);
  for (size_t i = 0; i < flow->inputs.count; i++)
    start->steps[i] = input_domain(flow, i)->low;
  if (kept)
    test_get_steps(completer->request, kept, start->steps, start->given);
  return CM_OK;
}

/* ---- Screening ---- */

static void put_breach(buffer *out, const dataflow_condition *broken) {
  buffer_format(out, "%s%s", out->size ? " and " : "breaks ", broken->label);
  if (broken->text)
    buffer_format(out, ": %s", broken->text);
}

/* Says why the values that are evaluated are no valid test. */
static void put_flaw(const test_completer *completer, buffer *out) {
  const dataflow *flow = completer->flow;
  for (size_t i = 0; i < flow->constraints.count; i++)
    if (!value_holds(completer->values[flow->constraints.items[i].holds]))
      put_breach(out, &flow->constraints.items[i]);
  for (size_t i = 0; i < flow->hazards.count && !out->size; i++) {
    const dataflow_hazard *hazard = &flow->hazards.items[i];
    if (hazard->kind == HAZARD_CONFLICT && value_holds(completer->values[hazard->occurs]))
      buffer_format(out, "has inputs for which the rules of %s conflict", hazard->subject);
    else if (hazard->kind == HAZARD_DIVISION && value_holds(completer->values[hazard->occurs]))
      buffer_format(out, "divides by zero in %s", hazard->subject);
  }
}

/* The same for a test whose empty cells cannot be filled. */
static cm_status put_blamed(test_completer *completer, flow_start *start, buffer *out) {
  const dataflow *flow = completer->flow;
  bool possible;
  TRY(assume_given(completer, start));
  size_t first = completer->assumed.count;
  for (size_t i = 0; i < flow->constraints.count; i++)
    TRY(assume(completer, flow->constraints.items[i].holds));
  answer found;
  TRY(symbolic_try(&completer->encoding, completer->assumed.items, completer->assumed.count,
                   &(uint64_t){COMPLETION_BUDGET}, start->steps, &found));
  possible = found != ANSWER_NO;
  for (size_t i = 0; !possible && i < flow->constraints.count; i++)
    if (arithmetic_blames(completer->encoding.theory, completer->assumed.items[first + i]))
      put_breach(out, &flow->constraints.items[i]);
  return CM_OK;
}

/* Fills the empty cells. `*flaw` is NULL if that makes a valid test, else "breaks ..." or the like.
 */
static cm_status screen_start(test_completer *completer, flow_start *start, arena *arena,
                              const char **flaw) {
  buffer words = {.arena = arena};
  evaluate_steps(completer, start->steps);
  bool valid = value_holds(completer->values[completer->flow->valid]);
  *flaw = NULL;
  if (!valid && gives_all(completer->flow, start->given)) {
    put_flaw(completer, &words);
  } else if (!valid) {
    TRY(complete_with(completer, start, NODE_TRUE, &valid));
    if (!valid)
      TRY(put_blamed(completer, start, &words));
  }
  if (!valid && !words.size)
    buffer_text(&words, "has inputs for which the rules give no results");
  if (!valid)
    NEED(*flaw = buffer_string(&words));
  return job_poll(completer->request->job);
}

cm_status flow_screen(const request *request, const suite *tests, const char **reasons) {
  arena *scratch, *lasting = request->job->arena;
  test_completer completer;
  NEED(scratch = arena_child(lasting));
  TRY(completer_open(request, scratch, request->model->spec.flow, &completer));
  for (size_t i = 0; i < tests->tests.count; i++) {
    flow_start start;
    TRY(open_start(&completer, &tests->tests.items[i], &start));
    TRY(screen_start(&completer, &start, scratch, &reasons[i]));
    if (reasons[i])
      NEED(reasons[i] = text_format(lasting, "it %s", reasons[i]));
  }
  arena_free(scratch);
  return CM_OK;
}

/* ---- Judging ---- */

cm_status judge_test_results(const request *request, const rational *values, arena *scratch,
                             const suite *tests, size_t index, coverage *found) {
  const test *stated = &tests->tests.items[index];
  suite one = {scratch, .width = tests->width};
  TRY(suite_add_copy(&one, stated));
  TRY(test_set_results(scratch, request, values, one.tests.items));
  uint32_t wrong = first_wrong_result(request->columns, stated, one.tests.items);
  if (wrong == NO_INDEX)
    return CM_OK;
  const column *result = &request->columns->items[wrong];
  const char *said = test_text(request->columns, stated, wrong);
  const char *right = test_text(request->columns, one.tests.items, wrong);
  if (result->type == COLUMN_BOOLEAN && stated->cells[wrong] != CELL_NULL)
    return coverage_add(found, FINDING_WRONG, "%s expects %s%s, but the spec says otherwise",
                        name_of_test(tests, index).text,
                        column_value(result, stated->cells[wrong]) ? "" : "no ", result->name);
  return coverage_add(found, FINDING_WRONG, "%s expects %s = %s, but the spec says %s",
                      name_of_test(tests, index).text, result->name, *said ? said : "nothing",
                      *right ? right : "nothing");
}

cm_status judge_flow_tests(const request *request, const suite *tests, coverage *found,
                           bool *usable) {
  const dataflow *flow = request->model->spec.flow;
  arena *own, *scratch;
  test_completer completer;
  flow_start start;
  NEED(own = arena_child(request->job->arena));
  NEED(scratch = arena_child(own));
  TRY(completer_open(request, own, flow, &completer));
  TRY(open_start(&completer, NULL, &start));
  for (size_t i = 0; i < tests->tests.count; i++) {
    const char *flaw;
    arena_clear(scratch);
    test_get_steps(request, &tests->tests.items[i], start.steps, start.given);
    const bool *empty = memchr(start.given, false, flow->inputs.count);
    if (empty)
      NEED(flaw = text_format(scratch, "has no value for %s",
                              flow->inputs.items[empty - start.given].name));
    else
      TRY(screen_start(&completer, &start, scratch, &flaw));
    usable[i] = !flaw;
    TRY(flaw ? coverage_add(found, FINDING_INVALID, "%s %s", name_of_test(tests, i).text, flaw)
             : judge_test_results(request, completer.values, scratch, tests, i, found));
  }
  arena_free(own);
  return CM_OK;
}

cm_status flow_verify_tests(const request *request, const suite *tests) {
  coverage found = {.arena = request->job->arena};
  bool *usable;
  ALLOC(found.arena, usable, tests->tests.count);
  TRY(judge_flow_tests(request, tests, &found, usable));
  if (found.findings.count)
    return fail(request->job, CM_INTERNAL, "the self-check found that %s",
                found.findings.items[0].text);
  const dataflow *flow = request->model->spec.flow;
  rational *values;
  ALLOC(found.arena, values, evaluation_size(flow));
  for (size_t line = 0; line < flow->hand_tests.count; line++) {
    bool met = false;
    for (size_t i = 0; i < tests->tests.count && !met; i++) {
      if (!tests->tests.items[i].name)
        continue;
      test_get_values(request, &tests->tests.items[i], values + flow->nodes.count);
      dataflow_evaluate(flow, values + flow->nodes.count, values);
      met = value_holds(values[flow->hand_tests.items[line].holds]);
    }
    if (!met)
      return fail(request->job, CM_INTERNAL, "the self-check found no test for line %u",
                  flow->hand_tests.items[line].where.line);
  }
  return CM_OK;
}

/* ---- Starts ---- */

typedef struct kept_starts {
  test_completer *completer;
  const flow_start_list *starts;
  size_t evaluated; /* the start whose values the completer has */
} kept_starts;

static bool meets_line(void *context, size_t kept, size_t line) {
  kept_starts *check = context;
  if (check->evaluated != kept)
    evaluate_steps(check->completer, check->starts->items[kept].steps);
  check->evaluated = kept;
  return value_holds(
      check->completer->values[check->completer->flow->hand_tests.items[line].holds]);
}

/* What a kept test lacks, as after an input is added, should not change what it expects. */
static cm_status keep_results(test_completer *completer, dataflow *flow, flow_start *start) {
  const request *request = completer->request;
  uint32_t condition = start->condition;
  for (size_t i = 0; i < flow->results.count; i++) {
    uint32_t result = flow->results.items[i].node;
    term_type type = flow->nodes.items[result].type;
    size_t column = request->model->spec.first_effect + i;
    if (start->kept->cells[column] == CELL_NONE ||
        request->columns->items[column].type == COLUMN_JSON)
      continue;
    uint32_t expected = dataflow_constant(flow, type, test_get_value(request, start->kept, column));
    condition =
        dataflow_join(flow, TERM_AND, condition, dataflow_join(flow, TERM_EQUAL, result, expected));
  }
  bool possible;
  TRY(flow->status);
  TRY(complete_with(completer, start, condition, &possible));
  start->condition = possible ? condition : start->condition;
  return CM_OK;
}

cm_status find_flow_starts(const request *request, arena *arena, dataflow *flow,
                           flow_start_list *starts) {
  test_completer completer;
  hand_test_owners matched;
  size_t kept = request->kept ? request->kept->tests.count : 0;
  *starts = (flow_start_list){0};
  TRY(completer_open(request, arena, flow, &completer));
  RESERVE(arena, *starts, kept + flow->hand_tests.count);
  assert(starts->items || !kept);
  for (; starts->count < kept; starts->count++) {
    flow_start *start = &starts->items[starts->count];
    TRY(open_start(&completer, &request->kept->tests.items[starts->count], start));
    TRY(screen_start(&completer, start, arena, &start->name));
  }
  TRY(match_hand_tests(request, arena, meets_line, &(kept_starts){&completer, starts, SIZE_MAX},
                       &matched));
  for (size_t line = 0; line < flow->hand_tests.count; line++) {
    const dataflow_condition *written = &flow->hand_tests.items[line];
    bool possible = matched.owners[line] != NO_INDEX;
    flow_start *start = &starts->items[possible ? matched.owners[line] : starts->count++];
    if (!possible) {
      TRY(open_start(&completer, NULL, start));
      start->name = request->model->spec.hand_tests.items[line].name;
      TRY(complete_with(&completer, start, written->holds, &possible));
    }
    if (!possible)
      return refuse(request->job, written->where,
                    "no inputs were found that meet this test; give more of them a value");
    start->condition = dataflow_join(flow, TERM_AND, start->condition, written->holds);
  }
  for (size_t i = 0; i < kept; i++) {
    starts->items[i].name = matched.names[i];
    if (!gives_all(flow, starts->items[i].given))
      TRY(keep_results(&completer, flow, &starts->items[i]));
  }
  return flow->status;
}

cm_status add_flow_test(const request *request, const flow_start *start, const int64_t *steps,
                        rational *values, suite *tests) {
  test *added;
  TRY(suite_add_steps(tests, request, steps, values, &added));
  if (start && start->name)
    NEED(added->name = text_copy(tests->arena, slice_of(start->name)));
  added->id = start && start->kept ? start->kept->id : 0;
  return CM_OK;
}

cm_status flow_starting_tests(const request *request, suite *tests) {
  arena *scratch;
  dataflow flow;
  flow_start_list starts;
  rational *values;
  NEED(scratch = arena_child(request->job->arena));
  TRY(dataflow_copy(scratch, request->model->spec.flow, &flow));
  ALLOC(scratch, values, evaluation_size(&flow));
  TRY(find_flow_starts(request, scratch, &flow, &starts));
  for (size_t i = 0; i < starts.count; i++)
    TRY(add_flow_test(request, &starts.items[i], starts.items[i].steps, values, tests));
  arena_free(scratch);
  return CM_OK;
}
