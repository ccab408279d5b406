/* A cube's duty: the valid combinations that no other cube of its cover holds. A cube without a
   duty can be dropped, and any cube that contains the duty can take its place. */
#pragma once

#include "kernel/spec/merge/region.h"

typedef struct duty_finder {
  const cube_list *cover;
  probe valid;
  cube_list rivals; /* the other cubes that meet the one in question */
  cube_list path;   /* the literals assumed at each depth of the search */
  uint64_t *found;
  uint64_t steps, most_steps;
  bool gave_up; /* past `most_steps`: from then on, no answer means anything */
} duty_finder;

/* The cover may change and shrink between calls. */
cm_status duty_finder_open(arena *arena, const cube_list *cover, const region *valid,
                           duty_finder *finder);

/* Finds a cube that lies in the duty of cube `index`. False if it has no duty. */
bool find_duty_sample(duty_finder *finder, size_t index, uint64_t *sample);

/* Also finds the narrowest cube that contains the duty. */
bool find_duty(duty_finder *finder, size_t index, uint64_t *sample, uint64_t *hull);
