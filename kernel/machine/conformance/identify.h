/* Making a node apart from its rivals, at the least cost that we can find.

   A *state identifier* is a set of words that tells a state from others. Each word is tried at the
   node, and as far as needed at the rivals that it is to tell apart. That second part lasts, so an
   identifier that serves many nodes is worth more than it costs at first. */
#pragma once

#include "kernel/machine/conformance/cost.h"

/* The weights in which one attempt at a suite differs from another, and what each multiplies. */
typedef struct spyh_weights {
  uint64_t seed;
  /* In the cost of an identifier */
  float rival_weight; /* the steps that it adds at the rivals */
  float end_weight;   /* the remoteness of the states that its words end in */
  /* In the priority of a move, from which the steps to get a test to it are taken */
  float blocked_weight; /* the root of the number of tests that end under it, which it will free */
  float depth_weight;   /* its distance from the start */
  float target_weight;  /* the remoteness of its target, which counts against it */
  float noise;          /* a random fraction */
} spyh_weights;

typedef struct state_identification state_identification;

/* `remoteness` is as in cost.h, and `uses` says for each state how many nodes will need an
 * identifier. */
cm_status identification_open(const fault_domain *d, const spyh_weights *weights,
                              growing_suite *growing, const float *remoteness, const double *uses,
                              state_identification **opened);

cm_status identify(state_identification *id, uint32_t subject, const index_list *rivals);
