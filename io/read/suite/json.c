#include "io/read/suite/json.h"

#include "base/map.h"
#include "io/read/suite/json_lines.h"

/* The first row holds the headings, and grows as new keys are met. */
typedef struct flattener {
  arena *arena;
  map positions;
  grid *rows;
  buffer place;
} flattener;

/* A list of names stands between spaces, as in CSV. */
static const char *cell_text(arena *arena, const json_t *value) {
  if (!json_is_array(value))
    return json_scalar_text(arena, value);
  buffer text = {.arena = arena};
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

static cm_status add_test(void *context, json_t *test, location where) {
  flattener *table = context;
  PUSH(table->arena, *table->rows, (grid_row){.line = where.line});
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
  return visit_json_lines(job, file, add_test, &table);
}
