/* The `idle-option` warning. An option that some row of a table lists is of use only with the rows
   that list it. */
#pragma once

#include "api/tables.h"

/* For the options of `command`. Without a strategy, any of the model's kind will do. */
void warn_of_idle_options(const request *request, const char *command,
                          const strategy_row *strategy);

void warn_of_idle_format_options(const request *request, const suite_format_row *format);
