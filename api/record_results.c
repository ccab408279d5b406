#include "api/record_results.h"

#include "base/bits.h"
#include "base/limits.h"
#include "kernel/params/results.h"
#include "model/test_values.h"

cm_status prepare_records(const request *request, record_model *prepared) {
  const model *model = request->model;
  *prepared = (record_model){0};
  if (model->kind == CM_MACHINE)
    return invalid(request->job, NOWHERE,
                   "a state machine has no results to evaluate; 'coverage' walks given tours");
  if (model->kind == CM_PARAMS && !params_result_count(&model->params))
    return invalid(request->job, NOWHERE,
                   "the model has no result to evaluate; the name of one starts with $");
  if (model->spec.sort != SPEC_TABLE || model->spec.flow->constraints.count > 0)
    return CM_OK;
  rule_index *index;
  ALLOC(request->job->arena, index, 1);
  prepared->table = index;
  return index_rules(request->job, request->job->arena, model->spec.table, index);
}

typedef struct record_computer {
  const request *request;
  job *job;
  const source *file;
  suite *records;
  const rule_index *table;
} record_computer;

static location place_of(const record_computer *work, const test *record) {
  return (location){work->file, record->line, 0};
}

static void warn_of_broken(const record_computer *work, const test *record, const char *label,
                           const char *text) {
  warn(work->job, "broken-constraint", place_of(work, record), "this record breaks %s%s%s",
       label ? label : "", label && text ? ": " : "", text ? text : "");
}

static cm_status compute_parameters(const record_computer *work) {
  const layout *columns = work->request->columns;
  result_finder *finder;
  cell *values;
  TRY(results_open(work->job, work->job->arena, &work->request->model->params, &finder));
  ALLOC(work->job->arena, values, columns->count);
  for (size_t t = 0; t < work->records->tests.count; t++) {
    test *record = &work->records->tests.items[t];
    bool valid;
    for (size_t i = 0; i < columns->count; i++)
      values[i] = column_value(&columns->items[i], record->cells[i]);
    TRY(results_find(finder, values, &valid));
    if (!valid)
      warn_of_broken(work, record, "the constraints, whatever its results", NULL);
    for (size_t i = 0; valid && i < columns->count; i++)
      record->cells[i] = columns->items[i].expected ? values[i] : record->cells[i];
  }
  return CM_OK;
}

static cm_status compute_plain(const record_computer *work) {
  const spec *spec = &work->request->model->spec;
  uint64_t *words;
  bool *rules;
  ALLOC(work->job->arena, words, spec->logic.gates.count);
  ALLOC(work->job->arena, rules, WORD_BITS * spec->causes.count);
  for (size_t first = 0; first < work->records->tests.count; first += WORD_BITS) {
    test *records = work->records->tests.items + first;
    size_t count = MIN(work->records->tests.count - first, WORD_BITS);
    spec_evaluate_tests(spec, work->request->columns, records, count, rules, words);
    for (uint64_t broken = ~wire_word(words, spec->valid) & low_ones(count); broken;
         broken &= broken - 1) {
      size_t lane = lowest_one(broken);
      const constraint *culprit = spec->constraints.items;
      while (wire_word(words, culprit->holds) >> lane & 1)
        culprit++;
      warn_of_broken(work, &records[lane], culprit->label, culprit->text);
    }
  }
  return CM_OK;
}

static cm_status report_conflict(const record_computer *work, const test *record,
                                 const dataflow_hazard *hazard, const rational *values) {
  enum { RULES_NAMED = 5 };
  const dataflow *flow = work->request->model->spec.flow;
  buffer rules = {.arena = work->job->arena};
  for (size_t i = 0, named = 0; i < hazard->rules.count && named < RULES_NAMED; i++) {
    const dataflow_rule *rule = &flow->rules.items[hazard->rules.items[i]];
    if (value_holds(values[rule->applies]))
      buffer_format(&rules, "%s%s (line %u)", named++ ? ", " : ": ", rule->label, rule->where.line);
  }
  NEED(buffer_string(&rules));
  const char *subject = hazard->subject ? hazard->subject : "the result";
  if (job_allows(work->job, "conflict"))
    warn(work->job, "conflict", place_of(work, record),
         "for this record, the rules for %s are in conflict%s", subject, rules.bytes);
  else
    send_error_of_kind(work->job, "conflict", place_of(work, record),
                       "for this record, the rules for %s are in conflict%s; mend them, or add "
                       "--allow conflict",
                       subject, rules.bytes);
  return work->job->errors < LIMIT_ERRORS ? CM_OK : CM_INVALID;
}

/* A gap needs no message: its output is empty. */
static cm_status report_flaws(const record_computer *work, const test *record,
                              const rational *values) {
  const dataflow *flow = work->request->model->spec.flow;
  for (size_t i = 0; i < flow->constraints.count; i++) {
    const dataflow_condition *each = &flow->constraints.items[i];
    if (!value_holds(values[each->holds])) {
      warn_of_broken(work, record, each->label, each->text);
      break;
    }
  }
  for (size_t i = 0; i < flow->hazards.count; i++) {
    const dataflow_hazard *each = &flow->hazards.items[i];
    if (!value_holds(values[each->occurs]))
      continue;
    if (each->kind == HAZARD_CONFLICT)
      TRY(report_conflict(work, record, each, values));
    else if (each->kind == HAZARD_DIVISION)
      warn(work->job, "division-by-zero", place_of(work, record),
           "for this record, '%s' (line %u) divides by zero", each->subject, each->where.line);
    else if (each->kind == HAZARD_RANGE)
      warn(work->job, "out-of-range", place_of(work, record),
           "for this record, %s leaves its range", each->subject);
  }
  return CM_OK;
}

typedef struct table_lookup {
  rule_match match;
  int64_t *steps;
  bool *given;
} table_lookup;

/* Sets the values of the results alone. False for a record between or beyond the table's steps, and
   for one that meets a conflict. */
static bool look_up(const record_computer *work, table_lookup *lookup, const test *record,
                    rational *values) {
  const dataflow *flow = work->request->model->spec.flow;
  test_get_steps(work->request, record, lookup->steps, lookup->given);
  if (memchr(lookup->given, false, flow->inputs.count))
    return false;
  match_test(&lookup->match, lookup->steps);
  for (size_t i = 0; i < flow->results.count; i++)
    values[flow->results.items[i].node] = output_of(work->table->table, lookup->match.first, i);
  return !in_conflict(&lookup->match);
}

static cm_status compute_flow(const record_computer *work) {
  const dataflow *flow = work->request->model->spec.flow;
  arena *arena = work->job->arena;
  rational *values;
  table_lookup lookup;
  ALLOC(arena, values, evaluation_size(flow));
  ALLOC(arena, lookup.steps, flow->inputs.count);
  ALLOC(arena, lookup.given, flow->inputs.count);
  if (work->table)
    TRY(match_open(arena, work->table, &lookup.match));
  for (size_t t = 0; t < work->records->tests.count; t++) {
    test *record = &work->records->tests.items[t];
    if (work->table && look_up(work, &lookup, record, values)) {
      TRY(test_set_results(work->records->arena, work->request, values, record));
      continue;
    }
    TRY(test_compute(work->records->arena, work->request, values, record));
    TRY(report_flaws(work, record, values));
  }
  return work->job->errors ? CM_INVALID : CM_OK;
}

cm_status compute_records(const request *request, const record_model *prepared, const source *file,
                          suite *records) {
  const model *model = request->model;
  record_computer work = {request, request->job, file, records, prepared->table};
  return model->kind == CM_PARAMS         ? compute_parameters(&work)
         : model->spec.sort == SPEC_PLAIN ? compute_plain(&work)
                                          : compute_flow(&work);
}
