/* Running work on the job's threads. Results must never depend on which worker ran what.
   Under --verbose, each kind of loop accounts for its work and chain: see partition/chain.h. */
#pragma once

#include "base/job.h"

/* The job's --threads, else the cores that affinity and a container's quota leave us. Finding
   out reads files, and starting threads takes longer than a small job: those use one worker. */
size_t usable_workers(job *job);

/* A child arena for each worker; NULL when out of memory. */
arena **worker_arenas(arena *parent, size_t workers);

/* `worker` is below the number of workers, and indexes state that no other thread touches. */
typedef cm_status work_function(void *context, size_t item, size_t worker);

/* Runs `work` on items 0 to count - 1, handing them out as workers come free and polling the job
   between them. After a failure no further item starts; the lowest item's failure is returned. */
cm_status parallel_for(job *job, size_t workers, size_t count, work_function *work, void *context);

typedef struct stage {
  work_function *work;
  bool ordered; /* items pass through one at a time, in order */
} stage;

/* Takes items 0, 1, ... through all stages, each item on one worker. The first stage must be
   ordered. Any result but CM_OK drops that item and all later ones, while earlier ones finish;
   CM_STOP does so without failing. */
cm_status pipeline_run(job *job, size_t workers, const stage *stages, size_t stage_count,
                       void *context);

/* A pool is for thousands of loops that each take less than a millisecond. Its threads stay at hand
   between them, and a loop waits only for those that took one of its items. So it does not stall on
   a busy machine, where a parallel_for waits until every thread has had a turn on a core. */
typedef struct worker_pool worker_pool;
typedef cm_status pool_user(void *context, worker_pool *pool);

/* Calls `user` on this thread, with a pool of so many workers. */
cm_status pool_run(job *job, size_t workers, pool_user *user, void *context);

/* As parallel_for; for the pool's user alone. */
cm_status pool_for(worker_pool *pool, size_t count, work_function *work, void *context);
