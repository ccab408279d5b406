#include "partition/topology.h"

#include <hwloc.h>

#include "partition/workers.h"

enum { COMMON_CACHE_BYTES = 512 << 10 };

struct topology {
  hwloc_topology_t tree;
};

static void destroy(void *tree) { hwloc_topology_destroy(tree); }

static cm_status choose_source(hwloc_topology_t tree, const char *synthetic) {
  if (synthetic)
    return hwloc_topology_set_synthetic(tree, synthetic) ? CM_INVALID : CM_OK;
  /* The x86 backend visits every processor to ask what Linux has told already. */
  hwloc_topology_set_components(tree, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
  hwloc_topology_set_flags(tree, HWLOC_TOPOLOGY_FLAG_IS_THISSYSTEM |
                                     HWLOC_TOPOLOGY_FLAG_RESTRICT_TO_CPUBINDING);
  return CM_OK;
}

cm_status topology_open(arena *arena, const char *synthetic, topology **opened) {
  topology *machine;
  ALLOC(arena, machine, 1);
  NEED(!hwloc_topology_init(&machine->tree));
  TRY(arena_defer(arena, destroy, machine->tree));
  TRY(choose_source(machine->tree, synthetic));
  NEED(!hwloc_topology_load(machine->tree));
  *opened = machine;
  return CM_OK;
}

size_t topology_cache_share(const topology *machine, size_t workers) {
  const struct hwloc_obj *cache = hwloc_get_obj_by_type(machine->tree, HWLOC_OBJ_L2CACHE, 0);
  if (!cache || !cache->attr->cache.size)
    return COMMON_CACHE_BYTES;
  size_t caches = (size_t)hwloc_get_nbobjs_by_type(machine->tree, HWLOC_OBJ_L2CACHE);
  size_t threads = (size_t)hwloc_bitmap_weight(cache->cpuset);
  return cache->attr->cache.size / MIN(divide_up(workers, caches), threads);
}

bool topology_place(const topology *machine, size_t worker, size_t workers, cpu_set_t *place) {
  int sockets = hwloc_get_nbobjs_by_type(machine->tree, HWLOC_OBJ_PACKAGE);
  if (sockets < 2)
    return false;
  /* By way of a processor, since affinity may leave more of one socket than of another. */
  size_t processors = (size_t)hwloc_get_nbobjs_by_type(machine->tree, HWLOC_OBJ_PU);
  hwloc_obj_t processor = hwloc_get_obj_by_type(
      machine->tree, HWLOC_OBJ_PU, (unsigned)((2 * worker + 1) * processors / (2 * workers)));
  hwloc_const_cpuset_t socket =
      hwloc_get_ancestor_obj_by_type(machine->tree, HWLOC_OBJ_PACKAGE, processor)->cpuset;
  CPU_ZERO(place);
  for (int id = hwloc_bitmap_first(socket); id >= 0; id = hwloc_bitmap_next(socket, id))
    CPU_SET(id, place);
  return true;
}

const topology *job_topology(job *job) {
  topology *machine;
  if (!job->topology && topology_open(job->lasting, NULL, &machine) == CM_OK)
    job->topology = machine;
  return job->topology;
}

size_t cache_bytes_per_worker(job *job) {
  const topology *machine = job_topology(job);
  return machine ? topology_cache_share(machine, usable_workers(job)) : COMMON_CACHE_BYTES;
}
