#include "web/job/worker.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "web/bounds.h"
#include "web/job/attachments.h"
#include "web/job/events.h"
#include "web/job/task.h"
#include "web/job/window.h"

static cm_status decode(const page_request *work) {
  return cm_decode(work->job, work->name, work->body, work->body_size, work->output);
}

static cm_status check(const page_request *work) { return cm_check(work->job, work->model); }

static cm_status trace(const page_request *work) {
  return cm_trace(work->job, work->model, NULL, work->output);
}

static cm_status evaluate(const page_request *work) {
  return *work->suite_path ? cm_evaluate(work->job, work->model, work->suite_path, work->output)
                           : refuse(CM_INVALID, "the request is malformed");
}

/* The earlier version has a job of its own, whose messages would point into another text. */
static cm_status diff(const page_request *work) {
  const attachment *file = &work->before;
  if (!file->name)
    return refuse(CM_INVALID, "the request is malformed");
  cm_job *reading = task_job();
  if (!reading)
    return CM_NO_MEMORY;
  cm_job_on_message(reading, NULL, NULL);
  cm_model *before = NULL;
  cm_status status = file->from ? cm_job_set(reading, "from", file->from) : CM_OK;
  if (status == CM_OK)
    status = cm_model_parse(reading, file->name, file->bytes, file->size, &before);
  if (status == CM_OK)
    status = cm_diff(work->job, before, work->model, work->output);
  else if (status == CM_INVALID)
    refuse(status, "the saved model has errors, so there is nothing to compare with");
  cm_model_free(before);
  cm_job_free(reading);
  return status;
}

typedef struct action {
  const char *name;
  cm_status (*command)(cm_job *, const cm_model *, const cm_output *); /* or else `perform` */
  cm_status (*perform)(const page_request *);
  bool without_model;
} action;

static const action actions[] = {
    {"outline", .command = cm_outline},
    {"generate", .command = cm_generate},
    {"compare", .command = cm_compare},
    {"convert", .command = cm_convert},
    {"check", .perform = check},
    {"trace", .perform = trace},
    {"evaluate", .perform = evaluate},
    {"diff", .perform = diff},
    {"pairs", .perform = map_pairs},
    {"decode", .perform = decode, .without_model = true},
    {"document", .perform = describe_document, .without_model = true},
    {"layout", .perform = lay_out, .without_model = true},
};

/* No option that names a file or a command may ever stand here. */
static const char *const open_options[] = {
    "from",      "encoding",   "format",     "strategy",      "strength",
    "limit",     "seed",       "effort",     "start",         "max-length",
    "only",      "max-repeat", "all-causes", "extra-states",  "all-rules",
    "highlight", "explain",    "allow",      "other-columns",
};

static const char *const status_names[] = {
    [CM_OK] = "ok",
    [CM_STOP] = "ok",
    [CM_NEGATIVE] = "ok",
    [CM_INVALID] = "invalid",
    [CM_IO_ERROR] = "invalid",
    [CM_OVER_LIMIT] = "limit",
    [CM_NO_MEMORY] = "memory",
    [CM_CANCELLED] = "cancelled",
    [CM_INTERNAL] = "crashed",
};

static void limit_process(void) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  signal(SIGALRM, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
  alarm(JOB_SECONDS);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
#ifndef SHADOW_MEMORY
  /* The `memory` option caps the library's own; this also holds Graphviz and the SAT solver. */
  rlim_t most = (rlim_t)2 * JOB_MEMORY_MIB << 20;
  setrlimit(RLIMIT_DATA, &(struct rlimit){most, most});
#endif
}

static bool is_open(const char *option) {
  for (size_t i = 0; i < sizeof open_options / sizeof *open_options; i++)
    if (strcmp(option, open_options[i]) == 0)
      return true;
  return false;
}

static cm_status set_options(cm_job *job, json_t *options) {
  cm_status status = CM_OK;
  const char *option;
  json_t *value;
  json_object_foreach (options, option, value) {
    if (!is_open(option) || !json_is_string(value))
      return refuse(CM_INVALID, "the request sets an option that the workbench does not offer");
    if (status == CM_OK)
      status = cm_job_set(job, option, json_string_value(value));
  }
  return status;
}

static cm_status perform(const action *chosen, page_request *work) {
  if (chosen->without_model)
    return chosen->perform(work);
  cm_model *model;
  cm_status status = cm_model_parse(work->job, work->name, work->body, work->body_size, &model);
  if (status != CM_OK)
    return status;
  work->model = model;
  status =
      chosen->command ? chosen->command(work->job, model, work->output) : chosen->perform(work);
  cm_model_free(model);
  return status;
}

static cm_status follow(json_t *header, page_request work, window *view) {
  const char *wanted;
  json_t *options = NULL, *attached = NULL;
  json_int_t skip = 0, take = 0;
  if (json_unpack(header, "{ss ss s?o s?o s?{sI sI}}", "action", &wanted, "name", &work.name,
                  "options", &options, "attached", &attached, "window", "skip", &skip, "take",
                  &take) != 0 ||
      skip < 0 || take < 0)
    return refuse(CM_INVALID, "the request is malformed");
  *view = (window){.skip = (uint64_t)skip, .take = (uint64_t)take, .kept = work.output};
  cm_output paged = window_output(view);
  if (take > 0)
    work.output = &paged;
  cm_status status = set_options(work.job, options);
  if (status == CM_OK)
    status = take_attachments(attached, &work);
  if (status != CM_OK)
    return status;
  for (size_t i = 0; i < sizeof actions / sizeof *actions; i++)
    if (strcmp(wanted, actions[i].name) == 0)
      return perform(&actions[i], &work);
  return refuse(CM_INVALID, "the request names no known action");
}

static cm_status answer(cm_job *job, const bytes *request, bytes *result, window *view) {
  const char *end = request->size ? memchr(request->start, '\n', request->size) : NULL;
  if (!end)
    return refuse(CM_INVALID, "the request is malformed");
  size_t header_size = (size_t)(end - request->start) + 1;
  json_t *header = json_loadb(request->start, header_size, 0, NULL);
  cm_output output = output_into(result);
  page_request work = {
      .job = job, .body = end + 1, .body_size = request->size - header_size, .output = &output};
  cm_status status = follow(header, work, view);
  json_decref(header);
  return status;
}

static json_t *figures_of(const cm_job *job) {
  json_t *all = json_object();
  const cm_figure *each;
  for (size_t i = 0; (each = cm_job_figure_at(job, i)); i++)
    if (each->name)
      json_object_set_new(all, each->name, json_string(each->value));
  return all;
}

int worker_main(void) {
  limit_process();
  bytes request = {.bound = REQUEST_BYTES}, result = {.bound = RESULT_MIB << 20};
  cm_job *job = task_job();
  if (!job || !bytes_read(&request, STDIN_FILENO))
    exit(EXIT_FAILURE);
  window view = {0};
  const char *status = status_names[answer(job, &request, &result, &view)];
  size_t size = strcmp(status, "ok") == 0 ? result.size : 0;
  send_event(json_pack("{ss ss so sI sI sb}", "status", status, "summary", cm_job_summary(job),
                       "figures", figures_of(job), "size", (json_int_t)size, "lines",
                       (json_int_t)view.lines, "cut", view.cut));
  bool sent = (size == 0 || fwrite(result.start, size, 1, stdout) == 1) && fflush(stdout) == 0;
  cm_job_free(job);
  bytes_free(&request);
  bytes_free(&result);
  return sent ? EXIT_SUCCESS : EXIT_FAILURE;
}
