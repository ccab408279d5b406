/* Counting tours, where possible without visiting them. */
#pragma once

#include "base/natural.h"
#include "kernel/machine/tour_space.h"

typedef enum count_effort {
  COUNT_QUICKLY,   /* a fraction of a second, in little memory */
  COUNT_NORMALLY,  /* a few seconds */
  COUNT_THOROUGHLY /* minutes, which is still far less than writing the tours takes */
} count_effort;

/* Sets `total`, in the job's arena. Unless it is `exact`, there are at least so many. */
cm_status count_tours(const tour_space *space, count_effort effort, natural *total, bool *exact);

/* Moves a fresh iterator onto the tour that has `before` others before it, which must exist. */
cm_status seek_tour(tour_iterator *path, uint64_t before);
