/* The vertices and edges of a machine that comes from GraphWalker. */
#pragma once

#include "model/machine.h"

/* Either may be NULL. */
bool same_element(const element *a, const element *b);

bool has_several_models(const machine *machine);
