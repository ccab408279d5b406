#include "partition/topology.h"

#include <hwloc.h>
#include <limits.h>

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

cm_status topology_place(arena *arena, const topology *machine, size_t workers, uint32_t **places) {
  hwloc_cpuset_t *sets;
  ALLOC(arena, sets, workers);
  ALLOC(arena, *places, workers);
  hwloc_obj_t root = hwloc_get_root_obj(machine->tree);
  hwloc_distrib(machine->tree, &root, 1, sets, (unsigned)workers, INT_MAX, 0);
  bool whole = true;
  for (size_t i = 0; i < workers; i++) {
    whole &= sets[i] != NULL;
    (*places)[i] = sets[i] ? (uint32_t)hwloc_bitmap_first(sets[i]) : 0;
    hwloc_bitmap_free(sets[i]);
  }
  return whole ? CM_OK : CM_NO_MEMORY;
}

size_t cache_bytes_per_worker(job *job) {
  arena *scratch = arena_child(job->arena);
  topology *machine;
  size_t share = COMMON_CACHE_BYTES;
  if (scratch && topology_open(scratch, NULL, &machine) == CM_OK)
    share = topology_cache_share(machine, usable_workers(job));
  arena_free(scratch);
  return share;
}
