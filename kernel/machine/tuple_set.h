/* Which combinations of values each tour has been tested with. */
#pragma once

#include "kernel/machine/reachability.h"

typedef struct tuple_set {
  const reachability *reach;
  map tours, tuples;
  uint64_t *used;
  index_list variables, picks; /* those of the tour at hand, and a combination's places in them */
  index_list key;
} tuple_set;

/* Combinations have --strength values, or all of a tour's if it has fewer. */
size_t data_strength(const request *request);

cm_status tuple_set_open(const reachability *reach, tuple_set *covered);

bool tuple_set_has_tour(const tuple_set *covered, const test *tour);

/* Gets the variables of a combination that is new. */
typedef cm_status tuple_visitor(void *context, const uint32_t *variables, size_t count);

/* Enters the tour with this row of data, and counts the combinations that are new for it. A tour
   without variables has one, which is empty. `visit` may be NULL. */
cm_status tuple_set_add(tuple_set *covered, const test *tour, const cell *row, tuple_visitor *visit,
                        void *context, size_t *fresh);
