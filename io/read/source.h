/* From a file's bytes to its text. */
#pragma once

#include "base/job.h"
#include "base/text.h"

/* Sends an error by `errno`. */
cm_status report_unreadable(job *job, const char *path);

/* Reads a whole file, or standard input for "-", of at most LIMIT_FILE_BYTES. */
cm_status read_bytes(job *job, arena *arena, const char *path, slice *bytes);

/* Decodes by the BOM, else from `encoding`, else as UTF-8. Never guesses. A workbook gives a sheet
   as CSV, and may name it, as "rules.xlsx#Fees". */
cm_status source_decode(job *job, arena *arena, const char *name, slice bytes, const char *encoding,
                        const source **decoded);

cm_status source_load(job *job, arena *arena, const char *path, const char *encoding,
                      const source **loaded);
