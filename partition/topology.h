/* Caches and cores, from hwloc. Loading a topology takes milliseconds: large jobs only. */
#pragma once

#include "base/job.h"

typedef struct topology topology;

/* This machine's, or for tests one in hwloc's synthetic notation. Lives as long as `arena`. */
cm_status topology_open(arena *arena, const char *synthetic, topology **opened);

/* One worker's share of a level-2 cache, where there are this many. */
size_t topology_cache_share(const topology *machine, size_t workers);

/* The processor for each worker: spread over packages first, then cores, then a core's threads. */
cm_status topology_place(arena *arena, const topology *machine, size_t workers, uint32_t **places);

/* The share for the job's workers; a common size if it cannot be learnt. It may choose how work is
   cut up, never what comes of it. */
size_t cache_bytes_per_worker(job *job);
