/* The page's unsaved work, which outlives the server. It is read and replaced as the model is, in
   $XDG_STATE_HOME/casemill, under a name made from the model's path. An empty one is deleted. */
#pragma once

#include "web/server/model_file.h"

/* `model_path` may be NULL: the working folder then stands for it. The result is the caller's to
   free, and NULL for a user without a home. */
char *draft_file_path(const char *model_path);

reply draft_file_save(model_file *draft, struct MHD_Connection *connection, const bytes *content);
