/* How many of a model's tuples a suite holds. */
#pragma once

#include "kernel/params/coverage.h"
#include "kernel/params/criterion.h"

typedef struct tuple_inquiry {
  const request *request;
  const params *model;
  const suite *tests;  /* as the findings name them */
  const suite *values; /* the same tests, with values or nothing in their cells */
  const bool *usable;  /* for each test, whether it counts; or NULL */
  bool promised;       /* the tuples, by the strategy */
} tuple_inquiry;

/* Appends a measure for each length of tuple, and if they are promised, the missing tuples and the
   needless tests. Under `all_measures`: pairs and triples, whatever the strength. */
cm_status measure_tuples(const tuple_inquiry *asked, coverage *found);
