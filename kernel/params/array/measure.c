/* A quick covering array of the model holds every possible tuple. Indexed after the suite's rows,
   it shows what they miss, and nothing is left for the solver. */
#include "kernel/params/array/measure.h"

#include "kernel/params/array/array.h"
#include "kernel/params/array/plan.h"
#include "kernel/params/strategies.h"
#include "kernel/params/validity.h"
#include "kernel/suite/goal_table.h"

/* `compare` goes without triples where there are more. */
static const double MOST_COMPARED_TRIPLES = 2e8;

typedef struct tuple_measurement {
  const tuple_inquiry *asked;
  coverage *found;
  arena *arena;
  tuple_criterion criterion;
  tuple_index lookup;
  index_list test_of; /* for each indexed row; NO_INDEX if it is of the reference array */
  uint64_t **firsts;  /* for each worker and row, the tuples that the row is the first to hold */
  bool *useful;       /* for each test */
  buffer text;
} tuple_measurement;

static cm_status add_rows(tuple_measurement *meter, const suite *from, bool negative,
                          row_list *rows) {
  const tuple_inquiry *asked = meter->asked;
  for (uint32_t r = 0; r < from->tests.count; r++) {
    const cell *cells = from->tests.items[r].cells;
    if ((from == asked->values && asked->usable && !asked->usable[r]) ||
        criterion_row_is_negative(&meter->criterion, cells) != negative)
      continue;
    PUSH(meter->arena, *rows, cells);
    PUSH(meter->arena, meter->test_of, from == asked->values ? r : NO_INDEX);
  }
  return CM_OK;
}

static cm_status plan_reference(const tuple_measurement *meter, suite *rows) {
  job *job = meter->asked->request->job;
  array_budget none = {&(search_budget){0}, .alone = true};
  TRY(plan_rows(job, &meter->criterion, POSITIVE_ROWS, &none, rows));
  return meter->criterion.has_negatives ? plan_rows(job, &meter->criterion, ANY_ROWS, &none, rows)
                                        : CM_OK;
}

static cm_status share_reference(const tuple_measurement *meter, reference_array *shared,
                                 suite *rows) {
  cm_status status = CM_OK;
  pthread_mutex_lock(&shared->lock);
  if (shared->rows.tests.count == 0) {
    suite made = {.arena = shared->rows.arena, .width = rows->width};
    status = plan_reference(meter, &made);
    if (status == CM_OK)
      shared->rows = made;
  }
  *rows = shared->rows;
  pthread_mutex_unlock(&shared->lock);
  return status;
}

/* A row with a negative value counts only for the tuples that no other row can hold, so all those
   rows come last. */
static cm_status open_index(tuple_measurement *meter) {
  job *job = meter->asked->request->job;
  suite reference = {.arena = meter->arena, .width = meter->asked->values->width};
  reference_array *shared = meter->asked->request->reference;
  bool is_shared =
      shared && meter->found->all_measures && shared->model == meter->asked->request->model;
  row_list rows = {0};
  TRY(is_shared ? share_reference(meter, shared, &reference) : plan_reference(meter, &reference));
  for (int negative = 0; negative <= meter->criterion.has_negatives; negative++) {
    TRY(add_rows(meter, meter->asked->values, negative, &rows));
    TRY(add_rows(meter, &reference, negative, &rows));
  }
  return tuple_index_open(job, meter->arena, &meter->criterion, rows, &meter->lookup);
}

static cm_status count_firsts(void *context, size_t worker, const tuple_run *run) {
  uint64_t *firsts = ((tuple_measurement *)context)->firsts[worker];
  for (size_t i = 0; i < run->count; i++)
    if (run->first_rows[i] != NO_INDEX)
      firsts[run->first_rows[i]]++;
  return CM_OK;
}

static void describe_item(tuple_measurement *meter, uint32_t index) {
  item each = meter->lookup.items.items[index];
  describe_value(&meter->text, meter->criterion.model, each.parameter, each.value);
}

static cm_status list_missing(void *context, size_t worker, const tuple_run *run) {
  (void)worker;
  tuple_measurement *meter = context;
  for (size_t i = 0; i < run->count; i++) {
    if (!coverage_lists(meter->found, FINDING_MISSING))
      return CM_STOP;
    if (run->first_rows[i] == NO_INDEX || meter->test_of.items[run->first_rows[i]] != NO_INDEX)
      continue;
    meter->text.size = 0;
    for (size_t k = 0; k < run->stem_size; k++)
      describe_item(meter, run->stem[k]);
    describe_item(meter, run->lasts[i]);
    NEED(buffer_string(&meter->text));
    TRY(coverage_add(meter->found, FINDING_MISSING, "%s", meter->text.bytes));
  }
  return CM_OK;
}

/* The tests that count for a tuple are those that hold it before the next reference row. */
static cm_status tabulate_tuples(void *context, size_t worker, const tuple_run *run) {
  (void)worker;
  tuple_measurement *meter = context;
  const tuple_index *lookup = &meter->lookup;
  const uint32_t *test_of = meter->test_of.items;
  bit_matrix holding;
  TRY(goal_table_add(meter->found->goals, run->count, &holding));
  for (size_t i = 0; i < run->count; i++) {
    bool counts = run->first_rows[i] != NO_INDEX;
    for (size_t word = 0; counts && word < lookup->row_words; word++) {
      uint64_t rows = item_holders(lookup, run->lasts[i])[word];
      for (size_t k = 0; k < run->stem_size; k++)
        rows &= item_holders(lookup, run->stem[k])[word];
      for (; rows && counts; rows &= rows - 1) {
        uint32_t own = test_of[word * WORD_BITS + lowest_one(rows)];
        if ((counts = own != NO_INDEX))
          bit_set(matrix_row(&holding, i), own);
      }
    }
  }
  return CM_OK;
}

static const char *name_of_length(arena *arena, size_t length) {
  static const char *const names[] = {"values", "pairs", "triples"};
  return length <= COUNT_OF(names) ? names[length - 1] : text_format(arena, "%zu-tuples", length);
}

static cm_status count_tuples(tuple_measurement *meter, size_t length, measure *counted) {
  arena *scratch = arena_child(meter->arena);
  NEED(scratch);
  size_t workers = tuple_index_workers(&meter->lookup, length), rows = meter->lookup.rows.count;
  ALLOC(scratch, meter->firsts, workers);
  for (size_t i = 0; i < workers; i++) {
    arena *own = arena_child(scratch); /* so that no cache line is shared */
    NEED(own);
    ALLOC(own, meter->firsts[i], rows);
  }
  TRY(tuple_index_walk(&meter->lookup, length, workers, count_firsts, meter));
  for (size_t i = 0; i < workers; i++)
    for (size_t r = 0; r < rows; r++) {
      uint32_t own = meter->test_of.items[r];
      counted->total += meter->firsts[i][r];
      if (own == NO_INDEX)
        continue;
      counted->covered += meter->firsts[i][r];
      counted->gains[own] += meter->firsts[i][r];
      meter->useful[own] |= meter->firsts[i][r] > 0;
    }
  arena_free(scratch);
  return CM_OK;
}

static cm_status add_measure(tuple_measurement *meter, size_t length, bool promised) {
  coverage *found = meter->found;
  measure added = {.promised = promised};
  NEED(added.name = name_of_length(found->arena, length));
  ALLOC(found->arena, added.gains, meter->asked->values->tests.count);
  TRY(count_tuples(meter, length, &added));
  PUSH(found->arena, found->measures, added);
  if (promised && found->goals)
    TRY(tuple_index_walk(&meter->lookup, length, 1, tabulate_tuples, meter));
  if (!promised || added.covered == added.total)
    return CM_OK;
  uint64_t missing = found->counts[FINDING_MISSING] + added.total - added.covered;
  TRY(tuple_index_walk(&meter->lookup, length, 1, list_missing, meter));
  found->counts[FINDING_MISSING] = missing;
  return CM_OK;
}

static cm_status list_needless(tuple_measurement *meter) {
  const tuple_inquiry *asked = meter->asked;
  for (size_t r = 0; r < asked->tests->tests.count; r++)
    if (!meter->useful[r] && (!asked->usable || asked->usable[r]))
      TRY(coverage_add(meter->found, FINDING_NEEDLESS, "%s", name_of_test(asked->tests, r).text));
  return CM_OK;
}

static size_t compared_length(const params *model) {
  double values = 0;
  for (size_t p = 0; p < model->parameters.count; p++)
    values += (double)model->parameters.items[p].values.count;
  return values * values * values / 6 <= MOST_COMPARED_TRIPLES ? 3 : 2;
}

/* `own` is NULL for the criterion of `tway`, and `judge` for the tests of a spec. */
static cm_status measure_by(const tuple_inquiry *asked, const tuple_criterion *own,
                            const row_review *judge, coverage *found) {
  tuple_measurement meter = {asked, found, .arena = arena_child(asked->request->job->arena)};
  NEED(meter.arena);
  meter.text.arena = meter.arena;
  tuple_criterion declared;
  TRY(criterion_of_request(asked->request, meter.arena, asked->model, &declared));
  own = own ? own : &declared;
  meter.criterion = *own;
  if (found->all_measures)
    TRY(criterion_plain(meter.arena, asked->model, compared_length(asked->model),
                        &meter.criterion));
  ALLOC(meter.arena, meter.useful, asked->values->tests.count);
  TRY(open_index(&meter));
  size_t longest = meter.criterion.highest, shortest = found->all_measures && longest > 1 ? 2 : 1;
  for (size_t length = shortest; length <= longest; length++) {
    /* "Pairs" are the same in every report: those that the model asks for, if it asks for any. */
    if (found->all_measures)
      meter.lookup.criterion = length <= declared.highest ? &declared : &meter.criterion;
    TRY(add_measure(&meter, length, asked->promised && length <= own->highest));
  }
  if (asked->promised && !found->all_measures && judge)
    TRY(measure_results(judge, meter.useful));
  if (asked->promised && !found->all_measures)
    TRY(list_needless(&meter));
  arena_free(meter.arena);
  return CM_OK;
}

cm_status measure_tuples(const tuple_inquiry *asked, coverage *found) {
  return measure_by(asked, NULL, NULL, found);
}

static cm_status judge_rows(const request *request, const suite *tests, const tuple_criterion *own,
                            bool promised, coverage *found) {
  row_review judge;
  TRY(review_rows(request, tests, found, &judge));
  tuple_inquiry asked = {request, judge.model, tests, &judge.values, judge.valid, promised};
  TRY(measure_by(&asked, own, &judge, found));
  arena_free(judge.arena);
  return CM_OK;
}

cm_status params_judge(const request *request, const suite *tests, coverage *found) {
  return judge_rows(request, tests, NULL, false, found);
}

cm_status params_judge_tway(const request *request, const suite *tests, coverage *found) {
  return judge_rows(request, tests, NULL, true, found);
}

cm_status params_judge_each(const request *request, const suite *tests, coverage *found) {
  tuple_criterion values;
  TRY(criterion_plain(request->job->arena, &request->model->params, 1, &values));
  return judge_rows(request, tests, &values, true, found);
}

typedef struct combination_count {
  const tuple_index *lookup;
  uint32_t *parameters; /* room for a tuple's, and one more */
  uint64_t total;
} combination_count;

static bool is_part_of_longer(const combination_count *count, size_t length) {
  const tuple_criterion *criterion = count->lookup->criterion;
  for (uint32_t p = 0; length < criterion->highest && p < criterion->model->parameters.count; p++) {
    size_t place = 0;
    for (count->parameters[length] = p; count->parameters[place] != p;)
      place++;
    if (place == length && criterion_includes(criterion, count->parameters, length + 1))
      return true;
  }
  return false;
}

static cm_status count_combinations(void *context, size_t worker, const tuple_run *run) {
  (void)worker;
  combination_count *count = context;
  const item *items = count->lookup->items.items;
  for (size_t k = 0; k < run->stem_size; k++)
    count->parameters[k] = items[run->stem[k]].parameter;
  for (size_t i = 0; i < run->count; i++) {
    count->parameters[run->stem_size] = items[run->lasts[i]].parameter;
    count->total += run->first_rows[i] != NO_INDEX && !is_part_of_longer(count, run->stem_size + 1);
  }
  return CM_OK;
}

cm_status params_tuple_count(const request *request, uint64_t *count) {
  const params *model = &request->model->params;
  arena *scratch = arena_child(request->job->arena);
  NEED(scratch);
  suite reference = {.arena = scratch, .width = model->parameters.count};
  tuple_criterion criterion;
  row_list rows;
  tuple_index lookup;
  combination_count counted = {.lookup = &lookup};
  TRY(criterion_of_request(request, scratch, model, &criterion));
  TRY(plan_rows(request->job, &criterion, POSITIVE_ROWS,
                &(array_budget){&(search_budget){0}, .alone = true}, &reference));
  TRY(list_rows(scratch, &reference, &rows));
  TRY(tuple_index_open(request->job, scratch, &criterion, rows, &lookup));
  ALLOC(scratch, counted.parameters, criterion.highest + 1);
  for (size_t length = 1; length <= criterion.highest; length++)
    TRY(tuple_index_walk(&lookup, length, 1, count_combinations, &counted));
  *count = counted.total;
  arena_free(scratch);
  return CM_OK;
}
