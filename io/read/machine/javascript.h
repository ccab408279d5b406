/* The JavaScript of GraphWalker's guards and actions, as far as it is about booleans and integers.
   Anything else is refused by name. */
#pragma once

#include "model/machine.h"

/* A guard or an action of one of a file's models. */
typedef struct script {
  const char *text;
  const char *owner; /* for messages: "edge 'e_Login'" */
  location where;
  uint32_t model;
} script;

/* The variables of all of a file's scripts. Each model has a scope of its own, and a script that
   says `global.` runs in a common one. */
typedef struct javascript javascript;

/* Terms and counters are made in `arena`; all else in `scratch`. */
cm_status javascript_open(job *job, arena *arena, struct arena *scratch, machine *machine,
                          javascript **opened);

/* NULL for a guard without text. */
cm_status javascript_guard(javascript *js, script guard, const term **condition);

/* Appends the action's updates to a list in `scratch`. */
cm_status javascript_action(javascript *js, script action, command_list *updates);

/* Once all scripts are read: names the counters, finds out which are booleans, and has conditions
   compare a number with 0. */
cm_status javascript_finish(javascript *js, const char *const *model_names);
