/* Valid tests of a spec or a parameter model that differ as little as they can from a given one. */
#pragma once

#include "model/request.h"

typedef struct neighbourhood neighbourhood;

/* It lives in the job's arena. */
cm_status neighbourhood_open(const request *request, neighbourhood **opened);

/* Sets `column` of a valid test to `value`, changes other inputs only where the constraints ask
   for it and never a pinned one, and computes what to expect. It brings in no negative value.
   Where that cannot be done, the test is left as it was. */
cm_status change_test(neighbourhood *near, const bool *pinned, size_t column, cell value,
                      test *changed, bool *possible);
