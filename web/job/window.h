/* An output that keeps some lines of a stream, for paging through a suite of any size. */
#pragma once

#include "casemill.h"

typedef struct window {
  uint64_t skip, take;
  const cm_output *kept;
  uint64_t lines;        /* seen so far */
  uint64_t bytes_beyond; /* seen after the last line that is kept */
  bool cut;              /* the stream was stopped, so `lines` is less than its length */
} window;

cm_output window_output(window *view);
