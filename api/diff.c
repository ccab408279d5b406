/* Two versions of a model side by side. */
#include "kernel/diff/diff.h"
#include "api/call.h"
#include "api/choose.h"
#include "api/produce.h"
#include "api/tables.h"
#include "io/write/report/differences.h"

enum { USUAL_MOST_DIFFERENCES = 100 };

static void summarize_diff(const diff_task *task) {
  const difference_report *found = task->found;
  size_t count = found->differences.count;
  if (!count)
    summarize(task->job, "%s and %s behave alike", version_name(task, OLD_VERSION),
              version_name(task, NEW_VERSION));
  else if (found->cut)
    summarize(task->job, "more than %s difference%s; --limit raises that number",
              grouped(count).text, plural(count));
  else
    summarize(task->job, "%s difference%s%s", grouped(count).text, plural(count),
              found->unsettled ? ", and perhaps more" : "");
  if (task->tests)
    summarize(task->job, "%s of %s test%s to rerun", grouped(found->rerun.count).text,
              grouped(task->tests->tests.count).text, plural(task->tests->tests.count));
}

static cm_status write_report(const diff_task *task, bool json, const cm_output *output) {
  buffer text = {.arena = task->job->arena};
  figure counted = {.name = "differences"};
  figure_list figures = {&counted, 1, 1};
  NEED(counted.value = text_format(text.arena, "%zu", task->found->differences.count));
  TRY(answers_add_figures(&handle_of(task->job)->answers, &figures));
  TRY(answers_add_figures(&handle_of(task->job)->answers, &task->found->figures));
  if (!output)
    return CM_OK;
  TRY(json ? write_differences_json(task->found, &text)
           : write_differences_table(task->found, &text));
  return text.size ? call_write(output, &text) : CM_OK;
}

static cm_status diff(cm_job *handle, const model *old, const model *new, const cm_output *output) {
  static const char *const formats[] = {"table", "json", NULL};
  request before, after;
  suite tests;
  size_t json = 0;
  TRY(call_begin(handle, old, &before));
  job *job = before.job;
  const settings *settings = before.settings;
  after = before;
  after.model = new;
  after.columns = &new->columns;
  if (old->kind != new->kind)
    return invalid(job, NOWHERE, "%s is %s and %s is %s; diff takes two models of one kind",
                   old->source->name, kind_of(old)->name, new->source->name, kind_of(new)->name);
  TRY(kind_of(new)->validate(&after));
  if (output)
    TRY(choose_report_format(&before, output->name, formats, &json));
  if (settings->suite)
    TRY(produce_read(&before, settings->suite, NULL, &tests));
  TRY(call_need_flow(&before));
  TRY(call_need_flow(&after));

  difference_report found = {job->arena, .has_suite = settings->suite};
  diff_task task = {job,
                    {&before, &after},
                    settings->suite ? &tests : NULL,
                    settings->limit < UINT64_MAX ? settings->limit : USUAL_MOST_DIFFERENCES,
                    &found};
  TRY((old->kind == CM_SPEC     ? diff_specs
       : old->kind == CM_PARAMS ? diff_params
                                : diff_machines)(&task));
  if (found.unsettled && !found.differences.count)
    return refuse(job, NOWHERE, "no difference was found, but it is not proven that there is none");
  TRY(write_report(&task, json, output));
  summarize_diff(&task);
  return found.differences.count ? CM_NEGATIVE : CM_OK;
}

cm_status cm_diff(cm_job *job, const cm_model *before, const cm_model *after,
                  const cm_output *output) {
  return call_end(job, diff(job, before, after, output));
}
