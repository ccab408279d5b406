/* Which combinations of comparisons real inputs can have, where inputs meet in arithmetic. */
#pragma once

#include "kernel/spec/computed/inquiry.h"

enum { LIMIT_COMBINATIONS = 20000, LIMIT_GROUP_COMPARISONS = 1000 }; /* of one group */

/* A truth that bears on a group: a comparison of its inputs, or a condition that chooses among
   what such a comparison computes with. */
typedef struct group_feature {
  claim meaning;
  wire holds;
} group_feature;

/* Inputs that meet in comparisons. Whatever the other inputs are, if the features have the values
   of a combination, its witness keeps them so. */
typedef struct input_group {
  const char *label; /* "values of loan, price" */
  index_list inputs;
  LIST(group_feature) features;
  map witness_of;       /* from a combination, which has a bool for each feature */
  point_list witnesses; /* a step for each input of the graph */
  LIST(bool *) combinations;
  wire possible;
  uint64_t
      unsettled; /* combinations that are neither found nor ruled out: they count as not possible */
} input_group;

typedef LIST(input_group) input_group_list;

/* Lists each group's combinations, and adds `possible` to the circuit of the features' wires.
   `known` are inputs that are to count in any case. Refuses more than LIMIT_COMBINATIONS. */
cm_status find_combinations(inquiry *ask, circuit *logic, const point_list *known,
                            input_group_list *groups);
