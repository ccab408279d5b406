/* What the parallel loop, the pipeline and the pool share: starting threads, waiting, failing. */
#pragma once

#include <stdalign.h>

#include "base/bits.h"
#include "base/job.h"

/* Calls `each` on up to so many threads, of which the caller's is worker 0. */
void run_team(job *job, size_t workers, void (*each)(void *context, size_t worker), void *context);

/* Where a caller holds back threads that the job has, it would hold back any others too. */
bool is_kept_serial(job *job, size_t workers);

/* On a cache line of its own, since every worker writes to it. */
typedef struct item_counter {
  alignas(CACHE_LINE) atomic_size_t item;
} item_counter;

/* The lowest item that has failed. No item from there on goes any further. */
typedef struct failure {
  pthread_mutex_t lock;
  atomic_size_t item;
  cm_status status;
} failure;

#define NO_FAILURE \
  { PTHREAD_MUTEX_INITIALIZER, SIZE_MAX, CM_OK }

void record_failure(failure *first, size_t item, cm_status status);

typedef struct waiting_room {
  pthread_mutex_t lock;
  pthread_cond_t changed;
  atomic_size_t sleepers;
} waiting_room;

#define EMPTY_ROOM \
  { PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0 }

/* Returns once `is_over(context)`, which may read only atomics. Whoever changes one of those then
   wakes the room. */
void wait_until(waiting_room *room, bool (*is_over)(const void *context), const void *context);
void wake_room(waiting_room *room);
