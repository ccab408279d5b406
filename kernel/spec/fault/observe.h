/* "A change at this place changes an effect" as a wire, for a solver or for steering to aim at. */
#pragma once

#include "kernel/spec/fault/frontier.h"

typedef struct observer {
  arena *arena;
  const fault_list *list;
  circuit logic; /* the rule space's, and then the wires made here */
  /* Adds Larrabee's active paths. They change no wire's value, but show a solver at once where a
     change dies out. */
  bool with_paths;

  wire *seen;    /* for each gate, or NO_INDEX while it is not built */
  wire *changed; /* each gate while one is flipped */
  wire *path;    /* for each gate of a cone: the change passes it on the way to an effect */
  index_list cone, built;
  wire_list operands;
  LIST(struct passage) passages;
  frontier ahead;
} observer;

cm_status observer_open(arena *arena, const fault_list *list, bool with_paths, observer *watch);

/* Takes back every wire that was made since it was opened. */
void observer_reset(observer *watch);

cm_status observe_place(observer *watch, size_t place, wire *seen);

/* Holds for the rules, valid or not, that reveal one of these faults, which share a place. */
cm_status observe_faults(observer *watch, const uint32_t *faults, size_t count, wire *revealed);
