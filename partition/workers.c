#include "partition/workers.h"

#include <omp.h>

#include "base/limits.h"
#include "partition/chain.h"
#include "partition/container.h"
#include "partition/team.h"

enum { MOST_STAGES = 8 };

size_t usable_workers(job *job) {
  if (!job->threads) {
    size_t cores = (size_t)omp_get_num_procs(), quota = container_cores("");
    job->threads = MIN(MIN(cores, quota), LIMIT_THREADS);
  }
  return job->threads;
}

arena **worker_arenas(arena *parent, size_t workers) {
  arena **children = arena_alloc(parent, workers, sizeof *children);
  for (size_t i = 0; children && i < workers; i++) {
    children[i] = arena_child(parent);
    if (!children[i])
      return NULL;
  }
  return children;
}

typedef struct loop {
  job *job;
  size_t count;
  work_function *work;
  void *context;
  failure first;
  chain_meter meter;
  item_counter next;
} loop;

static void run_items(void *context, size_t worker) {
  loop *all = context;
  for (size_t item; (item = all->next.item++) < all->count && item < all->first.item;) {
    uint64_t begun = step_begin(&all->meter);
    cm_status status = job_poll(all->job);
    if (status == CM_OK)
      status = all->work(all->context, item, worker);
    step_end(&all->meter, begun, 0);
    if (status != CM_OK)
      record_failure(&all->first, item, status);
  }
}

cm_status parallel_for(job *job, size_t workers, size_t count, work_function *work, void *context) {
  if (count == 1) { /* which leaves the threads to any loop within it */
    TRY(job_poll(job));
    return work(context, 0, 0);
  }
  loop all = {job, count, work, context, .first = NO_FAILURE};
  meter_start(job, is_kept_serial(job, workers), &all.meter);
  run_team(job, MIN(workers, count), run_items, &all);
  meter_stop(&all.meter);
  return all.first.status;
}

typedef struct pipeline {
  job *job;
  const stage *stages;
  size_t stage_count;
  void *context;
  failure first;
  waiting_room room;
  chain_meter meter;
  uint64_t chains[MOST_STAGES]; /* that end with each ordered stage's last item */
  item_counter next, turn[MOST_STAGES];
} pipeline;

typedef struct awaited_turn {
  const pipeline *line;
  size_t stage, item;
} awaited_turn;

static bool is_due(const void *context) {
  const awaited_turn *own = context;
  return own->line->turn[own->stage].item == own->item || own->item >= own->line->first.item;
}

static bool pass_stage(pipeline *line, size_t index, size_t item, size_t worker, uint64_t *chain) {
  const stage *step = &line->stages[index];
  if (step->ordered)
    wait_until(&line->room, is_due, &(awaited_turn){line, index, item});
  if (item >= line->first.item)
    return false;
  uint64_t begun = step_begin(&line->meter);
  cm_status status = job_poll(line->job);
  if (status == CM_OK)
    status = step->work(line->context, item, worker);
  *chain = step_end(&line->meter, begun, MAX(*chain, line->chains[index]));
  if (step->ordered && *chain)
    line->chains[index] = *chain;
  if (status != CM_OK)
    record_failure(&line->first, item, status);
  else if (step->ordered)
    line->turn[index].item = item + 1;
  wake_room(&line->room);
  return status == CM_OK;
}

static void run_stages(void *context, size_t worker) {
  pipeline *line = context;
  for (;;) {
    size_t item = line->next.item++;
    uint64_t chain = 0;
    for (size_t index = 0; index < line->stage_count; index++)
      if (!pass_stage(line, index, item, worker, &chain))
        return;
  }
}

cm_status pipeline_run(job *job, size_t workers, const stage *stages, size_t stage_count,
                       void *context) {
  if (stage_count > MOST_STAGES)
    return fail(job, CM_INTERNAL, "a pipeline has too many stages");
  pipeline line = {job, stages, stage_count, context, .first = NO_FAILURE, .room = EMPTY_ROOM};
  meter_start(job, is_kept_serial(job, workers), &line.meter);
  run_team(job, workers, run_stages, &line);
  meter_stop(&line.meter);
  return line.first.status == CM_STOP ? CM_OK : line.first.status;
}
