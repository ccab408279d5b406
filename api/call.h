/* The frame around every public call. */
#pragma once

#include "api/answers.h"
#include "base/phase.h"
#include "model/request.h"

struct cm_job {
  job job;
  settings settings;
  uint64_t default_cap; /* on memory; 0 until it is needed */
  answers answers;
  cm_message_callback *on_message; /* the caller's, which `answers` stands before */
  void *message_context;
  const cm_suite *kept_suite, *given_suite; /* where the setting is SUITE_IN_MEMORY */
  phase whole;     /* of the open call, or without a job if it is not timed */
  bool has_cursor; /* whose call is still open */
};

/* Every job is the first member of its handle. */
static inline cm_job *handle_of(job *inner) { return (cm_job *)inner; }

/* Gives the job a fresh arena. Whatever this returns, `call_end` follows. */
cm_status call_open(cm_job *handle);

/* The cap on the memory of a call, and on that of a model. */
uint64_t call_memory_cap(cm_job *handle);

/* Opens the call, validates the model, and fills in the request but for its strategy. */
cm_status call_begin(cm_job *handle, const model *model, request *request);

/* Points the request at a model with a dataflow graph, if its own is a spec without one. */
cm_status call_need_flow(request *request);

/* Frees the call's memory, explains CM_NO_MEMORY, and turns CM_STOP into CM_OK. */
cm_status call_end(cm_job *handle, cm_status status);

/* Writes a finished buffer. */
cm_status call_write(const cm_output *output, const buffer *bytes);

/* Sends the message for CM_NO_MEMORY, and returns the status. */
cm_status call_explain(cm_job *handle, cm_status status);
