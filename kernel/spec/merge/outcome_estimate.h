/* Tells in milliseconds that a spec has far too many outcomes to list. */
#pragma once

#include "model/spec.h"

/* A number that the outcomes of the valid rules almost surely exceed. */
cm_status underestimate_outcomes(job *job, const spec *spec, uint64_t *outcomes);
