/* Numbers and ranges in a table's cells: FEEL's forms, and those that people
   type, such as "18-64", "65+" or "under $10k". */
#pragma once

#include "io/read/spec/rules/rule_table.h"

/* Reads a number or a range into `found`, whose ends stay NULL if the text is neither. The text
   may repeat its condition's `name`, which may be NULL. */
cm_status read_range(rule_table *table, const char *name, const char *text, uint32_t line,
                     unary_test *found);

/* Whether the text, which follows an "or", goes on with a range, as in "5 or more". */
bool continues_range(const char *text);

/* Whether the text has digits, and the words or signs of a range. */
bool resembles_range(const char *text);
