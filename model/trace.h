/* What `trace` finds: each requirement with its tests, and each condition with its pair. */
#pragma once

#include "model/suite.h"

typedef struct traced_requirement {
  const char *label;
  index_list lines;
  LIST(uint64_t) tests; /* their ids, in the suite's order */
  const char *remark;   /* why it has no test, or what its tests show instead; or NULL */
  bool is_constraint;   /* every test keeps it, so it needs none of its own */
} traced_requirement;

typedef LIST(traced_requirement) requirement_list;

/* One use of a condition in a decision. */
typedef struct traced_condition {
  const char *label, *text;
  uint32_t line;
  const char *kind; /* of its pair: "unique-cause", "short-circuit" or "masking"; NULL for none */
  uint64_t fails_in, holds_in; /* the ids of the pair, by the decision's outcome */
  const char *remark;          /* or NULL */
} traced_condition;

typedef struct trace_matrix {
  requirement_list requirements;
  LIST(traced_condition) conditions;
} trace_matrix;

static inline bool lacks_tests(const traced_requirement *each) {
  return !each->tests.count && !each->is_constraint;
}
