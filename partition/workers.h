/* Running work on the job's threads. Results must never depend on which worker ran what.
   Under --verbose, both kinds of loop account for their work and chain: see partition/chain.h. */
#pragma once

#include "base/job.h"

/* The job's --threads, else the cores that affinity and a container's quota leave us. Finding
   out reads files, and starting threads takes longer than a small job: those use one worker. */
size_t usable_workers(job *job);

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
