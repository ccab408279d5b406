/* Records with the results that the model expects of them. A file streams through in chunks, each
   of which one worker reads, evaluates and encodes. */
#include <stdalign.h>

#include "api/choose.h"
#include "api/printer.h"
#include "api/record_results.h"
#include "api/suite.h"
#include "base/bits.h"
#include "base/held_messages.h"
#include "io/read/source.h"
#include "io/read/suite/chunks.h"
#include "io/read/suite/json.h"
#include "io/read/suite/records.h"
#include "io/write/file.h"
#include "partition/workers.h"

static const char STRATEGY[] = "evaluate";

/* One worker's chunk. A failure waits until its messages have been sent in their turn. */
typedef struct record_chunk {
  alignas(CACHE_LINE) arena *scratch;
  held_messages held;
  cm_status status;
  slice bytes;
  uint32_t lines;
  record_set records;
  batch batch;
  buffer encoded;
} record_chunk;

typedef struct record_stream {
  const request *request;
  record_model prepared;
  chunk_reader file;
  record_chunk *chunks;
  sink out;
  suite_shape shape;
  uint32_t shift; /* from the lines of the next chunk to those of the file */
  uint64_t count, left_out;
  bool drops_names;
} record_stream;

static cm_status claim(void *context, size_t item, size_t worker) {
  record_stream *stream = context;
  record_chunk *own = &stream->chunks[worker];
  (void)item;
  if (stream->file.taken && !chunks_remain(&stream->file))
    return CM_STOP;
  arena_clear(own->scratch);
  *own = (record_chunk){own->scratch, .encoded.arena = own->scratch};
  hold_messages(stream->request->job, own->scratch, &own->held);
  own->status = chunks_next(&own->held.job, &stream->file, &own->bytes);
  double size = (double)stream->file.size;
  return progress(stream->request->job, "evaluating",
                  size > 0 ? MIN((double)stream->file.taken / size, 1) : -1);
}

static cm_status read_and_compute(const record_stream *stream, record_chunk *own) {
  request request = *stream->request;
  const source *file;
  grid rows;
  request.job = &own->held.job;
  TRY(source_decode(request.job, own->scratch, stream->file.path, own->bytes,
                    request.settings->encoding, &file));
  own->lines = (uint32_t)file->line_starts.count - 1;
  TRY(read_suite_file(&request, file, &rows));
  TRY(read_records(&request, file, &rows, &own->records));
  return compute_records(&request, &stream->prepared, file, &own->records.tests);
}

static cm_status compute(void *context, size_t item, size_t worker) {
  const record_stream *stream = context;
  record_chunk *own = &stream->chunks[worker];
  (void)item;
  if (own->status == CM_OK)
    own->status = read_and_compute(stream, own);
  return CM_OK;
}

/* A batch numbers its tests without gaps, but a record that is left out has a position too. */
static void number_around_left_out(record_set *records, uint64_t first) {
  const index_list *left_out = &records->left_out;
  for (size_t i = 0, gaps = 0; left_out->count && i < records->tests.tests.count; i++) {
    test *record = &records->tests.tests.items[i];
    while (gaps < left_out->count && left_out->items[gaps] <= i)
      gaps++;
    record->id = record->id ? record->id : first + i + gaps;
  }
}

/* A record without an id gets its position. */
static cm_status number(void *context, size_t item, size_t worker) {
  record_stream *stream = context;
  record_chunk *own = &stream->chunks[worker];
  job *job = stream->request->job;
  (void)item;
  TRY(send_held_messages(job, &own->held, stream->file.preamble_lines, stream->shift));
  TRY(own->status);
  stream->shift += own->lines - stream->file.preamble_lines;
  stream->drops_names |= own->records.named && !stream->shape.named;
  uint64_t first = stream->count + stream->left_out + 1;
  number_around_left_out(&own->records, first);
  stream->left_out += own->records.left_out.count;
  const suite *tests = &own->records.tests;
  own->batch = (batch){tests->tests.count, first, .tests = tests->tests.items};
  stream->count += tests->tests.count;
  return CM_OK;
}

static cm_status encode(void *context, size_t item, size_t worker) {
  const record_stream *stream = context;
  record_chunk *own = &stream->chunks[worker];
  (void)item;
  if (stream->out.encode)
    TRY(stream->out.encode(stream->out.context, &own->batch, own->scratch, &own->encoded));
  return buffer_status(&own->encoded);
}

static cm_status commit(void *context, size_t item, size_t worker) {
  const record_stream *stream = context;
  record_chunk *own = &stream->chunks[worker];
  (void)item;
  return stream->out.commit(stream->out.context, &own->batch, own->scratch, &own->encoded);
}

/* The first chunk tells what the others start with, and whether there are names. */
static cm_status start_stream(const request *request, const char *path, record_stream *stream) {
  job *job = request->job;
  *stream = (record_stream){.request = request};
  TRY(prepare_records(request, &stream->prepared));
  TRY(chunks_open(job, path, &stream->file));
  ALLOC(job->arena, stream->chunks, 1);
  record_chunk *first = stream->chunks;
  NEED(first->scratch = arena_child(job->arena));
  TRY(claim(stream, 0, 0));
  TRY(compute(stream, 0, 0));
  if (first->status == CM_OK && chunks_remain(&stream->file))
    TRY(chunks_set_preamble(&stream->file, first->bytes,
                            stream->file.is_json ? 0 : first->records.header_lines));
  stream->shape.named = first->records.named;
  TRY(number(stream, 0, 0));
  stream->shape.last_id = chunks_remain(&stream->file) ? 9999999 : stream->count;
  for (size_t i = 0; i < first->batch.count; i++)
    stream->shape.last_id = MAX(stream->shape.last_id, first->batch.tests[i].id);
  return CM_OK;
}

static cm_status finish_stream(record_stream *stream) {
  static const stage stages[] = {
      {claim, true}, {compute, false}, {number, true}, {encode, false}, {commit, true}};
  job *job = stream->request->job;
  TRY(encode(stream, 0, 0));
  cm_status status = commit(stream, 0, 0);
  if (status != CM_OK || !chunks_remain(&stream->file))
    return status == CM_STOP ? CM_OK : status;
  size_t workers = usable_workers(job);
  ALLOC(job->arena, stream->chunks, workers);
  for (size_t i = 0; i < workers; i++)
    NEED(stream->chunks[i].scratch = arena_child(job->arena));
  return pipeline_run(job, workers, stages, COUNT_OF(stages), stream);
}

static void summarize_records(job *job, uint64_t count, uint64_t left_out) {
  job->results = count;
  if (!count && !left_out)
    warn(job, "empty-suite", NOWHERE, "there are no records");
  summarize(job, "%s record%s evaluated", grouped(count).text, plural(count));
  if (left_out)
    summarize(job, "%s left out", grouped(left_out).text);
}

typedef struct record_collector {
  job *job;
  const suite_format_row *format;
  suite tests;
} record_collector;

static cm_status collect(void *context, const batch *batch, arena *scratch, const buffer *bytes) {
  record_collector *into = context;
  (void)scratch, (void)bytes;
  if (into->tests.tests.count + batch->count > into->format->most_tests)
    return refuse(into->job, NOWHERE, "the %s format holds at most %s records; write csv or jsonl",
                  into->format->choice.name, grouped(into->format->most_tests).text);
  for (size_t i = 0; i < batch->count; i++) {
    test numbered = batch->tests[i];
    numbered.id = numbered.id ? numbered.id : batch->first_id + i;
    TRY(suite_add_copy(&into->tests, &numbered));
  }
  return CM_OK;
}

static cm_status write_whole(record_stream *stream, const suite_format_row *format,
                             const cm_output *output) {
  const request *request = stream->request;
  record_collector all = {request->job, format, .tests.width = request->columns->count};
  buffer bytes = {.arena = request->job->arena};
  NEED(all.tests.arena = arena_child(request->job->arena));
  stream->out = (sink){&all, .commit = collect};
  TRY(finish_stream(stream));
  stream->shape.named |= stream->drops_names;
  TRY(format->write(request, &stream->shape, &all.tests, &bytes));
  summarize_records(request->job, stream->count, stream->left_out);
  return call_write(output, &bytes);
}

static cm_status write_streaming(record_stream *stream, const suite_format_row *format,
                                 const cm_output *output) {
  job *job = stream->request->job;
  printer out;
  stream->shape.first = &stream->chunks->batch;
  TRY(printer_open(stream->request, &stream->shape, format->open, output, &out, &stream->out));
  TRY(finish_stream(stream));
  if (stream->drops_names && format->open != open_jsonl)
    warn(job, "dropped-ids", NOWHERE,
         "the first records have numbers for ids, so later ids that are no numbers got no column; "
         "write jsonl, which keeps them as names");
  summarize_records(job, stream->count, stream->left_out);
  return printer_close(job, &out);
}

static cm_status evaluate(cm_job *handle, const model *model, const char *path,
                          const cm_output *output) {
  request request;
  const suite_format_row *format;
  record_stream *stream;
  TRY(call_begin(handle, model, &request));
  request.strategy = STRATEGY;
  TRY(choose_suite_format(&request, output->name, &format));
  if (output->name && is_same_file(output->name, path))
    return invalid(request.job, NOWHERE,
                   "%s would lose the columns that the model does not use; name another file",
                   path);
  ALLOC(request.job->arena, stream, 1);
  TRY(start_stream(&request, path, stream));
  return (format->open ? write_streaming : write_whole)(stream, format, output);
}

cm_status cm_evaluate(cm_job *job, const cm_model *model, const char *path,
                      const cm_output *output) {
  return call_end(job, evaluate(job, model, path, output));
}

/* ---- Records in memory --------------------------------------------------------------------- */

/* The row has the id and the name, and then the model's columns. */
static cm_status fill_row(arena *arena, const map *columns, const cm_test *record, grid_row *row) {
  const char **cells = row->cells.items;
  for (size_t i = 0; i < row->cells.count; i++)
    cells[i] = "";
  if (record->id)
    NEED(cells[0] = text_format(arena, "%llu", (unsigned long long)record->id));
  cells[1] = record->name ? record->name : "";
  for (size_t i = 0; i < record->field_count; i++) {
    const char *value = record->fields[i].value;
    uint32_t column = map_find(columns, slice_of(record->fields[i].name));
    if (column != NO_INDEX)
      cells[2 + column] = !value ? NULL_CELL : *value ? value : EMPTY_TEXT_CELL;
  }
  return CM_OK;
}

static cm_status list_rows(const request *request, const cm_test *records, size_t count,
                           grid *rows) {
  arena *arena = request->job->arena;
  size_t width = request->columns->count + 2;
  map columns = {.arena = arena};
  for (uint32_t line = 0; line <= count; line++) {
    grid_row row = {{NULL, width, width}, line};
    ALLOC(arena, row.cells.items, width);
    PUSH(arena, *rows, row);
  }
  const char **header = rows->items[0].cells.items;
  header[0] = "id";
  header[1] = "name";
  for (uint32_t i = 0; i < request->columns->count; i++) {
    header[2 + i] = request->columns->items[i].name;
    TRY(map_intern(&columns, slice_of(header[2 + i]), &(uint32_t){i}));
    /* The model's own column of that name comes first. */
    header[1] = slice_is_word(slice_of(header[2 + i]), "name") ? "" : header[1];
  }
  for (size_t i = 0; i < count; i++)
    TRY(fill_row(arena, &columns, &records[i], &rows->items[i + 1]));
  return CM_OK;
}

static cm_status evaluate_tests(cm_job *handle, const model *model, const cm_test *given,
                                size_t count, cm_suite **made) {
  static const source in_memory = {"<records>", .text = ""};
  request request;
  grid rows = {0};
  record_set records;
  record_model prepared;
  TRY(call_begin(handle, model, &request));
  TRY(prepare_records(&request, &prepared));
  TRY(suite_open(handle, model, made));
  (*made)->strategy = STRATEGY;
  TRY(list_rows(&request, given, count, &rows));
  TRY(read_records(&request, &in_memory, &rows, &records));
  TRY(compute_records(&request, &prepared, &in_memory, &records.tests));
  for (size_t i = 0; i < records.tests.tests.count; i++) {
    test *record = &records.tests.tests.items[i];
    record->id = record->id ? record->id : record->line;
    TRY(suite_append(*made, record));
  }
  summarize_records(request.job, records.tests.tests.count, records.left_out.count);
  return CM_OK;
}

cm_status cm_evaluate_tests(cm_job *job, const cm_model *model, const cm_test *records,
                            size_t count, cm_suite **results) {
  *results = NULL;
  return suite_end_call(job, evaluate_tests(job, model, records, count, results), results);
}
