#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "bench/benchmark.h"
#include "bench/models.h"
#include "bench/suites.h"

typedef struct workload {
  const char *name;
  const char *language;
  model_maker *make;
  size_t sizes[10]; /* up to a 0 */
  bool counting;
  bool scaling; /* on one thread too */
  bool to_file; /* else the output is discarded */
  const char *options[9];
} workload;

// clang-format off
static const workload workloads[] = {
  {"count tangled", "ceg", tangled_spec, {16, 20, 24, 28, 32, 36}, .counting = true},
  {"count structured", "ceg", structured_spec, {16, 32, 64, 128, 256, 512}, .counting = true},
  {"mutation structured", "ceg", structured_spec, {16, 32, 64, 128}, .options = {"strategy", "mutation"}},
  {"mcdc structured", "ceg", structured_spec, {16, 32, 64, 128, 256, 512}, .options = {"strategy", "mcdc"}},
  {"merge structured", "ceg", structured_spec, {16, 24}, .options = {"strategy", "merge"}},
  {"default wide spec", "ceg", wide_spec, {100}, .scaling = true},
  {"default tangled spec", "ceg", tangled_spec, {32}, .scaling = true},
  {"default table", "csv", decision_table, {100, 1000}, .scaling = true},
  {"default rule book", "ceg", price_book, {10}, .scaling = true},
  {"full rules to a file", "ceg", tangled_spec, {22}, .to_file = true, .options = {"strategy", "full", "format", "csv"}},
  {"count sweep", "ceg", tangled_spec, {34}, .counting = true, .scaling = true},
  {"full rules", "ceg", tangled_spec, {26}, .scaling = true, .options = {"strategy", "full", "format", "csv"}},
  {"bubble", "ceg", tangled_spec, {22}, .scaling = true, .options = {"strategy", "bubble", "format", "csv"}},
  {"full rows", "pict", uniform_params, {8}, .scaling = true, .options = {"strategy", "full", "format", "csv"}},
  {"count rows", "pict", constrained_params, {100}, .counting = true},
  {"pairs", "pict", constrained_params, {100, 1000}, .options = {"strength", "2"}},
  {"pairs without search", "pict", constrained_params, {100, 1000}, .options = {"effort", "0"}},
  {"pairs of ten values", "pict", uniform_params, {20}, .options = {"strength", "2"}},
  {"triples", "pict", constrained_params, {120}, .scaling = true, .options = {"strength", "3"}},
  {"tours", "fsm", mealy_machine, {50}, .scaling = true,
   .options = {"strategy", "tours", "format", "jsonl", "max-length", "8"}},
  {"transitions", "fsm", mealy_machine, {600, 6000}, .options = {"format", "jsonl"}},
  {"conformance", "fsm", mealy_machine, {50}, .options = {"strategy", "conformance"}},
};
// clang-format on

typedef struct instance {
  const workload *work;
  buffer text;
  const char *threads; /* or NULL */
} instance;

typedef struct job_figures {
  uint64_t bytes, tests;
  double width;
  const cm_output *file; /* or NULL */
} job_figures;

static cm_status take_bytes(void *context, const void *bytes, size_t size) {
  job_figures *figures = context;
  figures->bytes += size;
  return figures->file ? figures->file->write(figures->file->context, bytes, size) : CM_OK;
}

static void take_width(void *context, const cm_message *message) {
  static const char before[] = "; width ";
  const char *width = strstr(message->text, before);
  if (width)
    ((job_figures *)context)->width = strtod(width + strlen(before), NULL);
}

static cm_status generate_to_file(cm_job *job, const cm_model *model, job_figures *figures) {
  static const char path[] = "casemill-bench.out";
  cm_file *file;
  TRY(cm_file_open(job, path, &file));
  figures->file = cm_file_output(file);
  cm_status status = cm_generate(job, model, &(cm_output){take_bytes, figures, NULL, 0});
  if (status == CM_OK)
    status = cm_file_commit(file);
  else
    cm_file_discard(file);
  remove(path);
  return status;
}

static cm_status do_job(const instance *each, cm_job *job, job_figures *figures) {
  const workload *work = each->work;
  cm_model *model;
  for (const char *const *option = work->options; *option; option += 2)
    TRY(cm_job_set(job, option[0], option[1]));
  if (each->threads)
    TRY(cm_job_set(job, "threads", each->threads));
  TRY(cm_job_set(job, "from", work->language));
  TRY(cm_model_parse(job, work->name, each->text.bytes, each->text.size, &model));
  cm_output output = {take_bytes, figures, NULL, 0};
  cm_status status = work->to_file ? generate_to_file(job, model, figures)
                                   : (work->counting ? cm_count : cm_generate)(job, model, &output);
  cm_model_free(model);
  figures->tests = cm_job_tests(job);
  return status;
}

static job_figures run_once(bench_run *run, const instance *each, const char *verbose) {
  job_figures figures = {0};
  cm_job *job = cm_job_new();
  if (job)
    cm_job_on_message(job, take_width, &figures);
  if (!job || cm_job_set(job, "verbose", verbose) != CM_OK || do_job(each, job, &figures) != CM_OK)
    bench_fail(run, "the job failed");
  cm_job_free(job);
  return figures;
}

static void time_job(bench_run *run, const void *context) {
  const instance *each = context;
  job_figures figures = {0};
  while (bench_continues(run))
    figures = run_once(run, each, "false");
  bench_count(run, "tests", (double)figures.tests);
  bench_count(run, "bytes", (double)figures.bytes);
  /* Measuring the width takes time, so it has a run of its own. */
  if (each->work->scaling && !each->threads)
    bench_count(run, "width", run_once(run, each, "true").width);
}

static cm_status add(arena *arena, const workload *work, size_t size, const char *threads) {
  instance *each;
  const char *name;
  ALLOC(arena, each, 1);
  *each = (instance){work, {.arena = arena}, threads};
  work->make(size, &each->text);
  NEED(name = text_format(arena, "%s/%zu/%s", work->name, size, threads ? "one" : "all"));
  bench_register(name, time_job, each);
  return buffer_status(&each->text);
}

cm_status register_jobs(arena *arena) {
  for (const workload *work = workloads; work < workloads + COUNT_OF(workloads); work++)
    for (const size_t *size = work->sizes; *size; size++) {
      TRY(add(arena, work, *size, NULL));
      if (work->scaling)
        TRY(add(arena, work, *size, "1"));
    }
  return CM_OK;
}
