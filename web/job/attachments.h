/* The files that a request brings besides its model: a suite, or an earlier version of the model.
 */
#pragma once

#include "web/job/task.h"

/* Takes the files that `listed`, which may be NULL, describes off the front of the body. A "kept"
   one becomes the job's `keep`; "records" and "before" are left in `work`. */
cm_status take_attachments(json_t *listed, page_request *work);
