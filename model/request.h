/* What a strategy, an analysis or a writer is asked to work on. */
#pragma once

#include "model/model.h"
#include "model/settings.h"

typedef struct request request;

/* Fills `rows` with a covering array of `model`. */
typedef cm_status array_generator(const request *request, const params *model, size_t strength,
                                  suite *rows);

struct request {
  job *job;
  const model *model;
  const settings *settings;
  const char *strategy;  /* the name of the one in use */
  const layout *columns; /* the model's, and any entries that a suite's file has added */
  /* The tests of --keep as they were read, or NULL. A strategy starts its suite with the valid
     ones, ids and all; it fills their empty cells, corrects their expected results, and warns
     of each one that it drops. */
  const suite *kept;
  array_generator *outside_arrays; /* for --data-from, or NULL */
};

/* Which of a suite's `total` tests --limit and --shard leave. */
static inline range request_window(const request *request, uint64_t total) {
  return shard_range(request->settings->shard, MIN(total, request->settings->limit));
}
