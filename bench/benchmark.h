/* Google Benchmark, for C. */
#pragma once

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bench_run bench_run;
typedef void bench_function(bench_run *run, const void *context);

/* Copies the name. Times are of the wall clock. */
void bench_register(const char *name, bench_function *function, const void *context);

/* Runs those that the command line picks, and returns the exit status. */
int bench_main(int count, char **arguments);

/* The timed loop is `while (bench_continues(run))`. */
bool bench_continues(bench_run *run);

/* A figure of one iteration, reported beside the time. */
void bench_count(bench_run *run, const char *name, double value);

void bench_fail(bench_run *run, const char *why);

#ifdef __cplusplus
}
#endif
