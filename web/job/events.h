/* The lines of JSON that a worker writes ahead of its result. */
#pragma once

#include <jansson.h>

#include "casemill.h"

/* Releases `event`. */
void send_event(json_t *event);

/* Passes on the job's messages and progress. */
void send_events_of(cm_job *job);

/* From now on, messages call the file at `path` by `name`. Both must outlast them. */
void name_in_messages(const char *path, const char *name);

/* Sends an error of the workbench's own, and returns `status`. */
__attribute__((format(printf, 2, 3))) cm_status refuse(cm_status status, const char *format, ...);
