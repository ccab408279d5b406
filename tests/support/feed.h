/* Feeding any bytes to a reader, for the fuzzers and for the test that replays their seeds. */
#pragma once

#include "base/text.h"

/* `format` is a model format's name, "suite" for the suites of specs and parameter models, or
   "tours", or "feel" for an expression within DMN. True if the reader either accepts the bytes or
   says why not; a model that it accepts must also survive being written in its kind's own language
   and read again. */
bool reader_behaves(const char *format, slice bytes);
