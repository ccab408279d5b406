/* The miter of the spec and a changed copy, after Larrabee (1992): "a change at this place changes
   an effect" as a wire, to solve or to justify. */
#pragma once

#include "kernel/spec/fault/frontier.h"

typedef struct miter {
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
  LIST(struct dominator_step) steps;
  frontier ahead;
} miter;

cm_status miter_open(arena *arena, const fault_list *list, bool with_paths, miter *miter);

/* Takes back every wire that was made since it was opened. */
void miter_reset(miter *miter);

cm_status observe_place(miter *miter, size_t place, wire *seen);

/* Holds for the rules, valid or not, that reveal one of these faults, which share a place. */
cm_status observe_faults(miter *miter, const uint32_t *faults, size_t count, wire *revealed);
