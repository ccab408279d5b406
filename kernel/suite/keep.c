#include "kernel/suite/keep.h"

#include <assert.h>

#include "kernel/suite/stream.h"

cm_status keep_valid_tests(const kind_row *kind, const strategy_row *strategy, const suite *old,
                           request *request) {
  job *job = request->job;
  size_t offered = old->tests.count;
  const char **reasons;
  suite *kept;
  ALLOC(job->arena, reasons, offered);
  ALLOC(job->arena, kept, 1);
  *kept = (suite){job->arena, old->width, .other_columns = old->other_columns};
  for (size_t i = 0; i < offered; i++)
    request->last_id = MAX(request->last_id, old->tests.items[i].id);
  TRY((strategy->screen ? strategy->screen : kind->screen)(request, old, reasons));
  for (size_t i = 0; i < offered; i++) {
    test valid = old->tests.items[i];
    if (reasons[i]) {
      warn_about(job, "dropped-test", NOWHERE, ABOUT({"test", id_of_test(old, i).text, reasons[i]}),
                 "kept %s is dropped: %s", name_of_test(old, i).text, reasons[i]);
      continue;
    }
    valid.id = valid.id ? valid.id : ++request->last_id;
    PUSH(job->arena, kept->tests, valid);
  }
  request->kept = kept;
  summarize(job, "%s of %s kept", grouped(kept->tests.count).text, grouped(offered).text);
  return CM_OK;
}

static void put_result(buffer *text, const layout *columns, const test *made, size_t index) {
  const column *result = &columns->items[index];
  cell value = made->cells[index];
  buffer_text(text, text->size ? ", " : "it now expects ");
  if (value == CELL_NULL)
    buffer_format(text, "%s to be empty", result->name);
  else if (result->type == COLUMN_BOOLEAN && value != CELL_NONE)
    buffer_format(text, "%s%s", value ? "" : "no ", result->name);
  else
    buffer_format(text, "%s = %s", result->name, test_text(columns, made, index));
}

void restore_spellings(const request *request, suite *tests) {
  const suite *kept = request->kept;
  for (size_t i = 0; kept && i < kept->tests.count; i++)
    for (size_t c = 0; c < kept->width; c++)
      if (cells_agree(request->columns, &kept->tests.items[i], &tests->tests.items[i], c))
        tests->tests.items[i].cells[c] = kept->tests.items[i].cells[c];
}

cm_status report_corrections(const request *request, suite *tests) {
  restore_spellings(request, tests);
  const suite *kept = request->kept;
  buffer changes = {.arena = request->job->arena};
  for (size_t i = 0; kept && i < kept->tests.count; i++) {
    const test *old = &kept->tests.items[i];
    test *made = &tests->tests.items[i];
    assert(i < tests->tests.count && made->id == old->id);
    changes.size = 0;
    for (size_t c = 0; c < kept->width; c++) {
      const column *each = &request->columns->items[c];
      if (each->expected && old->cells[c] != CELL_NONE &&
          !cells_agree(request->columns, old, made, c))
        put_result(&changes, request->columns, made, c);
    }
    made->flaw = NULL;
    NEED(buffer_string(&changes));
    const char *reason = old->flaw ? old->flaw : changes.bytes;
    if (*reason)
      warn_about(request->job, "corrected-test", NOWHERE,
                 ABOUT({"test", id_of_test(kept, i).text, reason}), "kept %s is corrected: %s",
                 name_of_test(kept, i).text, reason);
  }
  return CM_OK;
}

/* Stands between a streamer, which makes its whole suite, and a sink that wants a part. */
typedef struct repeat_filter {
  const request *request;
  const sink *out;
  map known; /* the keys of the first tests */
  buffer key;
  range window;
  uint64_t position, last_id;
  suite passing;
} repeat_filter;

static slice key_of(const repeat_filter *filter) {
  return (slice){filter->key.bytes, filter->key.size};
}

static cm_status pass(repeat_filter *filter, test next) {
  next.id = next.id ? next.id : ++filter->last_id;
  bool wanted = filter->position++ - filter->window.first < filter->window.count;
  return wanted && filter->out ? suite_add_copy(&filter->passing, &next) : CM_OK;
}

static cm_status pass_if_new(void *context, const test *made) {
  repeat_filter *filter = context;
  test next = *made;
  next.id = 0;
  TRY(put_test_key(filter->request->columns, made, &filter->key));
  return map_find(&filter->known, key_of(filter)) == NO_INDEX ? pass(filter, next) : CM_OK;
}

static cm_status send_passing(repeat_filter *filter) {
  if (filter->out)
    TRY(send_tests(filter->out, &filter->passing));
  return filter->position < filter->window.first + filter->window.count ? CM_OK : CM_STOP;
}

static cm_status filter_batch(void *context, const batch *batch, arena *scratch,
                              const buffer *bytes) {
  (void)bytes;
  repeat_filter *filter = context;
  filter->passing = (suite){.arena = scratch, .width = filter->request->columns->count};
  TRY(batch_visit(batch, filter->request->columns, scratch, pass_if_new, filter));
  return send_passing(filter);
}

/* Without `out` it only counts, as far as the window's end. */
static cm_status run_filter(repeat_filter *filter, const suite *first, suite_streamer *stream,
                            range window, const sink *out) {
  const request *request = filter->request;
  filter->out = out;
  filter->window = window;
  filter->position = 0;
  filter->last_id = request->last_id;
  filter->passing = (suite){.arena = filter->known.arena, .width = first->width};
  for (size_t i = 0; i < first->tests.count; i++)
    TRY(pass(filter, first->tests.items[i]));
  cm_status status = send_passing(filter);
  if (status != CM_OK)
    return status == CM_STOP ? CM_OK : status;
  return stream(request,
                &(sink){filter, .commit = filter_batch, .unhurried = out && out->unhurried});
}

/* A shard's place depends on how many tests are repeats, which only a pass over them tells. */
static cm_status count_for_shard(repeat_filter *filter, const suite *first,
                                 const strategy_row *strategy, uint64_t *total) {
  job *job = filter->request->job;
  natural size = {0};
  if (*total == UINT64_MAX && strategy->size)
    TRY(strategy->size(filter->request, &size));
  if (natural_clamp(&size) > UINT32_MAX)
    return refuse(job, NOWHERE, "the suite is too large to shard with --keep; add --limit");
  size_t summary = job->summary.size;
  TRY(run_filter(filter, first, strategy->stream, (range){0, *total}, NULL));
  job->summary.size = summary;
  *total = filter->position;
  return CM_OK;
}

cm_status stream_after(const request *request, const suite *first, const strategy_row *strategy,
                       const sink *out) {
  arena *arena;
  NEED(arena = arena_child(request->job->arena));
  repeat_filter filter = {request, .known.arena = arena, .key.arena = arena};
  for (uint32_t i = 0; i < first->tests.count; i++) {
    TRY(put_test_key(request->columns, &first->tests.items[i], &filter.key));
    TRY(map_intern(&filter.known, key_of(&filter), &(uint32_t){i}));
  }
  uint64_t total = part_limit(out->part);
  if (out->part.shard.count > 1)
    TRY(count_for_shard(&filter, first, strategy, &total));
  TRY(run_filter(&filter, first, strategy->stream, part_window(out->part, total), out));
  arena_free(arena);
  return CM_OK;
}
