/* Ways of keeping rules in a spreadsheet that would pass for a plain table, but mean something
   else. Each is refused by name. */
#pragma once

#include "io/read/grid.h"
#include "io/read/spec/rules/rule_table.h"

/* In a row as it was saved: Drools' keywords, a formula's error, a ditto mark taken for a quote. */
cm_status reject_foreign_row(const rule_table *table, const grid_row *row);

/* Once the entries are read: merged cells, a footnote, and ranges that are split between two cells.
 */
cm_status reject_foreign_layout(rule_table *table);
