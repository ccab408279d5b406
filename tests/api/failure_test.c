/* Fails each of the library's allocations and writes in turn. The linker sends them through here;
   under ASan, where every array is an allocation of its own, it also finds any leak. */
#include "tests/support/harness.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static _Atomic long countdown; /* to the call that fails; 0 while none is to */
static bool failing_writes;

static bool is_due(bool write) {
  return write == failing_writes && countdown > 0 && --countdown == 0;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap sets these names
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size), *__wrap_realloc(void *old, size_t size);
ssize_t __real_write(int file, const void *bytes, size_t size);
ssize_t __wrap_write(int file, const void *bytes, size_t size);

void *__wrap_calloc(size_t count, size_t size) {
  return is_due(false) ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *old, size_t size) {
  return is_due(false) ? NULL : __real_realloc(old, size);
}

ssize_t __wrap_write(int file, const void *bytes, size_t size) {
  if (!is_due(true))
    return __real_write(file, bytes, size);
  errno = ENOSPC;
  return -1;
}
// NOLINTEND(bugprone-reserved-identifier)

typedef cm_status public_call(cm_job *job, const cm_model *model, const cm_output *output);

typedef struct scenario {
  const char *model; /* in examples/ */
  public_call *run;
  const char *options[7];
} scenario;

static cm_status check(cm_job *job, const cm_model *model, const cm_output *output) {
  (void)output;
  cm_status status = cm_check(job, model);
  return status == CM_NEGATIVE ? CM_OK : status;
}

/* Against a model of its kind that shares a name or two with it. */
static cm_status diff(cm_job *job, const cm_model *model, const cm_output *output) {
  static const char *const others[][2] = {
      {"m.ceg", "input age: 0..130\noutput free: 0..9\neffect reduced\nif age > 9 then reduced\n"},
      {"m.pict", "OS: Linux, BeOS\nColour: red, blue\n"},
      {"m.fsm", "entry locked\nlocked -> locked: coin\n"}};
  const char *const *other =
      others[cm_model_kind(model) == CM_SPEC ? 0 : 1 + (cm_model_kind(model) == CM_MACHINE)];
  cm_model *changed;
  cm_status status = cm_model_parse(job, other[0], other[1], strlen(other[1]), &changed);
  if (status == CM_OK)
    status = cm_diff(job, model, changed, output);
  cm_model_free(changed);
  return status == CM_NEGATIVE ? CM_OK : status;
}

static cm_status run_true(cm_job *job, const cm_model *model, const cm_output *output) {
  return cm_run(job, model, (const char *[]){"true", "{id}", NULL}, output);
}

/* Judges a suite that is respelt and quoted, from a file that leaves no trace in the folder. */
static cm_status judge(cm_job *job, const cm_model *model, const cm_output *output) {
  static const char rows[] = "id\tmember\tExpired\tlarge order\tcoupon\nT1\tyes\t\"0\"\t1\t0\n";
  static const char tours[] = "{\"steps\": [\"coin\", \"push\"]}\n";
  const char *text = cm_model_kind(model) == CM_MACHINE ? tours : rows;
  char path[32];
  int file = memfd_create("suite", MFD_CLOEXEC);
  assert_int_equal(pwrite(file, text, strlen(text), 0), strlen(text));
  snprintf(path, sizeof path, "/proc/self/fd/%d", file);
  cm_status status = cm_coverage(job, model, path, output);
  close(file);
  return status == CM_NEGATIVE ? CM_OK : status;
}

/* Pulls a suite, copies it test by test, keeps the copy in a new one, and writes that. */
static cm_status renew_in_memory(cm_job *job, const cm_model *model, const cm_output *output) {
  cm_suite *batch = NULL, *copy = NULL, *renewed = NULL;
  cm_cursor *cursor = NULL;
  cm_status status = cm_cursor_open(job, model, &cursor);
  if (status == CM_OK)
    status = cm_cursor_next(cursor, &batch);
  if (status == CM_OK)
    status = cm_suite_new(job, model, &copy);
  for (size_t i = 0; status == CM_OK && i < 2; i++)
    status = cm_suite_add(job, copy, cm_suite_test_at(batch, i), i < cm_suite_size(batch));
  cm_cursor_close(cursor);
  if (status == CM_OK)
    status = cm_job_set_suite(job, "keep", copy);
  if (status == CM_OK)
    status = cm_generate_suite(job, model, &renewed);
  if (status == CM_OK)
    status = cm_suite_write(job, renewed, output);
  cm_suite_free(renewed);
  cm_suite_free(copy);
  return status;
}

static cm_status build_and_count(cm_job *job, const cm_model *unused, const cm_output *output) {
  (void)unused;
  const char *values[] = {"1", "2", "3"};
  cm_parameter parameters[] = {{"A", values, .value_count = 3}, {"B", values, .value_count = 3}};
  cm_combinations table = {(uint32_t[]){0, 1}, 2, (uint32_t[]){0, 1, 2, 1, 1, 0}, .row_count = 3};
  cm_model *model;
  cm_status status = cm_model_build(job, "m", parameters, 2, &table, 1, "[A] <> 2;", &model);
  if (status == CM_OK)
    status = cm_count(job, model, output);
  cm_model_free(model);
  return status;
}

static void count_error(void *errors, const cm_message *message) {
  *(int *)errors += message->level == CM_ERROR;
}

static cm_status play(cm_job *job, const scenario *each, const char *model_path, const char *path) {
  cm_model *model = NULL;
  cm_file *file = NULL;
  cm_status status = cm_job_set(job, "threads", "1");
  if (status == CM_OK)
    status = cm_job_set(job, "effort", "0.001");
  for (const char *const *option = each->options; *option && status == CM_OK; option += 2)
    status = cm_job_set(job, option[0], option[1]);
  if (status == CM_OK)
    status = cm_model_load(job, model_path, &model);
  if (status == CM_OK)
    status = cm_file_open(job, path, &file);
  if (status == CM_OK)
    status = each->run(job, model, cm_file_output(file));
  cm_model_free(model);
  if (status == CM_OK)
    return cm_file_commit(file);
  cm_file_discard(file);
  return status;
}

static const char *contents(arena *memory, const char *path) {
  enum { MOST = 1 << 18 };
  char *text = arena_alloc(memory, MOST + 1, 1);
  FILE *file = fopen(path, "r");
  assert_non_null(file);
  assert_true(fread(text, 1, MOST, file) < MOST);
  fclose(file);
  return text;
}

static size_t neighbours(arena *memory, const char *path) {
  DIR *folder = opendir(text_copy(memory, (slice){path, (size_t)(strrchr(path, '/') - path)}));
  size_t count = 0;
  while (folder && readdir(folder))
    count++;
  if (folder)
    closedir(folder);
  return count - 3;
}

static void restore(const char *path) {
  FILE *file = fopen(path, "w");
  assert_non_null(file);
  fputs("precious", file);
  fclose(file);
}

/* Each call in turn; of a long job, as CASEMILL_FAIL_ALL is unset, ever more sparsely. */
static void fail_in_turn(harness *bench, const scenario *each) {
  const char *model = text_format(bench->arena, SOURCE_FOLDER "/examples/%s", each->model);
  const char *path = harness_file(bench, "result", ""), *whole = NULL;
  long sparseness = getenv("CASEMILL_FAIL_ALL") ? LONG_MAX : 60, failed = 0;
  for (long turn = 0, left = 0; !left; turn += 1 + turn / sparseness) {
    arena *scratch = arena_child(bench->arena);
    cm_job *job = cm_job_new();
    int errors = 0;
    cm_job_on_message(job, count_error, &errors);
    restore(path);
    countdown = turn;
    cm_status status = play(job, each, model, path);
    left = atomic_exchange(&countdown, 0);
    cm_job_free(job);
    const char *result = contents(turn ? scratch : bench->arena, path);
    whole = turn ? whole : result;
    /* A job may do without a hint or a summary, but never change its result. */
    bool sound = status == CM_OK ? each->run == cm_compare || !strcmp(result, whole)
                                 : status == (failing_writes ? CM_IO_ERROR : CM_NO_MEMORY) &&
                                       errors && turn && !strcmp(result, "precious");
    if (!sound || neighbours(scratch, path))
      fail_msg("%s %s: status %d after call %ld failed\n", each->model,
               each->options[1] ? each->options[1] : "", status, turn);
    failed += status != CM_OK;
    arena_free(scratch);
  }
  assert_true(failed > 0 || each->run == check);
}

// clang-format off
static const scenario scenarios[] = {
  {"discount.ceg", cm_generate, {"strategy", "mutation", "format", "text"}},
  {"discount.ceg", cm_generate, {"strategy", "mcdc", "format", "jsonl"}},
  {"discount.ceg", cm_generate, {"strategy", "full", "format", "csv"}},
  {"discount.ceg", cm_generate, {"strategy", "bubble", "format", "decision-table"}},
  {"discount.ceg", cm_generate, {"strategy", "merge", "format", "table"}},
  {"discount.ceg", cm_generate, {"strategy", "myers", "format", "html"}},
  {"discount.ceg", cm_generate, {"strategy", "tway", "format", "xml"}},
  {"fare.ceg", cm_generate, {"strategy", "mutation", "format", "gherkin", "explain", "true"}},
  {"discount.ceg", cm_count, {NULL}},
  {"discount.ceg", check, {NULL}},
  {"loan.ceg", check, {NULL}},
  {"loan.ceg", cm_generate, {"strategy", "merge", "format", "decision-table"}},
  {"fare.ceg", diff, {"format", "json"}},
  {"browsers.pict", diff, {NULL}},
  {"turnstile.fsm", diff, {NULL}},
  {"discount.ceg", cm_outline, {NULL}},
  {"signup.pict", cm_count, {NULL}},
  {"signup.pict", check, {NULL}},
  {"signup.pict", cm_outline, {NULL}},
  {"checkout.fsm", cm_count, {NULL}},
  {"checkout.fsm", check, {NULL}},
  {"checkout.fsm", cm_outline, {NULL}},
  {"discount.ceg", cm_compare, {"format", "html"}},
  {"postage.csv", cm_convert, {NULL}},
  {"credit.dmn", cm_convert, {"format", "xml"}},
  {"signup.pict", cm_generate, {"strategy", "tway", "format", "markdown"}},
  {"backup.pict", cm_generate, {"strategy", "tway", "format", "github-matrix"}},
  {"browsers.pict", cm_generate, {"strategy", "full", "format", "tsv"}},
  {"browsers.pict", cm_convert, {"format", "acts"}},
  {"checkout.fsm", cm_generate, {"strategy", "transitions", "format", "jsonl"}},
  {"checkout.fsm", cm_generate, {"strategy", "pairs", "format", "csv"}},
  {"checkout.fsm", cm_generate, {"strategy", "prime", "format", "table"}},
  {"checkout.fsm", cm_generate, {"strategy", "random", "format", "text"}},
  {"turnstile.fsm", cm_generate, {"strategy", "tours", "max-length", "3"}},
  {"session.dot", cm_generate, {"strategy", "conformance", "format", "dot"}},
  {"turnstile.fsm", cm_generate, {"strategy", "wp"}},
  {"webshop.json", cm_generate, {"format", "altwalker"}},
  {"kettle.graphml", cm_generate, {"format", "graphwalker"}},
  {"order.md", cm_generate, {"strategy", "refusals"}},
  {"player.puml", cm_convert, {"format", "fsm"}},
  {"lift.scxml", cm_generate, {"format", "jsonl"}},
  {"discount.ceg", judge, {NULL}},
  {"turnstile.fsm", judge, {NULL}},
  {"fare.ceg", renew_in_memory, {"format", "jsonl"}},
  {"checkout.fsm", renew_in_memory, {"format", "csv"}},
  {"signup.pict", build_and_count, {NULL}},
  {"turnstile.fsm", run_true, {NULL}},
};
// clang-format on

static void a_failed_allocation_is_an_error_and_harms_no_file(void **state) {
  failing_writes = false;
  for (size_t i = 0; i < COUNT_OF(scenarios); i++)
    fail_in_turn(*state, &scenarios[i]);
}

static void a_failed_write_is_an_error_and_harms_no_file(void **state) {
  failing_writes = true;
  for (size_t i = 0; i < COUNT_OF(scenarios); i++)
    fail_in_turn(*state, &scenarios[i]);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(a_failed_allocation_is_an_error_and_harms_no_file),
      HARNESS_TEST(a_failed_write_is_an_error_and_harms_no_file),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
