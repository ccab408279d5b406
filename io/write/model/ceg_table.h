/* A decision table in the .ceg language. Each rule becomes a node; an M constraint marks two rules
   in conflict, and a COMPLETE line asks that some rule apply, so that `check` finds both. */
#pragma once

#include "model/request.h"

cm_status write_table_as_ceg(const request *request, buffer *out);
