/* From a table as it was typed to a typed one, in the graph's arena and with its symbols. */
#pragma once

#include "io/read/spec/rules/rule_table.h"

/* output_clauses.c. Makes the rules, with their labels and outputs. */
cm_status start_typed_table(rule_table *table, dataflow *flow, decision_table *typed);

/* input_clauses.c. Adds the inputs and the entries, once the inputs have domains. */
cm_status finish_typed_table(rule_table *table, dataflow *flow, decision_table *typed);
