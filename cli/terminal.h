/* Messages and progress on standard error. */
#pragma once

#include <stdio.h>

#include "casemill.h"

typedef struct terminal {
  FILE *messages;
  bool as_json; /* each message as one JSON object */
  bool colour, errors_only;
  bool showing; /* a progress line stands on the screen */
  const char *stage;
  double started, stage_started, last_shown;
  int write_error; /* why a message meant for standard output was lost, or 0 */
} terminal;

/* Sends the job's messages to standard error, and its progress too if that is a terminal. */
void terminal_attach(terminal *screen, cm_job *job);

/* From now on messages are results: they go to standard output. */
void terminal_report_to_output(terminal *screen, bool as_json);

void terminal_clear_progress(terminal *screen);

/* Prints users' text, with its control characters made harmless. */
void terminal_print(FILE *stream, const char *text);

/* Prints "casemill: error: ...", and returns the exit status of a wrong command. */
__attribute__((format(printf, 1, 2))) int usage_error(const char *format, ...);

int exit_status(cm_status status);
