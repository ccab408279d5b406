/* Driving a sink from several threads, in order and in flat memory. */
#pragma once

#include "model/batch.h"
#include "model/request.h"

/* A strategy's side of the stream. Each worker has state of its own, by its number. */
typedef struct batch_source {
  void *context;
  size_t workers;
  uint64_t expected; /* about how many tests will come, for progress; 0 if unknown */
  /* Run in order, and quick: gives the worker the next piece of the suite, or returns CM_STOP. */
  cm_status (*claim)(void *context, size_t worker);
  /* Run in parallel: turns the worker's piece into a batch, which may be empty. `scratch` is
     cleared once the batch is committed. */
  cm_status (*fill)(void *context, size_t worker, arena *scratch, batch *batch);
} batch_source;

/* The source's first test is number `window.first`, from 0, of the whole suite. Numbers the tests,
   and ends after `window.count` of them. */
cm_status stream_batches(job *job, const batch_source *source, range window, const sink *out);

/* Sets `count` tests from number `first` on. They come zeroed, but for room for their cells. */
typedef cm_status test_filler(const void *context, uint64_t first, size_t count, arena *scratch,
                              test *tests);

/* Streams the part that `out` asks for of a suite whose tests can be made in any order. */
cm_status stream_tests(const request *request, uint64_t total, test_filler *fill,
                       const void *context, const sink *out);

/* Hands over numbered tests as one batch, on the calling thread, with scratch from their arena. */
cm_status send_tests(const sink *out, const suite *tests);
