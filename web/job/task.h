/* What a worker's actions are given. */
#pragma once

#include <jansson.h>

#include "casemill.h"
#include "web/bytes.h"

enum { PATH_ROOM = 32 };

typedef struct attachment {
  const char *name;
  const char *from; /* its format, or NULL */
  const char *bytes;
  size_t size;
} attachment;

typedef struct page_request {
  cm_job *job;
  const char *name; /* of the model's file */
  const char *body;
  size_t body_size;
  const cm_model *model; /* the body, for the actions that need it read */
  const cm_output *output;
  attachment before;          /* an earlier version of the model; else its name is NULL */
  char suite_path[PATH_ROOM]; /* of the suite that came with the model, or "" */
} page_request;

/* A job under the cap on memory, whose messages and progress go to the page; or NULL. */
cm_job *task_job(void);

/* An output that appends to `all`. */
cm_output output_into(bytes *all);

/* Writes `value`, which may be NULL for lack of memory, and releases it. */
cm_status write_json(const cm_output *output, json_t *value);

/* Places the boxes and arrows of a drawing. */
cm_status lay_out(const page_request *work);

/* Tells the options with which the suite in an XML document was made. */
cm_status describe_document(const page_request *work);

/* Finds the first test that holds each pair of a parameter model's values. */
cm_status map_pairs(const page_request *work);
