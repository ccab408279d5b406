/* All that a table says of one input, from which its domain follows. */
#pragma once

#include "io/read/spec/rules/rule_table.h"

typedef struct input_evidence {
  rule_table *table;
  table_input *input;
  LIST(table_entry *) entries; /* the declared one first */
  LIST(unary_test *) tests;    /* of all of them */
  bool catches_rest;           /* a closing rule takes whatever value is left */
  map choices;                 /* by key */
} input_evidence;

/* Whether the test is part of the input's declaration. */
static inline bool declares(const input_evidence *seen, size_t test) {
  return test < seen->input->allowed.tests.count;
}

/* choice_domain.c. An index is NO_INDEX if the value is no choice. */
cm_status infer_choices(input_evidence *seen);
cm_status find_choice(input_evidence *seen, slice value, uint32_t *index);

/* number_domain.c. A test's values are in half steps. */
cm_status infer_numbers(input_evidence *seen);
cm_status number_values(const input_evidence *seen, const unary_test *test, step_interval *halves);
