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
  const char *options[9];
} workload;

// clang-format off
static const workload workloads[] = {
  {"count tangled", "ceg", tangled_spec, {16, 20, 24, 28, 32, 36}, .counting = true},
  {"count structured", "ceg", structured_spec, {16, 32, 64, 128, 256, 512}, .counting = true},
  {"mutation structured", "ceg", structured_spec, {16, 32, 64, 128}, .options = {"strategy", "mutation"}},
  {"mcdc structured", "ceg", structured_spec, {16, 32, 64, 128, 256, 512}, .options = {"strategy", "mcdc"}},
  {"merge structured", "ceg", structured_spec, {16, 24}, .options = {"strategy", "merge"}},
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

static cm_status discard(void *total, const void *bytes, size_t size) {
  (void)bytes;
  *(uint64_t *)total += size;
  return CM_OK;
}

static cm_status do_job(const instance *each, cm_job *job, uint64_t *bytes) {
  const workload *work = each->work;
  cm_model *model;
  for (const char *const *option = work->options; *option; option += 2)
    TRY(cm_job_set(job, option[0], option[1]));
  if (each->threads)
    TRY(cm_job_set(job, "threads", each->threads));
  TRY(cm_job_set(job, "from", work->language));
  TRY(cm_model_parse(job, work->name, each->text.bytes, each->text.size, &model));
  cm_status status =
      (work->counting ? cm_count : cm_generate)(job, model, &(cm_output){discard, bytes, NULL, 0});
  cm_model_free(model);
  return status;
}

static void time_job(bench_run *run, const void *context) {
  uint64_t bytes = 0, tests = 0;
  while (bench_continues(run)) {
    cm_job *job = cm_job_new();
    bytes = 0;
    if (job && do_job(context, job, &bytes) == CM_OK)
      tests = cm_job_tests(job);
    else
      bench_fail(run, "the job failed");
    cm_job_free(job);
  }
  bench_count(run, "tests", (double)tests);
  bench_count(run, "bytes", (double)bytes);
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
