/* A rule as a box: for each input, a set of its values. */
#pragma once

#include "io/read/spec/rules/rule_table.h"

/* Gives each rule its box, once the inputs have domains. A remainder gets the values that are left
   by the rules that meet its own in all other inputs. A rule that asks nothing more becomes one
   that applies otherwise. */
cm_status find_boxes(rule_table *table);

/* Whether some allowed values match both rules. */
bool boxes_meet(const rule_table *table, size_t a, size_t b);
