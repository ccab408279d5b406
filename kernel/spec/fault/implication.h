/* Implication: the wires that must hold in every valid rule in which some given ones do, as far as
   one gate at a time can tell. */
#pragma once

#include "kernel/spec/xag.h"

typedef struct implier {
  const xag *graph;
  uint32_t *first_user, *users; /* of each node, in one list */
  bool *holds;                  /* for each wire */
  wire_list trail;              /* those that do, in the order found */
  size_t followed;              /* the wires of the trail whose consequences are drawn */
  bool contradicts;
  uint64_t work;
} implier;

cm_status implier_open(arena *arena, const xag *graph, implier *opened);

/* Adds the wire and its consequences to the trail, or finds that it `contradicts` those there. */
void imply(implier *state, wire assumed);

/* Cuts the trail back to a length at which it had no contradiction. */
void retract(implier *state, size_t length);
