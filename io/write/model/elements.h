/* The vertices and edges of a machine that comes from GraphWalker. */
#pragma once

#include "model/machine.h"

/* Either may be NULL. */
bool same_element(const element *a, const element *b);

/* The vertex that a walk which begins with this step passes before the step's source: the start
   vertex, if the step leaves its twin. Else NULL. */
const element *start_before(const machine *machine, const transition *first);

bool has_several_models(const machine *machine);
