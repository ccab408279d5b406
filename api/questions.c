/* count, check and coverage. */
#include "api/call.h"
#include "api/choose.h"
#include "api/idle_options.h"
#include "api/produce.h"
#include "io/read/figures.h"
#include "io/write/report/reports.h"
#include "kernel/suite/driver.h"

static const char *const report_formats[] = {"table", "json", NULL};

static cm_status write_figures(job *job, const figure_list *figures, bool json,
                               const cm_output *output) {
  buffer text = {.arena = job->arena};
  TRY(answers_add_figures(&handle_of(job)->answers, figures));
  if (!output)
    return CM_OK;
  TRY(json ? write_figures_json(figures, &text) : write_figures_table(figures, &text));
  return call_write(output, &text);
}

/* Constraints that share a label get one figure. */
static cm_status join_exclusions(arena *arena, figure_list *figures) {
  map places = {.arena = arena};
  uint32_t kept = 0;
  for (size_t i = 0; i < figures->count; i++) {
    figure each = figures->items[i];
    uint32_t place = kept;
    if (each.name && each.group && !strcmp(each.group, "excluded"))
      TRY(map_intern(&places, slice_of(each.name), &place));
    if (place == kept) {
      figures->items[kept++] = each;
      continue;
    }
    NEED(figures->items[place].value = decimal_sum(arena, figures->items[place].value, each.value));
  }
  figures->count = kept;
  return CM_OK;
}

static cm_status count(cm_job *handle, const model *model, const cm_output *output) {
  request request;
  size_t json = 0;
  figure_list figures = {0};
  TRY(call_begin(handle, model, &request));
  warn_of_idle_options(&request, "count", NULL);
  if (output)
    TRY(choose_report_format(&request, output->name, report_formats, &json));
  TRY(kind_of(model)->count(&request, &figures));
  TRY(join_exclusions(request.job->arena, &figures));
  return write_figures(request.job, &figures, json, output);
}

static cm_status join_counts(cm_job *handle, slice lines, const cm_output *output) {
  request request = {&handle->job, .settings = &handle->settings};
  size_t json = 0;
  figure_list figures;
  TRY(call_open(handle));
  if (output)
    TRY(choose_report_format(&request, output->name, report_formats, &json));
  TRY(read_figure_sums(request.job, lines, &figures));
  return write_figures(request.job, &figures, json, output);
}

cm_status cm_count_join(cm_job *job, const void *lines, size_t size, const cm_output *output) {
  return call_end(job, join_counts(job, (slice){lines, size}, output));
}

cm_status cm_count(cm_job *job, const cm_model *model, const cm_output *output) {
  return call_end(job, count(job, model, output));
}

static cm_status check(cm_job *handle, const model *model) {
  request request;
  TRY(call_begin(handle, model, &request));
  size_t warnings = model->warnings + request.job->warnings;
  /* An idle option is nothing wrong with the model. */
  warn_of_idle_options(&request, "check", NULL);
  request.job->warnings = 0;
  request.job->lists_findings = true;
  TRY(kind_of(model)->check(&request));
  warnings += request.job->warnings;
  if (!warnings) {
    summarize(request.job, "nothing is wrong with %s", model->source->name);
    return CM_OK;
  }
  summarize(request.job, "%s warning%s; to accept a kind of warning, add --allow KIND",
            grouped(warnings).text, plural(warnings));
  return CM_NEGATIVE;
}

cm_status cm_check(cm_job *job, const cm_model *model) { return call_end(job, check(job, model)); }

static cm_status judge(cm_job *handle, const model *model, const char *path,
                       const cm_output *output) {
  request request;
  const strategy_row *strategy;
  size_t json = 0;
  suite tests;
  TRY(call_begin(handle, model, &request));
  if (output)
    TRY(choose_report_format(&request, output->name, report_formats, &json));
  TRY(choose_strategy(&request, &strategy));
  TRY(produce_use(&request, strategy));
  TRY(require_no_conflict(kind_of(model), &request));
  warn_of_idle_options(&request, "coverage", strategy);
  coverage found = {.arena = request.job->arena};
  TRY(produce_read(&request, path, &found, &tests));
  size_t read = tests.tests.count + found.counts[FINDING_INVALID];
  TRY(judge_of(kind_of(model), strategy)(&request, &tests, &found));
  TRY(answers_add_coverage(&handle->answers, request.strategy, read, &found));
  if (output) {
    buffer text = {.arena = request.job->arena};
    TRY(json ? write_coverage_json(request.strategy, read, &found, &text)
             : write_coverage_table(&found, &text));
    TRY(call_write(output, &text));
  }
  bool complete = coverage_complete(&found);
  summarize(request.job, "the suite of %s test%s %s the promise of %s", grouped(read).text,
            plural(read), complete ? "keeps" : "falls short of", request.strategy);
  return complete ? CM_OK : CM_NEGATIVE;
}

cm_status cm_coverage(cm_job *job, const cm_model *model, const char *suite,
                      const cm_output *output) {
  return call_end(job, judge(job, model, suite, output));
}
