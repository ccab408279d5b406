/* Judging and verifying a suite by the promise of `full` and `fast`: every valid row. */
#include "kernel/params/array/measure.h"
#include "kernel/params/count/count.h"
#include "kernel/params/strategies.h"
#include "kernel/params/validity.h"

/* Reviewing a row takes far longer than streaming it, so the verifier only counts the others. */
enum { MOST_REVIEWED_CELLS = 1 << 11 };

typedef struct row_measurement {
  row_review review;
  map distinct; /* the inputs of the valid tests that have all of them */
  cell *key;
  buffer text;
} row_measurement;

static slice as_key(const suite *rows, const cell *values) {
  return (slice){(const char *)values, rows->width * sizeof *values};
}

static cm_status list_if_missing(void *context, const test *row) {
  row_measurement *meter = context;
  const row_review *judge = &meter->review;
  const layout *columns = judge->request->columns;
  meter->text.size = 0;
  for (size_t c = 0; c < columns->count; c++)
    meter->key[c] =
        columns->items[c].expected ? CELL_NONE : column_value(&columns->items[c], row->cells[c]);
  if (map_find(&meter->distinct, as_key(&judge->values, meter->key)) != NO_INDEX)
    return CM_OK;
  for (size_t c = 0; c < columns->count; c++)
    if (meter->key[c] != CELL_NONE &&
        !judge->model->parameters.items[c].values.items[meter->key[c]].absent)
      describe_value(&meter->text, judge->model, c, meter->key[c]);
  NEED(buffer_string(&meter->text));
  TRY(coverage_add(judge->found, FINDING_MISSING, "%s", meter->text.bytes));
  return coverage_lists(judge->found, FINDING_MISSING) ? CM_OK : CM_STOP;
}

static cm_status list_missing_rows(void *context, const batch *batch, arena *scratch,
                                   const buffer *bytes) {
  (void)bytes;
  const layout *columns = ((row_measurement *)context)->review.request->columns;
  return batch_visit(batch, columns, scratch, list_if_missing, context);
}

static cm_status count_distinct(const row_review *judge, map *distinct) {
  for (uint32_t r = 0; r < judge->values.tests.count; r++) {
    const cell *values = judge->values.tests.items[r].cells;
    uint32_t first = r;
    if (!judge->valid[r])
      continue;
    bool whole = has_all_inputs(judge->model, values);
    if (whole)
      TRY(map_intern(distinct, as_key(&judge->values, values), &first));
    if (!whole || first != r)
      TRY(coverage_add(judge->found, FINDING_NEEDLESS, "%s", name_of_test(judge->tests, r).text));
  }
  return CM_OK;
}

static cm_status measure_rows(row_measurement *meter) {
  const row_review *judge = &meter->review;
  coverage *found = judge->found;
  natural total = {0};
  meter->distinct.arena = meter->text.arena = judge->arena;
  ALLOC(judge->arena, meter->key, judge->values.width);
  TRY(count_distinct(judge, &meter->distinct));
  TRY(count_rows(judge->request->job, judge->model, &total));
  measure rows = {"rows", meter->distinct.count, natural_clamp(&total), .promised = true};
  PUSH(found->arena, found->measures, rows);
  if (rows.covered < rows.total)
    TRY(params_full(judge->request, &(sink){meter, .commit = list_missing_rows}));
  found->counts[FINDING_MISSING] = rows.total - rows.covered;
  return CM_OK;
}

cm_status params_judge_full(const request *request, const suite *tests, coverage *found) {
  row_measurement meter = {0};
  row_review *judge = &meter.review;
  TRY(review_rows(request, tests, found, judge));
  TRY(measure_tuples(
      &(tuple_inquiry){request, judge->model, tests, &judge->values, judge->valid, false}, found));
  if (!found->all_measures)
    TRY(measure_rows(&meter));
  arena_free(judge->arena);
  return CM_OK;
}

/* The rows come from a diagram. Here the circuit judges them, and a search counts them. */
cm_status params_verify_full(const request *request, const suite *tests) {
  job *job = request->job;
  suite first = *tests;
  size_t kept = request->kept ? request->kept->tests.count : 0;
  first.tests.count = MIN(tests->tests.count, kept + MOST_REVIEWED_CELLS / tests->width);
  row_review judge;
  coverage found = {.arena = job->arena};
  TRY(review_rows(request, &first, &found, &judge));
  TRY(require_no_fault(job, &found));
  map distinct = {.arena = judge.arena};
  TRY(count_distinct(&judge, &distinct));
  natural total = {0};
  cm_status counted = recount_rows(job, judge.model, &total);
  if (counted != CM_OVER_LIMIT)
    TRY(counted);
  size_t rows = distinct.count + tests->tests.count - first.tests.count;
  if (rows + kept < tests->tests.count || (counted == CM_OK && rows != natural_clamp(&total)))
    return fail(job, CM_INTERNAL, "the self-check found a row that is missing or repeated");
  arena_free(judge.arena);
  return CM_OK;
}
