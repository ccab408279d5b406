/* Streaming a format that is written a test at a time. */
#pragma once

#include "io/formats.h"

/* `scratch` is cleared after each test. */
typedef cm_status test_writer(const void *context, const test *test, arena *scratch, buffer *out);

cm_status encode_each(const request *request, test_writer *write, const void *context,
                      encoder *out);
