#include "partition/chain.h"
#include "partition/team.h"
#include "partition/workers.h"

/* The items of all loops are numbered in one run. A worker that takes a number below `end` thus has
   an item of the present loop, however long it was away. */
struct worker_pool {
  job *job;
  size_t workers;
  pool_user *user;
  void *user_context;
  cm_status status;

  size_t start; /* the number of the loop's first item */
  work_function *work;
  void *context;
  failure first;
  chain_meter meter;
  waiting_room idle, joining;
  atomic_bool closed;
  item_counter next, end, done;
};

static bool is_done(const void *context) {
  const worker_pool *pool = context;
  return pool->done.item == pool->end.item;
}

static bool has_news(const void *context) {
  const worker_pool *pool = context;
  return pool->next.item < pool->end.item || pool->closed;
}

static void run_item(worker_pool *pool, size_t item, size_t worker) {
  if (item >= pool->first.item)
    return;
  uint64_t begun = step_begin(&pool->meter);
  cm_status status = job_poll(pool->job);
  if (status == CM_OK)
    status = pool->work(pool->context, item, worker);
  step_end(&pool->meter, begun, 0);
  if (status != CM_OK)
    record_failure(&pool->first, item, status);
}

static void take_items(worker_pool *pool, size_t worker) {
  size_t taken = 0;
  for (size_t number = pool->next.item; number < pool->end.item;)
    if (atomic_compare_exchange_weak(&pool->next.item, &number, number + 1)) {
      run_item(pool, number++ - pool->start, worker);
      taken++;
    }
  if (taken > 0) {
    pool->done.item += taken;
    wake_room(&pool->joining);
  }
}

cm_status pool_for(worker_pool *pool, size_t count, work_function *work, void *context) {
  pool->start = pool->end.item;
  pool->work = work;
  pool->context = context;
  pool->first.item = SIZE_MAX;
  pool->first.status = CM_OK;
  meter_start(pool->job, is_kept_serial(pool->job, pool->workers), &pool->meter);
  pool->end.item += count;
  wake_room(&pool->idle);
  take_items(pool, 0);
  wait_until(&pool->joining, is_done, pool);
  meter_stop(&pool->meter);
  return pool->first.status;
}

static void serve(void *context, size_t worker) {
  worker_pool *pool = context;
  if (worker == 0) {
    pool->status = pool->user(pool->user_context, pool);
    pool->closed = true;
    wake_room(&pool->idle);
  }
  while (!pool->closed) {
    take_items(pool, worker);
    wait_until(&pool->idle, has_news, pool);
  }
}

cm_status pool_run(job *job, size_t workers, pool_user *user, void *context) {
  worker_pool pool = {
      job, workers, user, context, .first = NO_FAILURE, .idle = EMPTY_ROOM, .joining = EMPTY_ROOM};
  run_team(job, workers, serve, &pool);
  return pool.status;
}
