/* A sink that writes a stream of tests in a format. */
#pragma once

#include "io/formats.h"

/* The head waits for the first test, so that a job that fails writes nothing. */
typedef struct printer {
  const request *request;
  suite_shape shape;
  encoder_opener *open;
  const cm_output *output;
  encoder format;
  bool started, stopped;
} printer;

/* The printer must stay in place. */
cm_status printer_open(const request *request, const suite_shape *shape, encoder_opener *open,
                       const cm_output *output, printer *out, sink *tests);

/* Writes the tail; or, if the output's reader has gone, drops the summary. */
cm_status printer_close(job *job, printer *out);
