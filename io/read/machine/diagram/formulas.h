/* The guards and assignments of a diagram, which declares nothing. A name is *followed*, as a
   counter, if the diagram itself works out each of its values, in whole numbers or booleans. Any
   part of a guard that reads something else is a condition in words. That takes the whole diagram
   to tell, so what is added here is filled in at the end. */
#pragma once

#include "io/syntax/expression.h"
#include "model/statechart.h"

typedef struct formula_set formula_set;

/* `scripted` is for SCXML, where a name has to be declared and the operators are JavaScript's. */
cm_status formulas_open(job *job, arena *scratch, statechart *chart, bool scripted,
                        formula_set **opened);

/* Every text must last until the end. */

cm_status formulas_add_guard(formula_set *set, const char *text, location where,
                             const chart_guard **guard);

typedef struct data_assignment {
  const char *target, *value;
  location where;
  bool declares; /* it gives the first value */
} data_assignment;

/* If its target is followed, and it matters, `action` becomes an update. Else it stays as it is. */
cm_status formulas_add_assignment(formula_set *set, data_assignment added, chart_action *action);

/* For a text that is not understood, though it may change data. */
typedef enum text_reach {
  CHANGES_ASSIGNED, /* the names beside a sign such as = or ++ */
  CHANGES_NAMED     /* any name in it */
} text_reach;

cm_status formulas_add_opaque(formula_set *set, const char *text, location where, text_reach reach);

/* For code that `action` runs: no name in it is followed. */
cm_status formulas_add_script(formula_set *set, const char *code, location where,
                              chart_action *action);

/* For code that cannot even be read: no name is followed. */
void formulas_lose_all(formula_set *set, location where);

/* Fills in all guards and updates, and the chart's counters. `set_by_test` is that option. */
cm_status formulas_finish(formula_set *set, const char *set_by_test);

/* Takes a name, which may have dots in it. */
bool scan_dotted_name(scanner *text, slice *name);
