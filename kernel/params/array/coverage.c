/* Judging a suite of a parameter model. */
#include "kernel/params/array/measure.h"
#include "kernel/params/results.h"
#include "kernel/params/validity.h"
#include "kernel/suite/strategies.h"

typedef struct review {
  const request *request;
  const params *model;
  const suite *tests;
  coverage *found;
  arena *arena;
  suite values;
  bool *valid;
  map distinct; /* the inputs of the valid tests that have all of them */
  cell *key;
  buffer text;
} review;

static bool has_all_inputs(const params *model, const cell *values) {
  for (size_t p = 0; p < model->parameters.count; p++)
    if (values[p] == CELL_NONE && !model->parameters.items[p].result)
      return false;
  return true;
}

static cm_status compare_results(review *judge, size_t index, const cell *results) {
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
static cm_status judge_with_results(review *judge, row_validator *check) {
  result_finder *finder;
  TRY(results_open(judge->request->job, judge->arena, judge->model, &finder));
  for (size_t r = 0; r < judge->values.tests.count; r++) {
    const cell *values = judge->values.tests.items[r].cells;
    if (!has_all_inputs(judge->model, values)) {
      TRY(validate_rows(check, (row_list){&values, 1, 1}, &judge->valid[r]));
      continue;
    }
    memcpy(judge->key, values, judge->values.width * sizeof *values);
    TRY(results_find(finder, judge->key, &judge->valid[r]));
    if (judge->valid[r])
      TRY(compare_results(judge, r, judge->key));
    TRY(job_poll(judge->request->job));
  }
  return CM_OK;
}

static cm_status judge_tests(review *judge) {
  row_validator check;
  row_list rows;
  TRY(row_validator_open(judge->request->job, judge->arena, judge->model, &check));
  TRY(list_rows(judge->arena, &judge->values, &rows));
  TRY(params_result_count(judge->model) ? judge_with_results(judge, &check)
                                        : validate_rows(&check, rows, judge->valid));
  for (size_t r = 0; r < rows.count; r++) {
    const char *reason = "";
    if (judge->valid[r])
      continue;
    if (coverage_lists(judge->found, FINDING_INVALID))
      TRY(explain_invalid(&check, rows.items[r], &reason));
    TRY(coverage_add(judge->found, FINDING_INVALID, "%s %s", name_of_test(judge->tests, r).text,
                     reason));
  }
  return CM_OK;
}

static slice as_key(const review *judge, const cell *values) {
  return (slice){(const char *)values, judge->values.width * sizeof *values};
}

static cm_status list_if_missing(void *context, const test *row) {
  review *judge = context;
  const layout *columns = judge->request->columns;
  judge->text.size = 0;
  for (size_t c = 0; c < columns->count; c++)
    judge->key[c] =
        columns->items[c].expected ? CELL_NONE : column_value(&columns->items[c], row->cells[c]);
  if (map_find(&judge->distinct, as_key(judge, judge->key)) != NO_INDEX)
    return CM_OK;
  for (size_t c = 0; c < columns->count; c++)
    if (judge->key[c] != CELL_NONE &&
        !judge->model->parameters.items[c].values.items[judge->key[c]].absent)
      describe_value(&judge->text, judge->model, c, judge->key[c]);
  NEED(buffer_string(&judge->text));
  TRY(coverage_add(judge->found, FINDING_MISSING, "%s", judge->text.bytes));
  return coverage_lists(judge->found, FINDING_MISSING) ? CM_OK : CM_STOP;
}

static cm_status list_missing_rows(void *context, const batch *batch, arena *scratch,
                                   const buffer *bytes) {
  (void)bytes;
  return batch_visit(batch, ((review *)context)->request->columns, scratch, list_if_missing,
                     context);
}

static cm_status count_distinct(review *judge) {
  for (uint32_t r = 0; r < judge->values.tests.count; r++) {
    const cell *values = judge->values.tests.items[r].cells;
    uint32_t first = r;
    if (!judge->valid[r])
      continue;
    bool whole = has_all_inputs(judge->model, values);
    if (whole)
      TRY(map_intern(&judge->distinct, as_key(judge, values), &first));
    if (!whole || first != r)
      TRY(coverage_add(judge->found, FINDING_NEEDLESS, "%s", name_of_test(judge->tests, r).text));
  }
  return CM_OK;
}

/* The promise of `full` and `fast`. */
static cm_status measure_rows(review *judge) {
  coverage *found = judge->found;
  settings whole = *judge->request->settings;
  request every_row = *judge->request;
  whole.limit = UINT64_MAX;
  whole.shard = (shard){0, 1};
  every_row.settings = &whole;
  every_row.kept = NULL;
  natural total = {0};
  TRY(count_distinct(judge));
  TRY(params_full_size(&every_row, &total));
  measure rows = {"rows", judge->distinct.count, natural_clamp(&total), .promised = true};
  PUSH(found->arena, found->measures, rows);
  if (rows.covered < rows.total)
    TRY(params_full(&every_row, &(sink){judge, .commit = list_missing_rows}));
  found->counts[FINDING_MISSING] = rows.total - rows.covered;
  return CM_OK;
}

cm_status params_coverage(const request *request, const suite *tests, coverage *found) {
  arena *scratch = arena_child(request->job->arena);
  NEED(scratch);
  review judge = {request,
                  &request->model->params,
                  tests,
                  found,
                  scratch,
                  .distinct.arena = scratch,
                  .text.arena = scratch};
  ALLOC(scratch, judge.valid, tests->tests.count);
  ALLOC(scratch, judge.key, tests->width);
  TRY(input_values(scratch, request->columns, tests->width, tests, &judge.values));
  TRY(judge_tests(&judge));
  const char *strategy = request->strategy ? request->strategy : "tway";
  bool by_tuples = strcmp(strategy, "tway") == 0 || strcmp(strategy, "each") == 0;
  TRY(measure_tuples(
      &(tuple_inquiry){request, judge.model, tests, &judge.values, judge.valid, by_tuples}, found));
  if (!by_tuples && !found->all_measures)
    TRY(measure_rows(&judge));
  arena_free(scratch);
  return CM_OK;
}
