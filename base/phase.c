#include "base/phase.h"

#include <stdio.h>

#include "base/text.h"

enum { LONGEST_RESULT = 200 };

phase phase_begin(job *job, const char *name) {
  return (phase){job, name, job->verbose ? clock_seconds() : 0};
}

void phase_end(const phase *ended, uint64_t work, const char *format, ...) {
  if (!ended->job->verbose)
    return;
  char result[LONGEST_RESULT];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(result, sizeof result, format, arguments);
  va_end(arguments);
  short_text seconds = seconds_text(clock_seconds() - ended->started);
  if (work)
    note(ended->job, "verbose", NOWHERE, "%s: %s s, %s ticks; %s", ended->name, seconds.text,
         grouped(work).text, result);
  else
    note(ended->job, "verbose", NOWHERE, "%s: %s s; %s", ended->name, seconds.text, result);
}
