/* Writing packed batches at the speed of memory: a line is a few block copies from tables. */
#pragma once

#include "io/write/suite/lines.h"

/* Sets `format->rules`, unless the spec's rules never come packed or their numbers are too long. */
cm_status prepare_rules(arena *arena, line_format *format);

cm_status encode_rules(const line_format *format, const batch *batch, arena *scratch, buffer *out);
cm_status encode_rows(const line_format *format, const batch *batch, arena *scratch, buffer *out);
