#include "bench/benchmark.h"

#include <benchmark/benchmark.h>

struct bench_run {
  benchmark::State &state;
};

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns what is registered
void bench_register(const char *name, bench_function *function, const void *context) {
  auto timed = [=](benchmark::State &state) {
    bench_run run{state};
    function(&run, context);
  };
  benchmark::RegisterBenchmark(name, timed)->UseRealTime()->Unit(benchmark::kMillisecond);
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)

int bench_main(int count, char **arguments) {
  benchmark::Initialize(&count, arguments);
  if (benchmark::ReportUnrecognizedArguments(count, arguments))
    return 2;
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return 0;
}

bool bench_continues(bench_run *run) { return run->state.KeepRunning(); }

void bench_count(bench_run *run, const char *name, double value) {
  run->state.counters[name] = value;
}

void bench_fail(bench_run *run, const char *why) { run->state.SkipWithError(why); }
