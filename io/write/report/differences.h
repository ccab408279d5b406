/* Writing what `diff` finds. */
#pragma once

#include "base/buffer.h"
#include "model/difference.h"

cm_status write_differences_table(const difference_report *found, buffer *out);
cm_status write_differences_json(const difference_report *found, buffer *out);
