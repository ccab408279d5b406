#include "kernel/params/coverage.h"

#include "kernel/params/results.h"
#include "kernel/params/validity.h"

bool has_all_inputs(const params *model, const cell *values) {
  for (size_t p = 0; p < model->parameters.count; p++)
    if (values[p] == CELL_NONE && !model->parameters.items[p].result)
      return false;
  return true;
}

static cm_status compare_results(row_review *judge, size_t index, const cell *results) {
  const layout *columns = judge->request->columns;
  for (size_t c = 0; c < columns->count; c++) {
    const column *each = &columns->items[c];
    cell expected = judge->tests->tests.items[index].cells[c];
    if (!each->expected || expected == CELL_NONE || column_value(each, expected) == results[c])
      continue;
    return coverage_add(judge->found, FINDING_WRONG, "%s expects %s = %s, but the model %s%s",
                        name_of_test(judge->tests, index).text, each->name,
                        column_text(each, expected),
                        results[c] == CELL_NONE ? "leaves it open" : "gives ",
                        results[c] == CELL_NONE ? "" : column_text(each, results[c]));
  }
  return CM_OK;
}

/* Where results are unknowns, finding them also tells whether the inputs are valid. */
static cm_status judge_with_results(row_review *judge, row_validator *check) {
  result_finder *finder;
  size_t width = judge->values.width;
  ALLOC(judge->arena, judge->valid, judge->values.tests.count);
  ALLOC(judge->arena, judge->outcomes, judge->values.tests.count);
  TRY(results_open(judge->request->job, judge->arena, judge->model, &finder));
  for (size_t r = 0; r < judge->values.tests.count; r++) {
    const cell *values = judge->values.tests.items[r].cells;
    if (!has_all_inputs(judge->model, values)) {
      TRY(validate_rows(check, (row_list){&values, 1, 1}, &judge->valid[r]));
      continue;
    }
    cell *results = judge->outcomes[r] = arena_copy(judge->arena, values, width, sizeof *values);
    NEED(results);
    TRY(results_find(finder, results, &judge->valid[r]));
    if (judge->valid[r])
      TRY(compare_results(judge, r, results));

    TRY(job_poll(judge->request->job));
  }
  return CM_OK;
}

cm_status review_rows(const request *request, const suite *tests, coverage *found,
                      row_review *judge) {
  *judge = (row_review){request, &request->model->params, tests, .found = found};
  NEED(judge->arena = arena_child(request->job->arena));
  row_validator check;
  TRY(input_values(judge->arena, request->columns, tests->width, tests, &judge->values));
  TRY(row_validator_open(request->job, judge->arena, judge->model, &check));
  TRY(params_result_count(judge->model) ? judge_with_results(judge, &check)
                                        : validate_suite(&check, &judge->values, &judge->valid));
  for (size_t r = 0; r < tests->tests.count; r++) {
    const char *reason = "";
    if (judge->valid[r])
      continue;
    if (coverage_lists(found, FINDING_INVALID))
      TRY(explain_invalid(&check, judge->values.tests.items[r].cells, &reason));
    TRY(coverage_add(found, FINDING_INVALID, "%s %s", name_of_test(tests, r).text, reason));
  }
  return CM_OK;
}

/* Looks for the first test that gives the result this value, or leaves it open and allows it. */
static cm_status find_result(const row_review *judge, row_validator *check, size_t p, cell v,
                             bool *useful, bool *shown) {
  *shown = false;
  for (size_t r = 0; r < judge->values.tests.count && !*shown; r++) {
    cell *values = judge->outcomes[r];
    if (!values || !judge->valid[r])
      continue;
    *shown = values[p] == v;
    if (values[p] == CELL_NONE) {
      values[p] = v;
      TRY(validate_rows(check, (row_list){&(const cell *){values}, 1, 1}, shown));
      values[p] = CELL_NONE;
    }
    if (useful)
      useful[r] |= *shown;
  }
  return CM_OK;
}

cm_status measure_results(const row_review *judge, bool *useful) {
  const params *model = judge->model;
  measure results = {"results", .promised = true};
  row_validator check;
  suite alone = {judge->arena, .width = judge->values.width};
  test *row;
  TRY(row_validator_open(judge->request->job, judge->arena, model, &check));
  TRY(suite_add(&alone, &row));
  for (size_t p = 0; p < alone.width; row->cells[p++] = CELL_NONE) {
    const parameter *each = &model->parameters.items[p];
    for (cell v = 0; each->result && v < each->values.count; v++) {
      bool *possible, shown;
      row->cells[p] = v;
      TRY(validate_suite(&check, &alone, &possible));
      if (!*possible || each->values.items[v].absent)
        continue;
      TRY(find_result(judge, &check, p, v, useful, &shown));
      results.total++;
      results.covered += shown;
      if (!shown)
        TRY(coverage_add(judge->found, FINDING_MISSING, "%s = %s", each->name,
                         each->values.items[v].names.items[0]));
    }
  }
  if (results.total)
    PUSH(judge->found->arena, judge->found->measures, results);
  return CM_OK;
}

cm_status require_no_fault(job *job, const coverage *found) {
  if (coverage_complete(found))
    return CM_OK;
  const finding *first = found->findings.items;
  return fail(job, CM_INTERNAL, "the self-check found that %s%s", first->text,
              first->kind == FINDING_MISSING ? " is in no test" : "");
}

void describe_value(buffer *out, const params *model, size_t parameter, size_t value) {
  const struct parameter *own = &model->parameters.items[parameter];
  buffer_format(out, "%s%s = %s", out->size ? ", " : "", own->name,
                own->values.items[value].names.items[0]);
}
