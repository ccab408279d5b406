/* Handing a suite to the caller: as bytes in a format, or test by test. */
#include <inttypes.h>

#include "api/call.h"
#include "api/choose.h"
#include "api/idle_options.h"
#include "api/printer.h"
#include "api/produce.h"
#include "api/views.h"
#include "io/syntax/workbook/workbook.h"
#include "io/write/file.h"
#include "io/write/suite/sheet.h"

static cm_status check_room(const request *request, uint64_t room) {
  /* No format spends less than a separator and a character on a cell, or on the id. */
  uint64_t least_bytes = 2 * (request->model->kind == CM_MACHINE ? 4 : request->columns->count + 1);
  const char *disk;
  NEED(disk = text_format(request->job->arena, "the %s left on the disk",
                          byte_size((double)room).text));
  return produce_check_size(request, room / least_bytes, disk);
}

static cm_status write_stream(const request *request, const suite_shape *shape,
                              encoder_opener *open, const cm_output *output) {
  printer out;
  sink tests;
  if (output->room)
    TRY(check_room(request, output->room));
  TRY(printer_open(request, shape, open, output, &out, &tests));
  shard part = request->settings->shard;
  out.started = request->settings->joined && part.index > 0;
  if (request->settings->joined && part.index + 1 < part.count)
    out.format.tail.size = 0;
  TRY(produce_stream(request, &tests));
  return printer_close(request->job, &out);
}

static cm_status write_whole(const request *request, const suite_shape *shape,
                             const suite_format_row *format, const cm_output *output) {
  buffer bytes = {.arena = request->job->arena};
  const char *user;
  suite tests;
  if (request->settings->joined)
    return invalid(request->job, NOWHERE,
                   "parts in the %s format cannot be joined; choose csv or jsonl",
                   format->choice.name);
  NEED(user = text_format(bytes.arena, "the %s format", format->choice.name));
  TRY(produce_suite(request, format->most_tests, user, &tests));
  TRY(format->write(request, shape, &tests, &bytes));
  return call_write(output, &bytes);
}

/* Renewing a suite in place must lose neither valid tests nor what people wrote beside them. */
static cm_status protect_kept(const request *request, const char *path) {
  const settings *settings = request->settings;
  const char *sheet, *kept;
  if (!request->kept || !path || !settings->keep)
    return CM_OK;
  NEED(kept = text_copy(request->job->arena, workbook_file_name(settings->keep, &sheet)));
  if (!is_same_file(path, kept))
    return CM_OK;
  if (names_workbook(kept))
    return invalid(request->job, NOWHERE,
                   "%s would lose its other sheets, formulas and formatting; name another file",
                   path);
  const char *cut = settings->only                                 ? "--only"
                    : settings->shard.count > 1                    ? "--shard"
                    : settings->limit < request->kept->tests.count ? "--limit"
                                                                   : NULL;
  if (cut)
    return invalid(request->job, NOWHERE,
                   "%s would replace the kept suite in %s with a part of it; write the part to "
                   "another file",
                   cut, path);
  const text_list *others = &request->kept->other_columns;
  if (!others->count || settings->other_columns || job_allows(request->job, "dropped-columns"))
    return CM_OK;
  return invalid(request->job, NOWHERE,
                 "%s would lose its column '%s', which is not in the model; add --other-columns to "
                 "carry it over, or --allow dropped-columns",
                 path, others->items[0]);
}

static cm_status require_other_columns(const request *request, const suite_format_row *format) {
  const text_list *others = carried_columns(request);
  if (!others || lists_option(format->options, "other-columns") ||
      job_allows(request->job, "dropped-columns"))
    return CM_OK;
  return invalid_about(
      request->job, "dropped-columns", NOWHERE, ABOUT({"column", others->items[0], NULL}),
      "the %s format cannot hold the kept suite's column '%s'; choose csv or xlsx, or "
      "add --allow dropped-columns",
      format->choice.name, others->items[0]);
}

/* With these a caller tells the tests that were added from those that were kept. */
static cm_status answer_kept(cm_job *handle, const request *request) {
  if (!request->kept)
    return CM_OK;
  arena *arena = request->job->arena;
  figure counts[] = {{.name = "kept tests"}, {.name = "last old id"}, {.name = "other columns"}};
  NEED(counts[0].value = text_format(arena, "%zu", request->kept->tests.count));
  NEED(counts[1].value = text_format(arena, "%" PRIu64, request->last_id));
  NEED(counts[2].value = text_format(arena, "%zu", request->kept->other_columns.count));
  return answers_add_figures(&handle->answers,
                             &(figure_list){counts, COUNT_OF(counts), COUNT_OF(counts)});
}

static cm_status generate(cm_job *handle, const model *model, const cm_output *output) {
  request request;
  suite_shape shape;
  const suite_format_row *format;
  TRY(call_begin(handle, model, &request));
  TRY(choose_suite_format(&request, output->name, &format));
  if (format->executable && request.settings->all_rules)
    return invalid(request.job, NOWHERE,
                   "the %s format would pass excluded rules off as tests; leave out --all-rules",
                   format->choice.name);
  TRY(produce_prepare(&request, &shape));
  warn_of_idle_format_options(&request, format);
  TRY(protect_kept(&request, output->name));
  TRY(require_other_columns(&request, format));
  TRY(answer_kept(handle, &request));
  request.job->stopped_at_limit = false;
  TRY(format->open ? write_stream(&request, &shape, format->open, output)
                   : write_whole(&request, &shape, format, output));
  figure stopped = {.name = "stopped at limit", .value = "1"};
  return answers_add_figures(&handle->answers,
                             &(figure_list){&stopped, request.job->stopped_at_limit, 1});
}

cm_status cm_generate(cm_job *job, const cm_model *model, const cm_output *output) {
  return call_end(job, generate(job, model, output));
}

static cm_status make_plan(cm_job *handle, const model *model, const char *name, cm_plan *plan) {
  request request;
  const suite_format_row *format;
  const strategy_row *strategy;
  TRY(call_begin(handle, model, &request));
  TRY(choose_suite_format(&request, name, &format));
  TRY(choose_strategy(&request, &strategy));
  request.strategy = strategy->choice.name;
  const settings *settings = request.settings;
  *plan = (cm_plan){request.strategy, settings->seed, 0};
  if (!format->open || settings->keep || settings->only || settings->shard.count > 1)
    return CM_OK;
  natural size = {0};
  TRY(produce_size(&request, &size));
  uint64_t tests = MIN(natural_clamp(&size), settings->limit);
  plan->divisible_tests = tests < UINT64_MAX ? tests : 0;
  return CM_OK;
}

cm_status cm_generate_plan(cm_job *job, const cm_model *model, const char *name, cm_plan *plan) {
  return call_end(job, make_plan(job, model, name, plan));
}

typedef struct test_delivery {
  const request *request;
  cm_test_callback *callback;
  void *context;
  test_view view;
} test_delivery;

static cm_status deliver_test(void *context, const test *test) {
  test_delivery *to = context;
  const layout *columns = to->request->columns;
  TRY(view_reserve(&to->view, columns->count, test->step_count));
  TRY(job_poll(to->request->job));
  return to->callback(to->context, view_test(&to->view, to->request->model, columns, test));
}

static cm_status deliver(void *context, const batch *batch, arena *scratch, const buffer *bytes) {
  (void)bytes;
  return batch_visit(batch, ((test_delivery *)context)->request->columns, scratch, deliver_test,
                     context);
}

static cm_status generate_each(cm_job *handle, const model *model, cm_test_callback *callback,
                               void *context) {
  request request;
  suite_shape shape;
  TRY(call_begin(handle, model, &request));
  TRY(produce_prepare(&request, &shape));
  test_delivery to = {&request, callback, context, .view.arena = arena_child(request.job->arena)};
  NEED(to.view.arena);
  return produce_stream(&request, &(sink){&to, .commit = deliver, .unhurried = true});
}

cm_status cm_generate_each(cm_job *job, const cm_model *model, cm_test_callback *callback,
                           void *context) {
  return call_end(job, generate_each(job, model, callback, context));
}
