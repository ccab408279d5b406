/* Running a command once for each test, several at a time. */
#pragma once

#include "io/formats.h"
#include "run/child.h"

/* Told of each test as it ends. Any result but CM_OK is passed on to the runner's caller. */
typedef cm_status result_handler(void *context, const test *test, const child *process);

/* Set the first members, then call `runner_open`. */
typedef struct runner {
  const request *request;
  const char *const *command; /* "{name}" in it stands for a column's value, or for the id */
  const encoder *input;       /* writes a test for the command's standard input */
  result_handler *handle;
  void *context;

  map columns;
  child *slots;
  suite *tests; /* for each slot, the one that runs in it */
  size_t running;
} runner;

/* Whatever still runs when the job's arena is freed is killed. */
cm_status runner_open(runner *pool);

/* Starts a test, and returns once there is room for the next: so with one job, once it has ended.
 */
cm_status runner_submit(runner *pool, const test *test);

/* Waits for those that run. */
cm_status runner_drain(runner *pool);

/* Runs a test while no other does, without the handler. */
cm_status runner_try(runner *pool, const test *test, bool *failed);
