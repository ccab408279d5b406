/* What `diff` finds, in one shape for every kind of model. All of it is in the model's own words.
 */
#pragma once

#include "model/report.h"

typedef enum version { OLD_VERSION, NEW_VERSION, VERSIONS } version;

typedef struct named_value {
  const char *name, *value;
} named_value;

/* What one version does with an example. */
typedef struct behaviour {
  const char *value;   /* "refer", "400.00", "valid", "breaks line 7" */
  const char *formula; /* that gives the value, or NULL */
  text_list rules;     /* that are to blame: "UW-7 (line 44)" */
} behaviour;

/* One way in which two versions differ. */
typedef struct difference {
  const char *subject; /* a result, "validity", "tour", or the name of what only one version has */
  /* Each is a conjunction. If `exact`, they differ in this way just where one of them holds. If
     not, there is at most one, and they differ in this way only where it holds. */
  text_list conditions;
  bool exact;
  LIST(named_value) example;
  text_list steps; /* of a tour; the versions part at the last */
  behaviour of[VERSIONS];
} difference;

typedef struct stale_test {
  uint64_t id;
  const char *reason;
} stale_test;

/* Start one as `difference_report found = {.arena = arena};`. */
typedef struct difference_report {
  arena *arena;
  LIST(difference) differences;
  figure_list figures; /* such as the rows gained and lost */
  bool cut;            /* there are more differences than these */
  bool unsettled;      /* it is not known whether there are more */
  bool has_suite;
  LIST(stale_test) rerun;
} difference_report;
