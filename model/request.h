/* What a strategy, an analysis or a writer is asked to work on. */
#pragma once

#include "model/model.h"
#include "model/settings.h"

typedef struct request request;

/* Fills `rows` with a covering array of `model`. */
typedef cm_status array_generator(const request *request, const params *model, size_t strength,
                                  suite *rows);

/* The covering array against which `compare` measures all the suites of one model. The first judge
   that needs it makes its rows. */
typedef struct reference_array {
  const model *model;
  pthread_mutex_t lock;
  suite rows;
} reference_array;

struct request {
  job *job;
  const model *model;
  const settings *settings;
  const char *strategy;  /* the name of the one in use, for messages */
  const layout *columns; /* the model's, and any entries that a suite's file has added */
  /* The valid tests of --keep, or NULL. Each has an id; its cells are as they were read. */
  const suite *kept;
  uint64_t last_id;                /* the highest that an old test has had, even a dropped one */
  struct search_budget *budget;    /* see kernel/suite/effort.h */
  array_generator *outside_arrays; /* for --data-from, or NULL */
  reference_array *reference;      /* or NULL */
};
