/* Decision tables, wherever they stand in a model. */
#pragma once

#include "io/read/spec/dmn/lowering.h"

typedef struct dmn_cells {
  const xmlNode *node;
  const char *title;
  hit_policy policy;
  bool collects; /* every rule that matches counts */
  size_t input_count, output_count;
  feel_subject *subjects;
  const xmlNode **outputs;
  const char **output_names;
  LIST(struct dmn_row) rows; /* the last may hold the defaults */
} dmn_cells;

typedef struct dmn_row {
  rule_head head;
  uint32_t condition;
  uint32_t *entries;  /* for each input; NODE_TRUE for a dash */
  const char **texts; /* likewise; NULL for a dash */
  feel_value *outputs;
} dmn_row;

feel_value dmn_lower_table(dmn_lowering *in, const xmlNode *node);

/* Sorts the rules by their outputs, from the left. Rules that tie keep their order. */
void dmn_sort_by_priority(dmn_lowering *in, dmn_cells *table);

/* Adds the rules and their hazards to the graph, and returns the table's result. */
feel_value dmn_apply_hit_policy(dmn_lowering *in, const dmn_cells *table);
