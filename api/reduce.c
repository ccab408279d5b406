/* reduce: the fewest of a suite's tests, or of a matrix's rows, that cover as much. */
#include "api/call.h"
#include "api/choose.h"
#include "api/produce.h"
#include "api/suite.h"
#include "io/read/source.h"
#include "io/read/suite/suite.h"
#include "io/syntax/csv.h"
#include "io/write/report/reduction.h"
#include "kernel/suite/goal_table.h"
#include "kernel/suite/reduction.h"

/* "12.5", or "1,200". */
static const char *cost_text(arena *arena, uint64_t cost, double unit) {
  int places = 0;
  uint64_t scale = 1;
  for (; unit * (double)scale < 0.5 && places < 18; places++)
    scale *= 10;
  uint64_t whole = places ? cost / scale : (uint64_t)((double)cost * unit + 0.5);
  return text_format(arena, "%s%s%.*llu", grouped(whole).text, places ? "." : "", places,
                     (unsigned long long)(cost % scale));
}

/* `unit` is that of the costs, or 0 without them. */
static cm_status summarize_choice(job *job, const set_cover *chosen, size_t tests, double unit) {
  const char *cost, *bound;
  bool has_costs = unit > 0;
  NEED(cost = cost_text(job->arena, chosen->cost, has_costs ? unit : 1));
  NEED(bound = cost_text(job->arena, chosen->bound, has_costs ? unit : 1));
  job->summary.size = 0;
  job->results = chosen->sets.count;
  summarize(job, "%s of %s test%s%s%s", grouped(chosen->sets.count).text, grouped(tests).text,
            plural(tests), has_costs ? ", at a cost of " : "", has_costs ? cost : "");
  if (cover_is_minimal(chosen))
    summarize(job, "provably minimal");
  else if (chosen->bound)
    summarize(job, "the least possible is %s or more", bound);
  return CM_OK;
}

static cm_status reduce_file(cm_job *handle, const char *path, const cm_output *output) {
  static const char *const formats[] = {"table", "csv", "json", NULL};
  static reduction_writer *const writers[] = {write_reduction_table, write_reduction_csv,
                                              write_reduction_json};
  job *job = &handle->job;
  search_budget budget = budget_open(handle->settings.effort, 0);
  request request = {job, .settings = &handle->settings, .budget = &budget};
  coverage_matrix matrix;
  bit_matrix goals;
  set_cover chosen;
  size_t format;
  TRY(call_open(handle));
  TRY(choose_report_format(&request, output->name, formats, &format));
  TRY(read_coverage_matrix(job, path, handle->settings.encoding, &matrix));
  bit_matrix rows = {matrix.tests, matrix.requirements, words_for(matrix.requirements),
                     matrix.bits};
  TRY(matrix_transpose(job->arena, &rows, NULL, rows.rows, &goals));
  for (size_t i = 0; i < goals.rows; i++)
    if (row_next_one(&goals, i, 0) == goals.columns)
      warn(job, "uncovered", NOWHERE, "no test of %s covers '%s'", path,
           matrix.header.cells.items[matrix.first_requirement + i]);
  TRY(reduce_matrix(&request, (cover_problem){&goals, matrix.costs, .sets = &rows}, &chosen));
  TRY(summarize_choice(job, &chosen, matrix.tests, matrix.costs ? matrix.cost_unit : 0));
  buffer text = {.arena = job->arena};
  TRY(writers[format](&matrix, chosen.sets, &text));
  return call_write(output, &text);
}

cm_status cm_reduce_matrix(cm_job *job, const char *path, const cm_output *output) {
  return call_end(job, reduce_file(job, path, output));
}

/* ---- A model's suite ----------------------------------------------------------------------- */

typedef struct reduced_suite {
  request *request;
  const source *file;
  suite all, kept;
  set_cover chosen;
} reduced_suite;

/* A test's lines reach to the next test. */
static void put_chosen_lines(const reduced_suite *reduced, buffer *out) {
  const source *file = reduced->file;
  const test *tests = reduced->all.tests.items;
  if (!strcmp(suite_file_format(file), "csv") && !is_ascii(file->text))
    buffer_text(out, UTF8_BOM);
  buffer_add(out, file->text, file->line_starts.items[tests[0].line - 1]);
  for (size_t i = 0; i < reduced->chosen.sets.count; i++) {
    size_t index = reduced->chosen.sets.items[i];
    size_t start = file->line_starts.items[tests[index].line - 1];
    size_t end = index + 1 < reduced->all.tests.count
                     ? file->line_starts.items[tests[index + 1].line - 1]
                     : file->size;
    buffer_add(out, file->text + start, end - start);
  }
}

static cm_status holds_kept_tests(const reduced_suite *reduced, const buffer *text, bool *holds) {
  request reading = *reduced->request;
  job *job = reading.job;
  buffer wanted = {.arena = job->arena}, got = wanted;
  const source *file;
  suite read = {0};
  TRY(source_decode(job, job->arena, reduced->file->name, (slice){text->bytes, text->size}, NULL,
                    &file));
  job->muted++;
  cm_status status = read_suite(&reading, file, SUITE_AS_IT_IS, NULL, &read);
  job->muted--;
  *holds = status == CM_OK && read.tests.count == reduced->kept.tests.count;
  for (size_t i = 0; *holds && i < read.tests.count; i++) {
    TRY(put_test_key(reading.columns, &read.tests.items[i], &got));
    TRY(put_test_key(reading.columns, &reduced->kept.tests.items[i], &wanted));
    *holds = got.size == wanted.size && (!got.size || !memcmp(got.bytes, wanted.bytes, got.size));
  }
  return status == CM_INVALID ? CM_OK : status;
}

/* That fails where tests do not stand on lines of their own, one after another. */
static cm_status copy_chosen_lines(const reduced_suite *reduced, buffer *text, bool *copied) {
  const test *tests = reduced->all.tests.items;
  *copied = false;
  for (size_t i = 0; i < reduced->all.tests.count; i++)
    if (tests[i].line <= (i ? tests[i - 1].line : 0) ||
        tests[i].line > reduced->file->line_starts.count)
      return CM_OK;
  put_chosen_lines(reduced, text);
  TRY(buffer_status(text));
  return holds_kept_tests(reduced, text, copied);
}

static cm_status write_reduced(reduced_suite *reduced, const cm_output *output) {
  request writing = *reduced->request;
  settings options = *writing.settings;
  job *job = writing.job;
  const char *own = suite_file_format(reduced->file);
  const suite_format_row *format;
  buffer text = {.arena = job->arena};
  bool copied = false;
  if (!options.format && !(output->name && strchr(output->name, '.')))
    options.format = own;
  writing.settings = &options;
  TRY(choose_suite_format(&writing, output->name, &format));
  if (!strcmp(format->choice.name, own) && strcmp(own, "xml") != 0)
    TRY(copy_chosen_lines(reduced, &text, &copied));
  if (copied)
    return call_write(output, &text);
  if (reduced->all.other_columns.count)
    warn(job, "dropped-columns", NOWHERE, "the column '%s' of %s is left out of this format",
         reduced->all.other_columns.items[0], reduced->file->name);
  TRY(produce_results(&writing, &reduced->kept));
  suite_shape shape = {0};
  for (size_t i = 0; i < reduced->kept.tests.count; i++)
    widen_shape(&shape, &reduced->kept.tests.items[i]);
  return write_tests(writing, &reduced->kept, &shape, format, output);
}

static cm_status reduce(cm_job *handle, const model *model, const char *path,
                        const cm_output *output) {
  request request;
  const strategy_row *strategy;
  reduced_suite reduced = {.request = &request};
  TRY(call_begin(handle, model, &request));
  job *job = request.job;
  TRY(choose_strategy(&request, &strategy));
  if (!strategy->judge)
    return invalid(job, NOWHERE,
                   "%s promises nothing that a smaller suite could keep; choose "
                   "another --strategy",
                   strategy->choice.name);
  TRY(produce_use(&request, strategy));
  TRY(require_no_conflict(kind_of(model), &request));
  TRY(source_load(job, job->arena, path, request.settings->encoding, &reduced.file));
  TRY(read_suite(&request, reduced.file, SUITE_AS_IT_IS, NULL, &reduced.all));
  size_t count = reduced.all.tests.count;
  if (!count)
    return invalid(job, NOWHERE, "%s holds no tests", path);
  coverage whole = {job->arena, .goals = &(goal_table){job, .tests = count}};
  TRY(strategy->judge(&request, &reduced.all, &whole));
  TRY(report_flawed_tests(job, path, &whole));
  TRY(reduce_suite(&request, strategy->judge, &reduced.all, &whole, &reduced.chosen));
  reduced.kept = (suite){job->arena, .width = reduced.all.width};
  for (size_t i = 0; i < reduced.chosen.sets.count; i++)
    PUSH(job->arena, reduced.kept.tests, reduced.all.tests.items[reduced.chosen.sets.items[i]]);
  TRY(write_reduced(&reduced, output));
  uint64_t missing = whole.counts[FINDING_MISSING];
  if (missing)
    warn(job, "uncovered", NOWHERE,
         "%s misses %s goal%s of %s, and so does its reduction; 'generate --keep' adds tests for "
         "them",
         path, grouped(missing).text, plural(missing), request.strategy);
  TRY(summarize_choice(job, &reduced.chosen, count, 0));
  summarize(job, "they cover as much for %s", request.strategy);
  return CM_OK;
}

cm_status cm_reduce(cm_job *job, const cm_model *model, const char *suite,
                    const cm_output *output) {
  return call_end(job, reduce(job, model, suite, output));
}
