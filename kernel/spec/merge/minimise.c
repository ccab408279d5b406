/* Shares the search for a small table among the outcomes, which are independent. */
#include <assert.h>

#include "base/sort.h"
#include "kernel/spec/merge/knobs.h"
#include "kernel/spec/merge/table.h"
#include "kernel/spec/merge/task.h"
#include "partition/workers.h"

typedef struct sharing {
  merged_table *table;
  double effort;
  uint32_t *order; /* the largest first */
  arena **scratch; /* for each worker */
} sharing;

static int by_falling_size(const void *context, uint32_t a, uint32_t b) {
  const outcome *outcomes = context;
  return (outcomes[a].count < outcomes[b].count) - (outcomes[a].count > outcomes[b].count);
}

static cm_status minimise_one(void *context, size_t item, size_t worker) {
  sharing *shared = context;
  merged_table *table = shared->table;
  outcome *own = &table->found.outcomes.items[shared->order[item]];
  double per_cube = MIN(MERGE_WORK / table->found.rules, MERGE_WORK_PER_CUBE);
  cover_task task = {.job = table->request->job,
                     .scratch = shared->scratch[worker],
                     .valid = &table->valid,
                     .cover = {cube_at(&table->cubes, own->first), table->cubes.width, own->count},
                     .budget = (uint64_t)(shared->effort * per_cube * (double)own->count),
                     .effort = shared->effort,
                     .random = rng_stream(table->request->settings->seed, shared->order[item])};
  arena_clear(task.scratch);
  memset(task.cover.words, 0, own->count * task.cover.width * sizeof *task.cover.words);
  cube_set_list(&table->found.store, own->first_cover, &task.cover);
  TRY(bdd_freeze(task.scratch, table->found.dd, own->off, &task.off));
  TRY(cover_exactly(&task));
  TRY(cover_reduce_expand(&task));
  TRY(cover_verify(&task));

  assert(task.cover.count > 0 && task.cover.count <= own->count);
  own->count = task.cover.count;
  own->minimal = task.minimal;
  return progress(task.job, "merging", -1);
}

static void give_room(merged_table *table) {
  size_t next = 0;
  for (size_t i = 0; i < table->found.outcomes.count; i++) {
    outcome *own = &table->found.outcomes.items[i];
    own->first = next;
    own->count = (size_t)cube_set_size(&table->found.store, own->first_cover);
    next += own->count;
  }
}

static void close_gaps(merged_table *table) {
  cube_list *cubes = &table->cubes;
  cubes->count = 0;
  for (size_t i = 0; i < table->found.outcomes.count; i++) {
    outcome *own = &table->found.outcomes.items[i];
    cube_copy(cube_at(cubes, cubes->count), cube_at(cubes, own->first), own->count * cubes->width);
    own->first = cubes->count;
    cubes->count += own->count;
  }
}

cm_status minimise_covers(merged_table *table, double effort) {
  job *job = table->request->job;
  size_t count = table->found.outcomes.count;
  size_t workers = table->found.rules < MERGE_WORTH_THREADS ? 1 : MIN(usable_workers(job), count);
  arena *scratch = arena_child(job->arena);
  NEED(scratch);
  sharing shared = {.table = table, .effort = effort, .order = identity_indexes(scratch, count)};
  NEED(shared.order);
  NEED(shared.scratch = worker_arenas(scratch, workers));
  give_room(table);
  sort_indexes(shared.order, count, by_falling_size, table->found.outcomes.items);
  TRY(parallel_for(job, workers, count, minimise_one, &shared));
  close_gaps(table);
  arena_free(scratch);
  return CM_OK;
}
