/* The two halves of a microstep. Either returns CM_STOP for a case that cannot occur. */
#pragma once

#include "kernel/machine/statechart/macrostep.h"

enum { RAISED, SENT }; /* the queues */

/* select.c */

bool is_active(const macrostep *run, uint32_t state);

/* For a formula, or words. */
case_premise premise_of(const chart_guard *guard, bool holds);

/* `wanted` is as for cases_decide. A NULL guard holds. */
cm_status decide_guard(macrostep *run, const chart_guard *guard, tribool wanted, bool *holds);

/* Sets `selected` and `domains` for the event, or for none at NO_INDEX: inner transitions first,
   and no two that would leave the same state. */
cm_status select_transitions(macrostep *run, uint32_t event);

/* The first of the state's transitions for the event, or NO_INDEX. */
uint32_t first_triggered(const macrostep *run, uint32_t state, uint32_t event);

/* microstep.c */

cm_status run_actions(macrostep *run, const chart_actions *actions);
cm_status take_selected(macrostep *run);

/* From no state at all into `state`, and on by default. */
cm_status enter_from_outside(macrostep *run, uint32_t state);
