/* The sheets of an .xlsx workbook as CSV, so that they read as any table or suite does. */
#pragma once

#include "base/job.h"
#include "base/text.h"

/* Splits "rules.xlsx#Fees" into the file's name and the sheet's, which is NULL if there is none. */
slice workbook_file_name(const char *name, const char **sheet);

/* By its extension, with or without a sheet. */
bool names_workbook(const char *name);

/* CM_INVALID if the text is that of several sheets. */
cm_status require_one_sheet(job *job, const source *file);

/* The sheet that `name` asks for; else all visible ones that have cells. If those are several, each
   comes after a line such as "Table: Fees". */
cm_status workbook_to_csv(job *job, const char *name, slice bytes, buffer *csv);
