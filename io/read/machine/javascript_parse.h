/* What the two halves of the JavaScript reader share: syntax, then names and types. */
#pragma once

#include "io/read/machine/javascript.h"

typedef struct js_variable {
  const char *name;
  uint32_t model; /* NO_INDEX in the common scope */
  location first_use;
} js_variable;

/* An expression as it was typed; javascript_finish completes it in place. */
typedef struct js_expression {
  term *root;
  uint32_t assigned; /* the counter that it is the value of; NO_INDEX for a guard */
  script origin;
} js_expression;

struct javascript {
  job *job;
  arena *arena, *scratch;
  machine *machine;
  map scoped_names;
  LIST(js_variable) variables; /* one for each counter */
  LIST(js_expression) expressions;
};
