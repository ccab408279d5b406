/* Rudell's sifting: each variable in turn moves through the order, and stays where the diagram
   was smallest. */
#pragma once

#include "kernel/logic/diagram.h"

/* Copies the functions into a new diagram in `arena`, in a better order, and replaces each by its
   copy. Stops improving once it has spent `*budget`, which counts in the diagram's steps. */
cm_status diagram_sift(const diagram *dd, bdd *functions, size_t count, uint64_t *budget,
                       arena *arena, diagram **sifted);
