/* The Wp-method of Fujiwara, Bochmann, Khendek, Amalou and Ghedamsi. */
#pragma once

#include "kernel/machine/fault_domain.h"

typedef struct characterization {
  word_list words;        /* any two states differ on one of them */
  index_list *identifier; /* for each state, some of them that tell it from all others */
} characterization;

cm_status characterize(job *job, arena *arena, const fault_domain *d, characterization *found);

/* The steps of the Wp suite before tests that begin others are left out. */
cm_status wp_steps(arena *arena, const fault_domain *d, const characterization *w, double *steps);

/* The suite's tests, but for those that begin another or one of `kept`. */
cm_status wp_tests(const request *request, arena *arena, const fault_domain *d,
                   const characterization *w, const suite *kept, word_list *tests);
