/* Every example, through every strategy, format and option of `generate` in the library's tables.
 */
#include <glob.h>

#include "tests/support/harness.h"

enum { LARGEST_SUITE_BYTES = 200000, SHARES = 4 };

typedef struct example_run {
  harness *bench;
  const char *path;
  const cm_model *model;
  const cm_choice *strategy, *format;
  const cm_option *option; /* or NULL */
  const char *value;
} example_run;

static bool has_word(const char *words, const char *word) {
  for (slice rest = slice_of(words), each; slice_split(&rest, ' ', &each);)
    if (slice_is(each, word))
      return true;
  return false;
}

static cm_status keep_bytes(void *kept, const void *bytes, size_t size) {
  buffer_add(kept, bytes, size);
  return ((buffer *)kept)->size > LARGEST_SUITE_BYTES ? CM_STOP : CM_OK;
}

static void expect(bool holds, const example_run *run, const cm_job *job, const char *what) {
  const cm_message *error = cm_job_error(job);
  if (!holds)
    fail_msg("%s --strategy %s --format %s --%s %s: %s; %s\n", run->path, run->strategy->name,
             run->format->name, run->option ? run->option->name : "", run->option ? run->value : "",
             what, error ? error->text : cm_job_summary(job));
}

static cm_job *job_for(const example_run *run) {
  cm_job *job = cm_job_new();
  assert_ok(cm_job_set(job, "strategy", run->strategy->name));
  assert_ok(cm_job_set(job, "effort", "0"));
  assert_ok(cm_job_set(job, "threads", "1"));
  if (run->option)
    assert_ok(cm_job_set(job, run->option->name, run->value));
  return job;
}

/* Returns the path that the suite was saved to. */
static const char *expect_promise_kept(const example_run *run, const char *suite) {
  const char *name = text_format(run->bench->arena, "%s.%s", run->option ? "varied" : "plain",
                                 run->format->extension);
  const char *path = harness_file(run->bench, name, suite);
  cm_job *job = job_for(run);
  cm_status status = cm_coverage(job, run->model, path, NULL);
  bool is_part = run->option && has_word("limit shard only", run->option->name);
  expect(status == CM_OK || (is_part && status == CM_NEGATIVE), run, job, "coverage objects");
  cm_job_free(job);
  return path;
}

/* Returns the path of a suite that was read back, or NULL. */
static const char *generate(const example_run *run, bool may_refuse) {
  buffer suite = {.arena = arena_child(run->bench->arena)};
  cm_job *job = job_for(run);
  assert_ok(cm_job_set(job, "format", run->format->name));
  cm_status status = cm_generate(job, run->model, &(cm_output){keep_bytes, .context = &suite});
  bool refused = (status == CM_INVALID && may_refuse) || status == CM_OVER_LIMIT;
  expect(status == CM_OK || (refused && cm_job_error(job)), run, job, "it fails");
  bool whole = status == CM_OK && cm_job_tests(job) > 0 && suite.size <= LARGEST_SUITE_BYTES;
  expect(!whole || suite.size > 0, run, job, "nothing is written");
  cm_job_free(job);
  const char *path = NULL;
  if (whole && has_word("csv tsv jsonl xml", run->format->name))
    path = expect_promise_kept(run, buffer_string(&suite));
  arena_free(suite.arena);
  return path;
}

/* NULL for an option that needs a name from the model, another program or a clock. */
static const char *value_for(const cm_option *option, const char *suite) {
  const char *const samples[][2] = {{"N", "3"},     {"ID", "1"},    {"IDS", "1-2"},
                                    {"I/N", "2/3"}, {"SIZE", "1G"}, {"SUITE", suite}};
  if (!option->value)
    return "true";
  if (strcmp(option->name, "effort") == 0)
    return "0.01";
  if (strcmp(option->name, "extra-states") == 0)
    return "1";
  for (size_t i = 0; i < COUNT_OF(samples); i++)
    if (strcmp(option->value, samples[i][0]) == 0)
      return samples[i][1];
  return NULL;
}

static const cm_choice *format_named(const char *name) {
  size_t index = 0;
  while (strcmp(cm_suite_format_at(index)->name, name) != 0)
    index++;
  return cm_suite_format_at(index);
}

static const cm_choice *next_format(cm_kind kind, size_t *turn) {
  for (;;) {
    const cm_choice *format = cm_suite_format_at((*turn)++);
    if (!format)
      *turn = 0;
    else if (format->kinds & kind)
      return format;
  }
}

/* Each option is tried with a format that reads back, and with each of the others in turn. Of the
   formats and options, an example takes the share that its `number` picks. */
static bool try_strategy(example_run run, size_t number, size_t *turn) {
  cm_kind kind = cm_model_kind(run.model);
  run.format = format_named("jsonl");
  const char *suite = generate(&run, !(run.strategy->default_for & kind));
  if (!suite)
    return false;
  for (size_t f = 0; (run.format = cm_suite_format_at(f)); f++)
    if (run.format->kinds & kind && (f + number) % SHARES == 0)
      generate(&run, false);
  for (size_t o = 0; (run.option = cm_option_at(o)); o++) {
    run.value = value_for(run.option, suite);
    if (!run.value || (o + number) % SHARES || !has_word(run.option->commands, "generate"))
      continue;
    run.format = format_named("csv");
    generate(&run, true);
    run.format = next_format(kind, turn);
    generate(&run, true);
  }
  return true;
}

static bool is_model(const char *path) {
  const char *dot = strrchr(path, '.');
  for (size_t f = 0; dot && cm_model_format_at(f); f++)
    if (strcmp(dot + 1, cm_model_format_at(f)->extension) == 0)
      return true;
  return false;
}

static void every_suite_reads_back_and_keeps_its_promise(void **state) {
  harness *bench = *state;
  glob_t files;
  /* The car-hire rules take seconds for each of their hundreds of suites, and have their own test.
   */
  assert_int_equal(glob(SOURCE_FOLDER "/examples/{*,cash-machine/*}", GLOB_BRACE, NULL, &files), 0);
  size_t turn = 0;
  for (size_t s = 0; cm_strategy_at(s); s++) {
    size_t examples = 0;
    for (size_t f = 0; f < files.gl_pathc; f++) {
      if (!is_model(files.gl_pathv[f]))
        continue;
      cm_model *model;
      assert_ok(cm_model_load(bench->handle, files.gl_pathv[f], &model));
      example_run run = {bench, files.gl_pathv[f], model, .strategy = cm_strategy_at(s)};
      examples +=
          (run.strategy->kinds & cm_model_kind(model)) && try_strategy(run, examples, &turn);
      cm_model_free(model);
    }
    if (examples == 0)
      fail_msg("no example suits the strategy %s\n", cm_strategy_at(s)->name);
  }
  globfree(&files);
}

int main(void) {
  const struct CMUnitTest tests[] = {HARNESS_TEST(every_suite_reads_back_and_keeps_its_promise)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
