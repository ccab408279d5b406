/* Exact numbers of rules: by a decision diagram where the logic has structure, and by a sweep
   over all rules where it has none. */
#pragma once

#include "base/natural.h"
#include "model/circuit.h"
#include "partition/shard.h"

/* The rules whose first causes, read as a number, lie in `span`. */
typedef struct rule_range {
  size_t causes;
  range span;
} rule_range;

#define ALL_RULES ((rule_range){0, {0, 1}})

/* Asks, for each wire, how many of the rules keep all conditions and make the wire hold. */
typedef struct census {
  const circuit *logic;
  rule_range rules;
  const wire *conditions, *wires;
  size_t condition_count, wire_count;
  wire guide; /* unless it is WIRE_FALSE, a variable order that suits it suits the wires */
} census;

/* Work counts the steps of a sweep over one line of a column, about half a nanosecond each. */
#define CENSUS_GLANCE 2e7
#define CENSUS_LONGEST 4e12

/* Starts from zeroed `counts`, which grow in `arena`. Where it would take more work than `limit`,
   it gives CM_OVER_LIMIT within seconds and without a message. */
cm_status census_take(job *job, const census *question, double limit, arena *arena,
                      natural *counts);

/* The work of the cheapest way to sweep, or INFINITY. */
cm_status census_sweep_work(arena *arena, const census *question, double *work);
