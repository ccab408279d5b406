/* A cell under a condition: a dash, or a list of values and ranges that may be negated. */
#pragma once

#include "io/read/spec/rules/rule_table.h"

/* A cell may repeat its condition's `name`, which may be NULL. */
cm_status read_table_entry(rule_table *table, const char *name, const char *text, uint32_t line,
                           table_entry *entry);
