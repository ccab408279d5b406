#include "base/random.h"
#include "base/text.h"
#include "bench/benchmark.h"
#include "bench/suites.h"
#include "simd/simd.h"

enum { COLUMNS = 24, STEPS = 1000 };

typedef struct program {
  const simd *set;
  column_step steps[STEPS];
  uint64_t *columns;
} program;

static void time_program(bench_run *run, const void *context) {
  const program *each = context;
  uint64_t sum = 0;
  while (bench_continues(run))
    each->set->run(each->steps, STEPS, each->columns, RUN_WORDS, &sum);
  bench_count(run, "bits", (double)STEPS * RUN_WORDS * WORD_BITS);
}

static void time_counting(bench_run *run, const void *context) {
  const program *each = context;
  while (bench_continues(run))
    if (!each->set->count(each->columns, (size_t)COLUMNS * RUN_WORDS))
      bench_fail(run, "no bit is set");
  bench_count(run, "bits", (double)COLUMNS * RUN_WORDS * WORD_BITS);
}

static cm_status add(arena *arena, const simd *set, const char *kernel, bench_function *time) {
  rng random = rng_stream(0, 0);
  program *each;
  const char *name;
  ALLOC(arena, each, 1);
  ALLOC(arena, each->columns, (size_t)COLUMNS * RUN_WORDS);
  each->set = set;
  for (size_t i = 0; i < (size_t)COLUMNS * RUN_WORDS; i++)
    each->columns[i] = rng_next(&random);
  for (column_step *step = each->steps; step < each->steps + STEPS; step++) {
    step->function = TRUTH(TRUTH_A ^ (TRUTH_B & TRUTH_C));
    step->out = rng_below(&random, COLUMNS);
    for (size_t i = 0; i < COUNT_OF(step->operands); i++)
      step->operands[i] = rng_below(&random, COLUMNS);
  }
  NEED(name = text_format(arena, "kernel/%s/%s", kernel, set->name));
  bench_register(name, time, each);
  return CM_OK;
}

cm_status register_kernels(arena *arena) {
  for (size_t i = 0; simd_at(i); i++) {
    TRY(add(arena, simd_at(i), "three-input gates", time_program));
    TRY(add(arena, simd_at(i), "population count", time_counting));
  }
  return CM_OK;
}
