/* Caches and sockets, from hwloc. Loading a topology takes milliseconds: large jobs only. */
#pragma once

#include <sched.h>

#include "base/job.h"

typedef struct topology topology;

/* This machine's, or for tests one in hwloc's synthetic notation. Lives as long as `arena`. */
cm_status topology_open(arena *arena, const char *synthetic, topology **opened);

/* This machine's, loaded once for the job; NULL if it cannot be. For the calling thread only. */
const topology *job_topology(job *job);

/* One worker's share of a level-2 cache, where there are this many. */
size_t topology_cache_share(const topology *machine, size_t workers);

/* Where a worker belongs: workers are spread evenly over the sockets, neighbours together. Tied to
   a socket, a worker stays near the memory that it touched first, and yet can dodge a core that
   another program has taken. False on a machine with one socket. */
bool topology_place(const topology *machine, size_t worker, size_t workers, cpu_set_t *place);

/* The share for the job's workers; a common size if it cannot be learnt. It may choose how work is
   cut up, never what comes of it. */
size_t cache_bytes_per_worker(job *job);
