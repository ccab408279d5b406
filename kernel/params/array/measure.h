/* How many of a model's tuples a suite holds. */
#pragma once

#include "kernel/params/criterion.h"
#include "model/report.h"

typedef struct tuple_inquiry {
  const request *request;
  const params *model;
  const suite *tests;  /* as the findings name them */
  const suite *values; /* the same tests, with values or nothing in their cells */
  const bool *usable;  /* for each test, whether it counts; or NULL */
  bool promised;       /* the strategy is `tway` or `each` */
} tuple_inquiry;

/* Appends a measure for each length of tuple, and if they are promised, the missing tuples and the
   needless tests. Under `all_measures`: pairs and triples of any inputs. */
cm_status measure_tuples(const tuple_inquiry *asked, coverage *found);

/* Appends "OS = mac" to a list that commas divide. */
void describe_value(buffer *out, const params *model, size_t parameter, size_t value);
