#include "base/phase.h"

#include <stdio.h>
#include <time.h>

#include "base/text.h"

enum { LONGEST_RESULT = 200, LONGEST_COST = 3 * sizeof(short_text), NANOSECONDS = 1000000000 };

uint64_t thread_nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (uint64_t)now.tv_sec * NANOSECONDS + (uint64_t)now.tv_nsec;
}

cpu_time cpu_clock(const job *job) {
  uint64_t own = thread_nanoseconds();
  return (cpu_time){own + job->clock_offset.work, own + job->clock_offset.chain};
}

phase phase_begin(job *job, const char *name) {
  return job->verbose ? (phase){job, name, clock_seconds(), cpu_clock(job)}
                      : (phase){.job = job, .name = name};
}

static cpu_time cpu_time_of(const phase *running) {
  cpu_time now = cpu_clock(running->job);
  return (cpu_time){now.work - running->before.work, now.chain - running->before.chain};
}

/* Shows the work and the chain unless `taken` is NULL. */
static void report(const phase *ended, uint64_t ticks, const cpu_time *taken, const char *result) {
  char counted[LONGEST_COST] = "", timed[LONGEST_COST] = "";
  if (ticks)
    snprintf(counted, sizeof counted, ", %s ticks", grouped(ticks).text);
  if (taken)
    snprintf(timed, sizeof timed, ", work %s s, chain %s s",
             seconds_text((double)taken->work / NANOSECONDS).text,
             seconds_text((double)taken->chain / NANOSECONDS).text);
  note(ended->job, "verbose", NOWHERE, "%s: %s s%s%s; %s", ended->name,
       seconds_text(clock_seconds() - ended->started).text, counted, timed, result);
}

void phase_end(const phase *ended, uint64_t ticks, const char *format, ...) {
  ended->job->stage = NULL;
  if (!ended->job->verbose)
    return;
  char result[LONGEST_RESULT];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(result, sizeof result, format, arguments);
  va_end(arguments);
  cpu_time taken = cpu_time_of(ended);
  report(ended, ticks, taken.chain < taken.work ? &taken : NULL, result);
}

void phase_end_with_width(const phase *ended) {
  if (!ended->job->verbose)
    return;
  char result[LONGEST_RESULT];
  cpu_time taken = cpu_time_of(ended);
  uint64_t tenths = 10 * (taken.work + 1) / (taken.chain + 1);
  snprintf(result, sizeof result, "width %s.%u", grouped(tenths / 10).text,
           (unsigned)(tenths % 10));
  report(ended, 0, &taken, result);
}
