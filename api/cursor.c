/* Pulling tests from a strategy, which pushes them. It runs as a coroutine: on a thread of its own,
   but only while the caller waits in cm_cursor_next. */
#include "api/produce.h"
#include "api/suite.h"

/* Batches start small, so that the first tests come soon, and double up to so many cells and steps,
   at which changing threads costs next to nothing. */
enum { FIRST_BATCH_ITEMS = 1 << 10, LARGEST_BATCH_ITEMS = 1 << 16, ITEMS_PER_TEST = 4 };

typedef enum cursor_turn { TURN_CALLER, TURN_STRATEGY } cursor_turn;

struct cm_cursor {
  cm_job *handle;
  request request;
  cm_suite *batch;
  size_t items, most_items; /* in the batch */
  pthread_t thread;
  pthread_mutex_t lock;
  pthread_cond_t turn_changed;
  cursor_turn turn;
  bool started, closing, finished;
  cm_status status; /* of the strategy, once it is finished */
};

static void give_turn(cm_cursor *cursor, cursor_turn other) {
  pthread_mutex_lock(&cursor->lock);
  cursor->turn = other;
  pthread_cond_signal(&cursor->turn_changed);
  pthread_mutex_unlock(&cursor->lock);
}

static void await_turn(cm_cursor *cursor, cursor_turn own) {
  pthread_mutex_lock(&cursor->lock);
  while (cursor->turn != own)
    pthread_cond_wait(&cursor->turn_changed, &cursor->lock);
  pthread_mutex_unlock(&cursor->lock);
}

/* ---- The strategy's side ------------------------------------------------------------------- */

static cm_status add_test(void *context, const test *test) {
  cm_cursor *cursor = context;
  if (cursor->closing)
    return CM_STOP;
  TRY(suite_append(cursor->batch, test));
  cursor->items += ITEMS_PER_TEST + cursor->batch->tests.width + test->step_count;
  if (cursor->items < cursor->most_items)
    return CM_OK;
  give_turn(cursor, TURN_CALLER);
  await_turn(cursor, TURN_STRATEGY);
  return cursor->closing ? CM_STOP : job_poll(cursor->request.job);
}

static cm_status add_tests(void *context, const batch *batch, arena *scratch, const buffer *bytes) {
  (void)bytes;
  return batch_visit(batch, ((cm_cursor *)context)->request.columns, scratch, add_test, context);
}

static void *run_strategy(void *context) {
  cm_cursor *cursor = context;
  cursor->status =
      produce_stream(&cursor->request, &(sink){cursor, .commit = add_tests, .unhurried = true});
  cursor->finished = true;
  give_turn(cursor, TURN_CALLER);
  return NULL;
}

/* ---- The caller's side --------------------------------------------------------------------- */

cm_status cm_cursor_open(cm_job *job, const cm_model *model, cm_cursor **cursor) {
  cm_suite *batch = NULL;
  request request;
  cm_status status = suite_open_for_strategy(job, model, &request, &batch);
  *cursor = status == CM_OK ? arena_alloc(batch->arena, 1, sizeof **cursor) : NULL;
  if (!*cursor)
    return suite_end_call(job, status == CM_OK ? CM_NO_MEMORY : status, &batch);
  **cursor = (cm_cursor){job,
                         request,
                         batch,
                         .most_items = FIRST_BATCH_ITEMS / 2,
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .turn_changed = PTHREAD_COND_INITIALIZER};
  job->has_cursor = true;
  job->whole.job = NULL; /* the call goes on in another thread */
  return CM_OK;
}

static void end_call(cm_cursor *cursor) {
  cursor->handle->has_cursor = false;
  cursor->status = call_end(cursor->handle, cursor->status);
}

/* Until the batch is full or the strategy is finished. */
static void resume(cm_cursor *cursor) {
  cursor->handle->answers.error = NULL; /* of a call that was refused meanwhile */
  give_turn(cursor, TURN_STRATEGY);
  if (!cursor->started && pthread_create(&cursor->thread, NULL, run_strategy, cursor) != 0) {
    cursor->finished = true;
    cursor->status = CM_NO_MEMORY;
    end_call(cursor);
    return;
  }
  cursor->started = true;
  await_turn(cursor, TURN_CALLER);
  if (cursor->finished) {
    pthread_join(cursor->thread, NULL);
    end_call(cursor);
  }
}

cm_status cm_cursor_next(cm_cursor *cursor, cm_suite **batch) {
  suite *tests = &cursor->batch->tests;
  arena_clear(tests->arena);
  *tests = (suite){tests->arena, .width = tests->width};
  cursor->items = 0;
  cursor->most_items = MIN(2 * cursor->most_items, LARGEST_BATCH_ITEMS);
  if (!cursor->finished)
    resume(cursor);
  *batch = cursor->status == CM_OK && tests->tests.count ? cursor->batch : NULL;
  return cursor->status;
}

void cm_cursor_close(cm_cursor *cursor) {
  if (!cursor)
    return;
  cursor->closing = true;
  if (!cursor->started && !cursor->finished)
    end_call(cursor);
  else if (!cursor->finished)
    resume(cursor);
  cm_suite_free(cursor->batch);
}
