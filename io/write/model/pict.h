/* Any parameter model in PICT's language. */
#pragma once

#include "model/params.h"

/* Prints the constraints from the circuit. CM_INVALID for a name that the language cannot spell,
   such as a value with a comma. A model without WHEN or COVER gives text that PICT itself reads. */
cm_status put_pict(job *job, const params *model, buffer *out);
