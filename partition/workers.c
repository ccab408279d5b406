#include "partition/workers.h"

#include <omp.h>
#include <sched.h>
#include <stdalign.h>

#include "base/bits.h"
#include "base/limits.h"
#include "partition/chain.h"
#include "partition/container.h"
#include "partition/topology.h"

enum { MOST_STAGES = 8, WORTH_PLACING = 8, SPINS_BEFORE_SLEEP = 4000 };

size_t usable_workers(job *job) {
  if (!job->threads) {
    size_t cores = (size_t)omp_get_num_procs(), quota = container_cores("");
    job->threads = MIN(MIN(cores, quota), LIMIT_THREADS);
  }
  return job->threads;
}

/* The lowest item that has failed. No item from there on goes any further. */
typedef struct failure {
  pthread_mutex_t lock;
  atomic_size_t item;
  cm_status status;
} failure;

static void record(failure *first, size_t item, cm_status status) {
  pthread_mutex_lock(&first->lock);
  if (item < first->item) {
    first->item = item;
    first->status = status;
  }
  pthread_mutex_unlock(&first->lock);
}

/* Linux may start a new thread on its parent's core, and take milliseconds to part the two. */
static void step_aside(int taken) {
  cpu_set_t allowed, others;
  if (taken < 0 || sched_getcpu() != taken || sched_getaffinity(0, sizeof allowed, &allowed))
    return;
  others = allowed;
  CPU_CLR(taken, &others);
  if (CPU_COUNT(&others) && !sched_setaffinity(0, sizeof others, &others))
    sched_setaffinity(0, sizeof allowed, &allowed);
}

static void run_team(job *job, size_t workers, void (*each)(void *context, size_t worker),
                     void *context) {
  if (workers <= 1) {
    each(context, 0);
    return;
  }
  /* Where the user has told OpenMP how to place its threads, that stands. */
  bool placing =
      workers >= WORTH_PLACING && omp_get_proc_bind() == omp_proc_bind_false && !omp_in_parallel();
  const topology *machine = placing ? job_topology(job) : NULL;
  int parents_core = job->has_had_team ? -1 : sched_getcpu();
  job->has_had_team = true;
#pragma omp parallel num_threads((int)workers)
  {
    size_t worker = (size_t)omp_get_thread_num();
    if (worker)
      step_aside(parents_core);
    cpu_set_t place, before;
    bool placed = machine && topology_place(machine, worker, workers, &place) &&
                  !sched_getaffinity(0, sizeof before, &before) &&
                  !sched_setaffinity(0, sizeof place, &place);
    each(context, worker);
    if (placed)
      sched_setaffinity(0, sizeof before, &before);
  }
}

/* Where a caller holds back threads that the job has, it would hold back any others too. */
static bool is_kept_serial(job *job, size_t workers) {
  return job->verbose && workers <= 1 && usable_workers(job) > 1;
}

/* On a cache line of its own, since every worker writes to it. */
typedef struct item_counter {
  alignas(CACHE_LINE) atomic_size_t item;
} item_counter;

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
      record(&all->first, item, status);
  }
}

cm_status parallel_for(job *job, size_t workers, size_t count, work_function *work, void *context) {
  if (count == 1) { /* which leaves the threads to any loop within it */
    TRY(job_poll(job));
    return work(context, 0, 0);
  }
  loop all = {job, count, work, context, .first = {PTHREAD_MUTEX_INITIALIZER, SIZE_MAX, CM_OK}};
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
  pthread_cond_t moved;
  atomic_size_t sleepers;
  chain_meter meter;
  uint64_t chains[MOST_STAGES]; /* that end with each ordered stage's last item */
  item_counter next, turn[MOST_STAGES];
} pipeline;

static bool is_due(pipeline *line, size_t stage, size_t item) {
  return line->turn[stage].item == item || item >= line->first.item;
}

/* Not sched_yield: on a busy machine, that gives the core away for milliseconds. */
static void relax(void) {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __asm__ volatile("isb");
#endif
}

/* A turn mostly comes within microseconds; one that waits for a slow reader must not burn a core.
 */
static void await_turn(pipeline *line, size_t stage, size_t item) {
  for (int spin = 0; spin < SPINS_BEFORE_SLEEP; spin++) {
    if (is_due(line, stage, item))
      return;
    relax();
  }
  pthread_mutex_lock(&line->first.lock);
  line->sleepers++;
  while (!is_due(line, stage, item))
    pthread_cond_wait(&line->moved, &line->first.lock);
  line->sleepers--;
  pthread_mutex_unlock(&line->first.lock);
}

static void wake_sleepers(pipeline *line) {
  if (line->sleepers) {
    pthread_mutex_lock(&line->first.lock);
    pthread_cond_broadcast(&line->moved);
    pthread_mutex_unlock(&line->first.lock);
  }
}

static bool pass_stage(pipeline *line, size_t index, size_t item, size_t worker, uint64_t *chain) {
  const stage *step = &line->stages[index];
  if (step->ordered)
    await_turn(line, index, item);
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
    record(&line->first, item, status);
  else if (step->ordered)
    line->turn[index].item = item + 1;
  wake_sleepers(line);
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
  pipeline line = {job,
                   stages,
                   stage_count,
                   context,
                   .first = {PTHREAD_MUTEX_INITIALIZER, SIZE_MAX, CM_OK},
                   .moved = PTHREAD_COND_INITIALIZER};
  meter_start(job, is_kept_serial(job, workers), &line.meter);
  run_team(job, workers, run_stages, &line);
  meter_stop(&line.meter);
  return line.first.status == CM_STOP ? CM_OK : line.first.status;
}
