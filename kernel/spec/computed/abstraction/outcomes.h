/* The effects and the constraints of an abstraction, on the wires of its draft. */
#pragma once

#include "kernel/spec/computed/abstraction/abstraction.h"
#include "kernel/spec/computed/abstraction/logic_draft.h"

/* Translates what the results and the validity of a test depend on, and lists those. */
cm_status draft_outcomes(spec_abstraction *view, logic_draft *draft);
