/* A suite in JSONL: a test to a line. */
#pragma once

#include <jansson.h>

#include "base/job.h"

/* The object lives until the call returns. */
typedef cm_status json_line_visitor(void *context, json_t *object, location where);

/* Passes over empty lines. */
cm_status visit_json_lines(job *job, const source *file, json_line_visitor *visit, void *context);

/* A string, number or boolean as text; "" for anything else, and NULL when out of memory. */
const char *json_scalar_text(arena *arena, const json_t *value);
