#include "bench/benchmark.h"
#include "bench/suites.h"

int main(int count, char **arguments) {
  arena *memory = arena_new(UINT64_MAX);
  bool ready = memory && register_kernels(memory) == CM_OK && register_jobs(memory) == CM_OK;
  int status = ready ? bench_main(count, arguments) : 3;
  arena_free(memory);
  return status;
}
