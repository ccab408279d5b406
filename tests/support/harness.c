#include "tests/support/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "api/produce.h"
#include "kernel/suite/effort.h"

static void on_message(void *context, const cm_message *message) {
  static const char *const levels[] = {"note", "warning", "error"};
  buffer_format(context, "%s:%u:%u: %s: %s [%s]\n", message->file ? message->file : "",
                message->line, message->column, levels[message->level], message->text,
                message->kind);
}

static cm_status on_write(void *context, const void *bytes, size_t size) {
  buffer_add(context, bytes, size);
  return buffer_status(context);
}

/* A public call ends by freeing the job's arena; a kernel that is called directly needs one. */
static void reopen(harness *bench) {
  if (!bench->job->arena)
    bench->job->arena = arena_new(UINT64_MAX);
  bench->job->threads = bench->handle->settings.threads;
  if (!bench->model)
    return;
  const settings *settings = &bench->handle->settings;
  search_budget *budget = arena_alloc(bench->arena, 1, sizeof *budget);
  *budget = budget_open(settings->effort, settings->time);
  bench->request = (request){bench->job,         bench->model,           settings,
                             settings->strategy, &bench->model->columns, .budget = budget};
}

int harness_setup(void **state) {
  arena *memory = arena_new(UINT64_MAX);
  harness *bench = arena_alloc(memory, 1, sizeof *bench);
  cm_job *handle = cm_job_new();
  *bench = (harness){handle,
                     &handle->job,
                     memory,
                     .messages.arena = arena_child(memory),
                     .written.arena = arena_child(memory),
                     .output = {on_write, &bench->written, NULL, 0}};
  cm_job_on_message(handle, on_message, &bench->messages);
  reopen(bench);
  *state = bench;
  return 0;
}

int harness_teardown(void **state) {
  harness *bench = *state;
  cm_job_free(bench->handle);
  cm_model_free(bench->model);
  arena_free(bench->arena);
  return 0;
}

void assert_contains_at(const char *text, const char *part, const char *file, int line) {
  if (!strstr(text, part)) {
    print_error("'%s' is not in:\n%.4000s\n", part, text);
    _fail(file, line);
  }
}

const char *harness_messages(harness *bench) { return buffer_string(&bench->messages); }

static void require_ok(harness *bench, cm_status status) {
  if (status != CM_OK)
    fail_msg("status %d: %s\n", status, harness_messages(bench));
}

void harness_set(harness *bench, const char *options) {
  for (slice rest = slice_of(options), value, name; slice_split(&rest, ' ', &value);) {
    slice_split(&value, '=', &name);
    if (name.size)
      require_ok(bench, cm_job_set(bench->handle, text_copy(bench->arena, name),
                                   value.start ? text_copy(bench->arena, value) : "true"));
  }
  reopen(bench);
}

cm_status harness_load(harness *bench, const char *name, const char *text) {
  cm_model_free(bench->model);
  bench->messages.size = 0;
  cm_status status = cm_model_parse(bench->handle, name, text, strlen(text), &bench->model);
  reopen(bench);
  return status;
}

const char *harness_call(harness *bench, const char *options,
                         cm_status (*call)(cm_job *, const cm_model *, const cm_output *)) {
  harness_set(bench, options);
  bench->written.size = 0;
  require_ok(bench, call(bench->handle, bench->model, &bench->output));
  reopen(bench);
  return text_copy(bench->arena, (slice){bench->written.bytes, bench->written.size});
}

const char *harness_generate(harness *bench, const char *options) {
  return harness_call(bench, options, cm_generate);
}

const char *harness_count(harness *bench, const char *options) {
  return harness_call(bench, options, cm_count);
}

suite harness_suite(harness *bench, const char *options) {
  harness_set(bench, options);
  suite made, copy = {bench->arena, .width = bench->model->columns.count};
  suite_shape shape;
  require_ok(bench, call_begin(bench->handle, bench->model, &bench->request));
  require_ok(bench, produce_prepare(&bench->request, &shape));
  require_ok(bench, produce_suite(&bench->request, UINT64_MAX, "a test", &made));
  for (size_t i = 0; i < made.tests.count; i++)
    require_ok(bench, suite_add_copy(&copy, &made.tests.items[i]));
  const char *summary = buffer_string(&bench->job->summary);
  copy.minimal = strstr(summary, "provably minimal") != NULL;
  return copy;
}

static void remove_path(void *path) { remove(path); }

const char *harness_file(harness *bench, const char *name, const char *text) {
  char *folder = text_format(bench->arena, "%s/casemill-XXXXXX", P_tmpdir);
  assert_non_null(mkdtemp(folder));
  char *path = text_format(bench->arena, "%s/%s", folder, name);
  assert_ok(arena_defer(bench->arena, remove_path, folder));
  assert_ok(arena_defer(bench->arena, remove_path, path));
  FILE *file = fopen(path, "w");
  assert_non_null(file);
  fputs(text, file);
  fclose(file);
  return path;
}
