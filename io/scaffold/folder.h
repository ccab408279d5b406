/* Putting a scaffold into a folder that may hold an earlier one. */
#pragma once

#include "io/scaffold/framework.h"

/* Replaces the generated files. Writes the adapter only if there is none; else warns of each stub
   that it lacks. */
cm_status save_scaffold(const request *request, const framework *framework, const suite *tests,
                        const char *folder);
