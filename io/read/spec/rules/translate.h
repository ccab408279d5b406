/* A decision table as a spec. Each rule becomes a node; an M constraint marks two rules in
   conflict, and a COMPLETE line asks that some rule apply, so that `check` finds both. */
#pragma once

#include "io/read/spec/rules/rule_table.h"

/* The rules must have their boxes. */
cm_status translate_table(rule_table *table, model *model);
