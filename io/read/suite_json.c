#include "io/read/suite_json.h"

#include <jansson.h>

#include "base/map.h"

/* The first row holds the headings, and grows as new keys are met. */
typedef struct flattener {
  arena *arena;
  map positions;
  grid *rows;
  buffer place;
} flattener;

static const char *cell_text(arena *arena, const json_t *value) {
  if (json_is_string(value))
    return text_copy(arena, slice_of(json_string_value(value)));
  if (json_is_boolean(value))
    return json_is_true(value) ? "true" : "false";
  buffer text = {.arena = arena};
  char *number = json_is_number(value) ? buffer_room(&text, 64) : NULL;
  if (number)
    text.size = json_dumpb(value, number, 64, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
  for (size_t i = 0; i < json_array_size(value); i++)
    if (json_is_string(json_array_get(value, i)))
      buffer_format(&text, "%s%s", i ? " " : "", json_string_value(json_array_get(value, i)));
  return buffer_string(&text);
}

/* `group` keeps a parameter called "id" apart from the test's. */
static cm_status set_cell(flattener *table, const char *group, const char *key,
                          const json_t *value) {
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
  NEED(cells->items[at] = cell_text(table->arena, value));
  return CM_OK;
}

static cm_status add_test(flattener *table, json_t *test, uint32_t line) {
  PUSH(table->arena, *table->rows, (grid_row){.line = line});
  const char *key, *inner_key;
  json_t *value, *inner_value;
  json_object_foreach (test, key, value) {
    json_object_foreach (value, inner_key, inner_value) {
      TRY(set_cell(table, "+", inner_key, inner_value));
    }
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
  uint32_t number = 1;
  for (slice rest = {file->text, file->size}, line; slice_split(&rest, '\n', &line); number++) {
    if (!slice_trim(line).size)
      continue;
    json_error_t error;
    json_t *test = json_loadb(line.start, line.size, JSON_REJECT_DUPLICATES, &error);
    if (!json_is_object(test)) {
      const char *why = test ? "it is no object" : error.text;
      json_decref(test);
      return invalid(job, ((location){file, number, 0}),
                     "expected a test as one JSON object on a line: %s", why);
    }
    cm_status status = add_test(&table, test, number);
    json_decref(test);
    TRY(status);
    TRY(job_poll(job));
  }
  return CM_OK;
}
