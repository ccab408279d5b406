/* From a statechart to the flat machine that every strategy works on. A flat state is a set of
   innermost states that can be active together. A flat transition is one case of one event, run to
   completion. What a history remembers is a counter. */
#pragma once

#include "model/statechart.h"

/* What the start is called where tests have a step to take from it. */
#define FLAT_START "(start)"

/* Links the chart, and fills `flat` in the chart's arena with what can be reached from the state
   called `start`, or from the chart's own start if there is no such state. Warns of the rest. */
cm_status flatten(job *job, statechart *chart, const char *start, machine *flat);
