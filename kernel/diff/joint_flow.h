/* The graphs of two specs side by side on shared inputs: a miter. What the two compute alike is one
   node, so only what has changed is left for the solver. */
#pragma once

#include "kernel/diff/diff.h"

/* A reason for which one version has no test with some inputs. */
typedef struct exclusion {
  const char *text; /* "breaks Y[1]: a < b" */
  uint32_t occurs;
} exclusion;

typedef struct joint_side {
  const dataflow *own;
  uint32_t *image;    /* for each of its nodes */
  uint32_t *input_at; /* for each of its inputs, the joint one */
  LIST(exclusion) exclusions;
  uint32_t valid;
} joint_side;

typedef struct result_pair {
  const char *name;
  uint32_t own[VERSIONS]; /* nodes of each version's graph */
} result_pair;

typedef struct joint_flow {
  dataflow flow; /* `valid` holds where both versions have a test */
  joint_side sides[VERSIONS];
  LIST(result_pair) results;
} joint_flow;

/* Says what it does about what only one version has, and reports such a result as a difference.
   CM_INVALID if an input has another type in each. */
cm_status join_flows(const diff_task *task, joint_flow *joint);

static inline uint32_t joint_result(const joint_flow *joint, const result_pair *pair,
                                    version side) {
  return joint->sides[side].image[pair->own[side]];
}
