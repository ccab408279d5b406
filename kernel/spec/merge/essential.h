/* A cube's essential part, as Espresso's reduce step needs it: the valid combinations that no other
   cube of its cover holds. A cube without one is redundant, and any cube that contains that part
   can take its place. */
#pragma once

#include "kernel/spec/merge/frozen_bdd.h"

typedef struct essential_finder {
  const cube_list *cover;
  cube_query valid;
  cube_list overlapping; /* the other cubes that meet the one in question */
  cube_list path;        /* the literals assumed at each depth of the search */
  uint64_t *found;
  uint64_t steps, most_steps;
  bool gave_up; /* past `most_steps`: from then on, no answer means anything */
} essential_finder;

/* The cover may change and shrink between calls. */
cm_status essential_finder_open(arena *arena, const cube_list *cover, const frozen_bdd *valid,
                                essential_finder *finder);

/* Finds a cube that lies in the essential part of cube `index`. False if it has none. */
bool find_essential_sample(essential_finder *finder, size_t index, uint64_t *sample);

/* Also finds its supercube: the narrowest cube that contains it. */
bool find_essential_supercube(essential_finder *finder, size_t index, uint64_t *sample,
                              uint64_t *supercube);
