/* From tables as they were typed to a model. */
#pragma once

#include "io/read/spec/rules/rule_table.h"

/* Several tables are chained: a condition that has the name of an action asks about its value. */
cm_status load_rule_book(rule_book *book, model *model);
