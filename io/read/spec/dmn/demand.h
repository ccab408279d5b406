/* What a graph asks of its numbers and dates: estimates, carried from the comparisons back to the
   inputs. They choose the ranges that are assumed, and no expected result depends on them. */
#pragma once

#include "model/dataflow.h"

/* The places of an input that is multiplied or divided, as rates and prices are. */
enum { FACTOR_PLACES = 2 };

/* How large a node's values are, and what its users ask of them. */
typedef struct value_demand {
  double least, most; /* typical sizes, but for 0 */
  unsigned places;    /* of its constants */

  double reach;        /* the size of the thresholds that it is to pass */
  double direct_reach; /* the same of those that it meets without arithmetic */
  unsigned threshold_places;
  bool is_ordered, is_compared, is_tested_for_null;
  bool is_computed_with, is_factor, is_exponent;
  bool is_base, is_rate; /* of a power; of growth, as in (1 + rate) ** years */
} value_demand;

/* Whether the operand is one of the node's possible values, or is compared with the others. */
static inline bool carries_value(const operation *node, size_t position) {
  return node->op != TERM_LIST && (node->op != TERM_SELECT || position % 2);
}

/* Fills in a zeroed item for each node. */
void find_demands(const dataflow *flow, value_demand *demands);
