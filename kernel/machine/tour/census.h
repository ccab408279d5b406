/* Counting tours, where possible without visiting them. */
#pragma once

#include "base/natural.h"
#include "kernel/machine/tour/walker.h"

typedef enum diligence {
  DILIGENCE_GLANCE,  /* a fraction of a second, in little memory */
  DILIGENCE_COUNT,   /* a few seconds */
  DILIGENCE_THOROUGH /* minutes, which is still far less than writing the tours takes */
} diligence;

/* Sets `total`, in the job's arena. Unless it is `exact`, there are at least so many. */
cm_status count_tours(const tour_space *space, diligence effort, natural *total, bool *exact);

/* Moves a fresh walker onto the tour that has `before` others before it, which must exist. */
cm_status seek_tour(walker *place, uint64_t before);
