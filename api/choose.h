/* Picking a row of a table by name or extension, with a message that lists what there is. */
#pragma once

#include "api/tables.h"

/* By the `strategy` option, else the default for the kind and format. */
cm_status choose_strategy(const request *request, const strategy_row **row);

/* By the `format` option, else by the extension of `file_name`, which may be NULL. */
cm_status choose_suite_format(const request *request, const char *file_name,
                              const suite_format_row **row);
cm_status choose_model_writer(const request *request, const char *file_name,
                              const model_format_row **row);

/* The same for a report: `names` ends with NULL, and its first is the default. */
cm_status choose_report_format(const request *request, const char *file_name,
                               const char *const *names, size_t *index);

/* By `from`, else by the extension, and within ".xml" by the root element. */
cm_status choose_model_reader(job *job, const char *from, const source *file,
                              const model_format_row **row);
