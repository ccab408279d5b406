/* What a spec's test says besides its values, for programs that draw it as a rule. */
#pragma once

#include "base/buffer.h"
#include "model/request.h"

/* Appends the JSON members "ranges" and "comparisons", each a list of names with their texts. */
cm_status put_json_entries(const request *request, const test *rule, buffer *spare, buffer *out);
