/* Model counting, for exact numbers of rules: by a decision diagram where the logic has structure,
   and by exhaustive simulation where it has none. */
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
typedef struct count_query {
  const circuit *logic;
  rule_range rules;
  const wire *conditions, *wires;
  size_t condition_count, wire_count;
  wire guide; /* unless it is WIRE_FALSE, a variable order that suits it suits the wires */
} count_query;

/* Work counts the steps of a simulation over one line of a column, about half a nanosecond each. */
#define COUNT_WORK_QUICK 2e7
#define COUNT_WORK_MOST 4e12

/* Starts from zeroed `counts`, which grow in `arena`. Where it would take more work than `limit`,
   it gives CM_OVER_LIMIT within seconds and without a message. */
cm_status count_models(job *job, const count_query *question, double limit, arena *arena,
                       natural *counts);

/* The work of the cheapest exhaustive count, or INFINITY. */
cm_status least_exhaustive_work(arena *arena, const count_query *question, double *work);
