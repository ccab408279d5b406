/* Hands a job to a worker process, and streams its answer to the browser. The server itself never
   parses a model, so no model can stop it; and to cancel is to close the connection. */
#pragma once

#include <stdatomic.h>

#include "web/bytes.h"
#include "web/server/reply.h"

/* `running` counts the workers that are alive. */
reply relay_job(atomic_int *running, struct MHD_Connection *connection, const bytes *request);
