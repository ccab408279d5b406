#include "kernel/spec/coverage.h"

#include "kernel/spec/hand_test.h"

static cm_status add_breach(const judgement *review, screened_tests *screened, size_t index) {
  if (!coverage_lists(review->found, FINDING_INVALID)) {
    review->found->counts[FINDING_INVALID]++;
    return CM_OK;
  }
  buffer breach = {.arena = review->arena};
  TRY(describe_breach(screened, index, &breach));
  NEED(buffer_string(&breach));
  return coverage_add(review->found, FINDING_INVALID, "%s breaks %s",
                      name_of_test(review->tests, index).text, breach.bytes);
}

static cm_status add_wrong_effects(const judgement *review, const screened_tests *screened,
                                   size_t index) {
  const spec *spec = screened->space->spec;
  const cell *cells = review->tests->tests.items[index].cells;
  buffer expects = {.arena = review->arena};
  for (size_t i = 0; i < spec->effects.count; i++) {
    const column *effect = &review->request->columns->items[spec->first_effect + i];
    cell expected = column_value(effect, cells[spec->first_effect + i]);
    bool happens =
        wire_word(screened->words, spec->effects.items[i].value) >> (index % WORD_BITS) & 1;
    if (expected != CELL_NONE && expected != happens)
      buffer_format(&expects, "%s%s%s", expects.size ? " and " : "", expected ? "" : "no ",
                    effect->name);
  }
  if (expects.size == 0)
    return buffer_status(&expects);
  NEED(buffer_string(&expects));
  return coverage_add(review->found, FINDING_WRONG, "%s expects %s, but the spec says otherwise",
                      name_of_test(review->tests, index).text, expects.bytes);
}

cm_status add_needless_test(const judgement *review, size_t index, const char *why) {
  return report_needless_test(&review->request->model->spec, review->tests, index, why,
                              review->found);
}

static const char *first_empty_column(const judgement *review, size_t index) {
  for (size_t i = 0; i < review->request->model->spec.first_effect; i++)
    if (review->tests->tests.items[index].cells[i] == CELL_NONE)
      return review->request->columns->items[i].name;
  return NULL;
}

static cm_status judge_tests(const judgement *review, screened_tests *screened,
                             bool may_leave_open) {
  for (size_t i = 0; i < review->tests->tests.count; i++) {
    if (i % WORD_BITS == 0) {
      TRY(job_poll(review->request->job));
      screened_evaluate(screened, i);
    }
    const char *empty = may_leave_open ? NULL : first_empty_column(review, i);
    review->usable[i] = screened->valid[i] && !empty;
    if (!screened->valid[i])
      TRY(add_breach(review, screened, i));
    else if (empty)
      TRY(coverage_add(review->found, FINDING_INVALID, "%s has no value for %s",
                       name_of_test(review->tests, i).text, empty));
    else if (screened_is_whole(screened, i))
      TRY(add_wrong_effects(review, screened, i));
  }
  return CM_OK;
}

cm_status judge_suite(const request *request, const suite *tests, bool may_leave_open,
                      promise_judge *judge, coverage *found) {
  rule_space space;
  screened_tests screened;
  judgement review = {.request = request, .tests = tests, .found = found, .screened = &screened};
  NEED(review.arena = arena_child(request->job->arena));
  ALLOC(review.arena, review.usable, tests->tests.count);
  TRY(rule_space_open(review.arena, &request->model->spec, false, &space));
  TRY(screen_tests(request, review.arena, &space, tests, &screened));
  TRY(judge_tests(&review, &screened, may_leave_open));
  TRY(judge(&review));
  arena_free(review.arena);
  return CM_OK;
}
