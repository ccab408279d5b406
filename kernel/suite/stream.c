#include "kernel/suite/stream.h"

#include <stdalign.h>

#include "base/bits.h"
#include "partition/workers.h"

enum { CELLS_IN_A_BATCH = 1 << 16, TESTS_IN_A_BATCH = 2048, BATCHES_WORTH_THREADS = 8 };

typedef struct lane {
  alignas(CACHE_LINE) arena *scratch;
  batch batch;
  buffer bytes; /* outlives the scratch, so that it stays in the worker's cache */
} lane;

typedef struct stream {
  job *job;
  const batch_source *source;
  const sink *out;
  range window;
  lane *lanes;
  _Atomic uint64_t numbered;
} stream;

static cm_status claim(void *context, size_t item, size_t worker) {
  (void)item;
  const stream *flow = context;
  if (flow->numbered >= flow->window.count)
    return CM_STOP;
  return flow->source->claim(flow->source->context, worker);
}

static cm_status fill(void *context, size_t item, size_t worker) {
  (void)item;
  const stream *flow = context;
  lane *own = &flow->lanes[worker];
  arena_clear(own->scratch);
  own->batch = (batch){0};
  own->bytes.size = 0;
  return flow->source->fill(flow->source->context, worker, own->scratch, &own->batch);
}

static cm_status number(void *context, size_t item, size_t worker) {
  (void)item;
  stream *flow = context;
  batch *next = &flow->lanes[worker].batch;
  uint64_t done = flow->numbered, end = MIN(flow->source->expected, flow->window.count);
  if (done >= flow->window.count)
    return CM_STOP;
  next->count = MIN(next->count, flow->window.count - done);
  next->first_id = flow->window.first + done + 1;
  next->expected = end;
  flow->numbered = done + next->count;
  return progress(flow->job, "generating", end ? MIN((double)done / (double)end, 1) : -1);
}

static cm_status encode(void *context, size_t item, size_t worker) {
  (void)item;
  const stream *flow = context;
  lane *own = &flow->lanes[worker];
  if (own->batch.count && flow->out->encode)
    TRY(flow->out->encode(flow->out->context, &own->batch, own->scratch, &own->bytes));
  return buffer_status(&own->bytes);
}

static cm_status commit(void *context, size_t item, size_t worker) {
  (void)item;
  const stream *flow = context;
  lane *own = &flow->lanes[worker];
  if (!own->batch.count)
    return CM_OK;
  return flow->out->commit(flow->out->context, &own->batch, own->scratch, &own->bytes);
}

cm_status stream_batches(job *job, const batch_source *source, range window, const sink *out) {
  static const stage stages[] = {
      {claim, true}, {fill, false}, {number, true}, {encode, false}, {commit, true}};
  size_t workers = out->unhurried ? 1 : MAX(source->workers, 1);
  stream flow = {job, source, out, window, NULL, 0};
  arena *memory;
  NEED(memory = arena_child(job->arena));
  ALLOC(memory, flow.lanes, workers);
  for (size_t i = 0; i < workers; i++) {
    NEED(flow.lanes[i].scratch = arena_child(memory));
    NEED(flow.lanes[i].bytes.arena = arena_child(memory));
  }
  TRY(pipeline_run(job, workers, stages, COUNT_OF(stages), &flow));
  arena_free(memory);
  return CM_OK;
}

typedef struct indexed {
  test_filler *fill;
  const void *context;
  size_t width, batch_size;
  range left;
  range *claimed;
} indexed;

static cm_status claim_indexes(void *context, size_t worker) {
  indexed *tests = context;
  range piece = {tests->left.first, MIN(tests->left.count, tests->batch_size)};
  tests->claimed[worker] = piece;
  tests->left = (range){piece.first + piece.count, tests->left.count - piece.count};
  return piece.count ? CM_OK : CM_STOP;
}

static cm_status fill_indexes(void *context, size_t worker, arena *scratch, batch *batch) {
  const indexed *all = context;
  range piece = all->claimed[worker];
  test *tests;
  cell *cells;
  ALLOC(scratch, tests, piece.count);
  ALLOC(scratch, cells, piece.count * all->width);
  for (size_t i = 0; i < piece.count; i++)
    tests[i].cells = cells + i * all->width;
  batch->count = piece.count;
  batch->tests = tests;
  return all->fill(all->context, piece.first, piece.count, scratch, tests);
}

cm_status stream_tests(const request *request, uint64_t total, test_filler *fill,
                       const void *context, const sink *out) {
  size_t width = request->columns->count;
  size_t batch_size = MIN(CELLS_IN_A_BATCH / (width + 1) + 1, TESTS_IN_A_BATCH);
  range window = part_window(out->part, total);
  size_t workers =
      window.count / batch_size < BATCHES_WORTH_THREADS ? 1 : usable_workers(request->job);
  indexed tests = {fill, context, width, batch_size, window, NULL};
  ALLOC(request->job->arena, tests.claimed, workers);
  batch_source source = {&tests, workers, window.count, claim_indexes, fill_indexes};
  return stream_batches(request->job, &source, window, out);
}

cm_status send_tests(const sink *out, const suite *tests) {
  if (!tests->tests.count)
    return CM_OK;
  batch all = {tests->tests.count, tests->tests.items[0].id, .tests = tests->tests.items};
  buffer bytes = {.arena = tests->arena};
  if (out->encode)
    TRY(out->encode(out->context, &all, tests->arena, &bytes));
  TRY(buffer_status(&bytes));
  return out->commit(out->context, &all, tests->arena, &bytes);
}
