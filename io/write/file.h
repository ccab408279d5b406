/* Files that appear whole or not at all. The public cm_file is one of these. */
#pragma once

#include "base/job.h"

cm_status file_open(job *job, const char *path, cm_file **file);

/* Whether both paths lead to one file that exists. */
bool is_same_file(const char *a, const char *b);

/* Replaces `path` with these bytes. */
cm_status file_save(job *job, const char *path, const buffer *bytes);
