/* From a decision table's file to a model. */
#pragma once

#include "io/read/spec/rules/rule_table.h"

/* Fills a table from its source. */
typedef cm_status table_reader(rule_table *table);

cm_status load_rule_table(job *job, table_reader *read, model *model);
