#include "partition/team.h"

#include <omp.h>
#include <sched.h>

#include "partition/topology.h"
#include "partition/workers.h"

enum { WORTH_PLACING = 8, SPINS_BEFORE_SLEEP = 4000 };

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

void run_team(job *job, size_t workers, void (*each)(void *context, size_t worker), void *context) {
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

bool is_kept_serial(job *job, size_t workers) {
  return job->verbose && workers <= 1 && usable_workers(job) > 1;
}

void record_failure(failure *first, size_t item, cm_status status) {
  pthread_mutex_lock(&first->lock);
  if (item < first->item) {
    first->item = item;
    first->status = status;
  }
  pthread_mutex_unlock(&first->lock);
}

/* Not sched_yield: on a busy machine, that gives the core away for milliseconds. */
static void relax(void) {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __asm__ volatile("isb");
#endif
}

/* Most waits end within microseconds; one for a slow reader or a busy machine must not burn a core.
 */
void wait_until(waiting_room *room, bool (*is_over)(const void *context), const void *context) {
  for (int spin = 0; spin < SPINS_BEFORE_SLEEP; spin++) {
    if (is_over(context))
      return;
    relax();
  }
  pthread_mutex_lock(&room->lock);
  room->sleepers++;
  while (!is_over(context))
    pthread_cond_wait(&room->changed, &room->lock);
  room->sleepers--;
  pthread_mutex_unlock(&room->lock);
}

void wake_room(waiting_room *room) {
  if (room->sleepers) {
    pthread_mutex_lock(&room->lock);
    pthread_cond_broadcast(&room->changed);
    pthread_mutex_unlock(&room->lock);
  }
}
