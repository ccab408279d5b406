/* Which row is the first to hold each promised tuple. This shares nothing with the code that builds
   arrays, so it serves to check them. */
#pragma once

#include "kernel/params/criterion.h"

typedef LIST(const cell *) row_list;

/* A value of a parameter. */
typedef struct item {
  uint32_t parameter, value;
} item;

typedef struct tuple_index {
  job *job;
  const tuple_criterion *criterion;
  row_list rows;
  size_t row_words;
  LIST(item) items;      /* in the model's order: all but absent values and those of results */
  uint32_t *starts;      /* each parameter's first item, and the end */
  uint64_t *holders;     /* for each item, the rows that have it */
  bool *is_held;         /* for each item, whether there are any */
  index_list held;       /* those items */
  uint32_t *held_starts; /* each parameter's first place among them, and the end */
  bool has_wide;         /* a parameter has so many values that its rows are looked up */
} tuple_index;

/* The tuples that start alike. Some row holds the stem, and some row each of the last items, unless
   the stem is empty. */
typedef struct tuple_run {
  const uint32_t *stem; /* items */
  size_t stem_size;
  const uint32_t *lasts;      /* items */
  const uint32_t *first_rows; /* for each of those, or NO_INDEX */
  size_t count;
} tuple_run;

/* CM_STOP ends the walk. */
typedef cm_status run_visitor(void *context, size_t worker, const tuple_run *run);

/* Cells are values, or empty. */
cm_status tuple_index_open(job *job, arena *arena, const tuple_criterion *criterion, row_list rows,
                           tuple_index *opened);

/* How many workers a walk is worth. */
size_t tuple_index_workers(const tuple_index *lookup, size_t length);

/* Visits the promised tuples of this length; in order, if there is one worker. */
cm_status tuple_index_walk(const tuple_index *lookup, size_t length, size_t workers,
                           run_visitor *visit, void *context);

static inline const uint64_t *item_holders(const tuple_index *lookup, size_t item) {
  return lookup->holders + item * lookup->row_words;
}
