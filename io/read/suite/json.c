#include "io/read/suite/json.h"

#include "base/map.h"

const char NULL_CELL[1] = "", EMPTY_TEXT_CELL[1] = "";

bool holds_json_tests(const source *file) {
  return file->text[strspn(file->text, " \t\n")] == '{' || is_document(file);
}

/* Jansson reads a number into 64 bits, so one that is longer is handed to it as a string. Those in
   lists stay numbers. The result is the line itself if there are none. */
static slice quote_long_numbers(slice line, buffer *copy) {
  enum { EXACT_DIGITS = 15 };
  size_t copied = 0, depth = 0;
  bool quoted = false;
  copy->size = 0;
  for (size_t at = 0; at < line.size; at++) {
    char byte = line.start[at];
    at += quoted && byte == '\\';
    quoted ^= byte == '"';
    if (quoted)
      continue;
    depth += (size_t)((byte == '[') - (byte == ']'));
    size_t size =
        depth || !strchr("-0123456789", byte) ? 0 : strspn(line.start + at, "-0123456789.eE+");
    if (size > EXACT_DIGITS) {
      buffer_add(copy, line.start + copied, at - copied);
      buffer_format(copy, "\"%.*s\"", (int)size, line.start + at);
      copied = at + size;
    }
    at += size - (size > 0);
  }
  if (!copied)
    return line;
  buffer_add(copy, line.start + copied, line.size - copied);
  return (slice){copy->bytes, copy->size};
}

cm_status visit_json_tests(job *job, const source *file, json_test_visitor *visit, void *context) {
  if (is_document(file))
    return visit_document_tests(job, file, visit, context);
  location where = {file, 1, 0};
  buffer copy = {.arena = job->arena};
  for (slice rest = {file->text, file->size}, line; slice_split(&rest, '\n', &line); where.line++) {
    if (!slice_trim(line).size)
      continue;
    line = quote_long_numbers(line, &copy);
    TRY(buffer_status(&copy));
    json_error_t error;
    json_t *object = json_loadb(line.start, line.size, JSON_REJECT_DUPLICATES, &error);
    cm_status status = json_is_object(object)
                           ? visit(context, object, where)
                           : invalid(job, where, "expected a test as one JSON object on a line: %s",
                                     object ? "it is no object" : error.text);
    json_decref(object);
    TRY(status);
    TRY(job_poll(job));
  }
  return CM_OK;
}

/* The first row holds the headings, and grows as new keys are met. */
typedef struct flattener {
  arena *arena;
  map positions;
  grid *rows;
  buffer place;
} flattener;

/* A result's list stays JSON. Any other is of names, which stand between spaces, as in CSV. */
static const char *cell_text(arena *arena, json_t *value, bool is_result) {
  if (json_is_string(value) && !json_string_length(value))
    return EMPTY_TEXT_CELL;
  if (!json_is_array(value) && !json_is_object(value))
    return json_is_null(value) ? NULL_CELL : json_scalar_text(arena, value);
  buffer text = {.arena = arena};
  if (is_result)
    return put_json_line(&text, json_incref(value)) == CM_OK
               ? text_copy(arena, (slice){text.bytes, text.size - 1})
               : NULL;
  for (size_t i = 0; i < json_array_size(value); i++)
    if (json_is_string(json_array_get(value, i)))
      buffer_format(&text, "%s%s", i ? " " : "", json_string_value(json_array_get(value, i)));
  return buffer_string(&text);
}

/* `group` keeps a parameter called "id" apart from the test's. */
static cm_status set_cell(flattener *table, const char *group, const char *key, json_t *value) {
  text_list *headings = &table->rows->items[0].cells;
  text_list *cells = &table->rows->items[table->rows->count - 1].cells;
  uint32_t at = (uint32_t)headings->count;
  table->place.size = 0;
  buffer_text(&table->place, group);
  buffer_text(&table->place, key);
  TRY(buffer_status(&table->place));
  TRY(map_intern(&table->positions, (slice){table->place.bytes, table->place.size}, &at));
  if (at == headings->count) {
    PUSH(table->arena, *headings, text_copy(table->arena, slice_of(key)));
    NEED(headings->items[at]);
  }
  RESERVE(table->arena, *cells, headings->count);
  while (cells->count <= at)
    PUSH(table->arena, *cells, "");
  NEED(cells->items[at] = cell_text(table->arena, value, *group == '+'));
  return CM_OK;
}

/* A structure's member is a column of its own, as in Applicant.Age. Jansson bounds the depth. */
static cm_status set_members(flattener *table, const char *path, json_t *structure) {
  const char *key, *name;
  json_t *value;
  json_object_foreach (structure, key, value) {
    NEED(name = path ? text_format(table->arena, "%s.%s", path, key) : key);
    TRY(set_cell(table, "+", name, value));
    if (json_is_object(value))
      TRY(set_members(table, name, value));
  }
  return CM_OK;
}

static bool is_our_group(const char *key) {
  return !strcmp(key, "causes") || !strcmp(key, "effects") || !strcmp(key, "values");
}

static cm_status add_test(void *context, json_t *test, location where) {
  flattener *table = context;
  PUSH(table->arena, *table->rows, (grid_row){.line = where.line});
  const char *key;
  json_t *value;
  json_object_foreach (test, key, value) {
    if (json_is_object(value))
      TRY(set_members(table, NULL, value));
    if (json_is_object(value) && !is_our_group(key))
      TRY(set_members(table, key, value));
  }
  json_object_foreach (test, key, value) {
    if (!json_is_object(value))
      TRY(set_cell(table, "-", key, value));
  }
  return CM_OK;
}

cm_status read_json_grid(job *job, arena *arena, const source *file, grid *rows) {
  flattener table = {arena, {.arena = arena}, rows, {.arena = arena}};
  *rows = (grid){0};
  PUSH(arena, *rows, (grid_row){.line = 1});
  PUSH(arena, rows->items[0].cells, "id");
  TRY(map_intern(&table.positions, slice_of("-id"), &(uint32_t){0}));
  TRY(visit_json_tests(job, file, add_test, &table));
  rows->count -= rows->count == 1;
  return CM_OK;
}
