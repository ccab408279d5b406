/* What `count` and `coverage` find, in one shape for every kind of model. */
#pragma once

#include "base/arena.h"

typedef struct figure {
  const char *group; /* such as "effects", or NULL; a group's figures stand together */
  const char *name;  /* its key in JSON; NULL stands for a group without figures */
  const char *value; /* in decimal */
  bool of_model;     /* a size of the model: a number in JSON, and the same in every shard */
} figure;

typedef LIST(figure) figure_list;

/* How much of one kind of goal a suite reaches. Goals that no valid test reaches do not count. */
typedef struct measure {
  const char *name; /* "stuck-at faults", "pairs", "transitions" */
  uint64_t covered, total;
  bool promised;   /* by the request's strategy */
  uint64_t *gains; /* for each test, the goals that it is the first to reach; or NULL */
} measure;

typedef enum finding_kind {
  FINDING_INVALID,  /* a test that breaks a constraint or cannot be walked */
  FINDING_WRONG,    /* a test that expects the wrong result */
  FINDING_MISSING,  /* a promised goal that no test reaches */
  FINDING_NEEDLESS, /* a test that adds nothing to the promise; no fault of the suite */
  FINDING_KINDS
} finding_kind;

typedef struct finding {
  finding_kind kind;
  const char *text; /* in the model's own words, naming the test where there is one */
} finding;

enum { FINDINGS_LISTED = 1000 };

/* Start one as `coverage found = {.arena = arena};`. */
typedef struct coverage {
  arena *arena;
  bool all_measures; /* for `compare`: the same measures for any strategy, and no findings */
  /* For `reduce`, or NULL: a judge that can adds its promised goals. See kernel/suite/goal_table.h.
   */
  struct goal_table *goals;
  LIST(measure) measures;
  LIST(finding) findings;
  uint64_t counts[FINDING_KINDS]; /* listed or not */
} coverage;

/* Whether a further finding of this kind would be listed. If not, add to `counts` instead. */
static inline bool coverage_lists(const coverage *found, finding_kind kind) {
  return !found->all_measures && found->counts[kind] < FINDINGS_LISTED;
}

/* Counts a finding, and lists it if there is room. */
PRINTF_LIKE(3, 4)
cm_status coverage_add(coverage *found, finding_kind kind, const char *format, ...);

/* No test is invalid or wrong, and every promised goal is reached. */
bool coverage_complete(const coverage *found);
