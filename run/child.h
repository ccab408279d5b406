/* Child processes, started without a shell, each in a session and process group of its own. */
#pragma once

#include <sys/types.h>

#include "base/job.h"
#include "base/text.h"

typedef enum ending { ENDED_BY_EXIT, ENDED_BY_SIGNAL, ENDED_BY_TIMEOUT } ending;

/* Start one as `child slot = {.output.arena = arena, .most_output = size};`, and use it again once
   it has ended. */
typedef struct child {
  buffer output; /* past `most_output`, the start and the end of it */
  size_t most_output;
  bool own_errors; /* its standard error is ours, not part of `output` */
  bool cut;        /* some output was left out */
  ending ending;
  int code; /* the exit status, or the signal */
  double seconds;
  pid_t id; /* 0 unless it runs */
  int exit_watch, pipe;
  double started, deadline;
} child;

/* `arguments` ends with NULL. `timeout` is in seconds; 0 for none. */
cm_status child_start(job *job, child *slot, const char *const *arguments, slice input,
                      double timeout);

/* Waits until one of the running children ends, and gives its index. At least one must run. */
cm_status child_await(job *job, child *slots, size_t count, size_t *ended);

/* Kills the process groups of those that run. */
void child_end_all(child *slots, size_t count);

/* Starts one child and waits for it; on failure it is ended. */
cm_status child_run(job *job, child *slot, const char *const *arguments, slice input,
                    double timeout);

static inline bool child_succeeded(const child *slot) {
  return slot->ending == ENDED_BY_EXIT && !slot->code;
}

/* "exit status 1", "killed by signal 11" or "timed out". */
short_text child_ending_text(const child *slot);
