/* The constants and formulas that rules choose among for one value, as nodes for questions. */
#pragma once

#include "model/dataflow.h"

typedef struct node_case {
  uint32_t when;  /* holds where the value is that of `value`; never null */
  uint32_t value; /* canonical, and a TERM_DECIMAL if it is constant */
} node_case;

/* Exactly one of them holds, and no two have the same `value`. */
typedef LIST(node_case) node_cases;

/* A boolean's cases are true, false and null. They are in the graph's arena. */
cm_status list_cases(dataflow *flow, uint32_t node, node_cases *cases);

/* Holds where two nodes have different values. It is logic alone where both choose among constants,
   and compares two lists item by item. */
cm_status node_of_difference(dataflow *flow, uint32_t a, uint32_t b, uint32_t *differ);
