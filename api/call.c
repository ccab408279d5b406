#include "api/call.h"

#include "api/options.h"

#include "api/outside_array.h"
#include "api/tables.h"
#include "io/read/spec/ceg/ceg.h"
#include "io/write/file.h"
#include "partition/container.h"

const char *cm_version(void) { return CASEMILL_VERSION; }

/* Outside a call, as for a wrong option, each error is that of a new failure. */
static void pass_message(void *context, const cm_message *message) {
  cm_job *handle = context;
  if (message->level == CM_ERROR && !handle->job.arena)
    handle->answers.error = NULL;
  answers_add_message(&handle->answers, message);
  if (handle->on_message)
    handle->on_message(handle->message_context, message);
}

cm_job *cm_job_new(void) {
  arena *own = arena_new(UINT64_MAX);
  cm_job *handle = own ? arena_alloc(own, 1, sizeof *handle) : NULL;
  arena *for_answers = handle ? arena_child(own) : NULL;
  if (!for_answers) {
    arena_free(own);
    return NULL;
  }
  *handle = (cm_job){.job = {.lasting = own,
                             .summary.arena = own,
                             .lock = PTHREAD_MUTEX_INITIALIZER,
                             .on_message = pass_message,
                             .message_context = handle},
                     .settings = default_settings(),
                     .answers.arena = for_answers};
  return handle;
}

void cm_job_free(cm_job *job) {
  if (job) {
    arena_free(job->job.arena);
    arena_free(job->job.lasting);
  }
}

void cm_job_on_message(cm_job *job, cm_message_callback *callback, void *context) {
  job->on_message = callback;
  job->message_context = context;
}

void cm_job_on_progress(cm_job *job, cm_progress_callback *callback, void *context) {
  job->job.on_progress = callback;
  job->job.progress_context = context;
}

void cm_job_cancel(cm_job *job) { job->job.cancelled = true; }

const char *cm_job_summary(const cm_job *job) {
  const buffer *summary = &job->job.summary;
  return summary->size ? summary->bytes : "";
}

uint64_t cm_job_tests(const cm_job *job) { return job->job.results; }

cm_status cm_file_open(cm_job *job, const char *path, cm_file **file) {
  return call_explain(job, file_open(&job->job, path, file));
}

uint64_t call_memory_cap(cm_job *handle) {
  if (!handle->settings.memory && !handle->default_cap)
    handle->default_cap = default_memory_cap();
  return handle->settings.memory ? handle->settings.memory : handle->default_cap;
}

cm_status call_open(cm_job *handle) {
  job *job = &handle->job;
  if (handle->has_cursor)
    return invalid(job, NOWHERE, "the job has an open cursor; close that, or use another job");
  answers_clear(&handle->answers);
  job->threads = handle->settings.threads;
  job->allowed = handle->settings.allow;
  job->verbose = handle->settings.verbose;
  job->lists_findings = handle->settings.name_all || handle->settings.verbose;
  job->results = job->errors = job->warnings = job->summary.size = job->muted = 0;
  job->summary.failed = false;
  job->stage = NULL;
  arena_free(job->arena);
  NEED(job->arena = arena_new(call_memory_cap(handle)));
  return job_poll(job);
}

cm_status call_begin(cm_job *handle, const model *model, request *request) {
  *request = (struct request){&handle->job, model, &handle->settings, .columns = &model->columns,
                              .outside_arrays = handle->settings.data_from ? outside_array : NULL};
  TRY(call_open(handle));
  handle->whole = phase_begin(&handle->job, "whole job");
  ALLOC(handle->job.arena, request->budget, 1);
  *request->budget = budget_open(handle->settings.effort, handle->settings.time);
  return kind_of(model)->validate(request);
}

cm_status call_need_flow(request *request) {
  job *job = request->job;
  model *with_flow;
  if (request->model->kind != CM_SPEC || request->model->spec.flow)
    return CM_OK;
  NEED(with_flow = arena_copy(job->arena, request->model, 1, sizeof *with_flow));
  TRY(read_ceg_flow(job, job->arena, request->model, &with_flow->spec.flow));
  request->model = with_flow;
  return CM_OK;
}

cm_status call_explain(cm_job *handle, cm_status status) {
  if (status == CM_NO_MEMORY)
    send_error(&handle->job, NOWHERE,
               "out of memory, with a cap of %s; raise it with --memory, or ask for less",
               byte_size((double)call_memory_cap(handle)).text);
  return status;
}

cm_status call_end(cm_job *handle, cm_status status) {
  job *job = &handle->job;
  if (handle->has_cursor)
    return status;
  report_unshown(job);
  if (handle->whole.job && (status == CM_OK || status == CM_NEGATIVE))
    phase_end_with_width(&handle->whole);
  handle->whole.job = NULL;
  arena_free(job->arena);
  job->arena = NULL;
  job->muted = 0;
  if (status == CM_STOP)
    status = CM_OK;
  if (!buffer_string(&job->summary) || (status != CM_OK && status != CM_NEGATIVE))
    job->summary.size = 0;
  return call_explain(handle, status);
}

cm_status call_write(const cm_output *output, const buffer *bytes) {
  TRY(buffer_status(bytes));
  return bytes->size ? output->write(output->context, bytes->bytes, bytes->size) : CM_OK;
}
