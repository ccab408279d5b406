/* A refusal is a step that tries an action in a state that does not accept it, or whose guards for
   it are all false, and so stays there. There can be as many as states times actions, so a model
   gets them only for the calls that need them. */
#pragma once

#include "model/model.h"

/* Whether the transition's action is one that a test could also try elsewhere. `named` is what
   `machine_names_actions` gives: only where no arrow has a label are "to A" and "to B" requests. */
bool is_request(const machine *machine, const transition *step, bool named);
bool machine_names_actions(const machine *machine);

/* Unless it has them, points `*model` at a copy in `arena` whose machine has refusals, by state and
   then by action. The copy shares all else with the original. */
cm_status add_refusals(job *job, arena *arena, const model **model);

/* Sets `plain` to the test without its refusals. Its steps are then in `steps`, a list of `arena`.
 */
cm_status without_refusals(arena *arena, const machine *machine, const test *whole,
                           index_list *steps, test *plain);
