#include "io/read/suite/value_columns.h"

#include <strings.h>

#include "io/read/suite/json.h"

enum { HEADER_ROWS_SEARCHED = 30 };

/* The "child" of "Fare = child", or NULL. */
static const char *value_in_heading(const char *heading, const char *action) {
  size_t size = strlen(action);
  bool named = strncasecmp(heading, action, size) == 0 && strncmp(heading + size, " = ", 3) == 0;
  return named ? heading + size + 3 : NULL;
}

static bool is_model_column(const layout *columns, const char *heading) {
  for (size_t i = 0; i < columns->count; i++)
    if (slice_is_word(slice_of(heading), columns->items[i].name))
      return true;
  return false;
}

/* Leaves `places` empty if the row has a heading of just the action's name. */
static cm_status find_value_columns(const request *request, const grid_row *header,
                                    const char *action, index_list *places) {
  places->count = 0;
  for (uint32_t at = 0; at < header->cells.count; at++) {
    const char *heading = header->cells.items[at];
    if (slice_is_word(slice_of(heading), action)) {
      places->count = 0;
      break;
    }
    if (value_in_heading(heading, action) && !is_model_column(request->columns, heading))
      PUSH(request->job->arena, *places, at);
  }
  return CM_OK;
}

/* The value that is marked; none if all are denied; "?" if some are left open. A cell that is no
   mark, and a second mark, give a text that no action has, so that they are reported. */
static const char *joined_cell(arena *arena, const grid_row *header, const grid_row *row,
                               const char *action, const index_list *places) {
  const char *marked = NULL;
  size_t denied = 0;
  for (size_t i = 0; i < places->count; i++) {
    const char *text = grid_cell(row, places->items[i]),
               *heading = header->cells.items[places->items[i]];
    bool holds;
    if (!*text || strcmp(text, "?") == 0)
      continue;
    if (!read_boolean(slice_of(text), &holds))
      return text_format(arena, "%s: %s", value_in_heading(heading, action), text);
    if (holds && marked)
      return text_format(arena, "%s and %s", marked, value_in_heading(heading, action));
    marked = holds ? value_in_heading(heading, action) : marked;
    denied += !holds;
  }
  return marked ? marked : denied == places->count ? NULL_CELL : "?";
}

static void fill_places(const grid_row *row, const index_list *places, const char *first) {
  for (size_t i = 0; i < places->count && places->items[i] < row->cells.count; i++)
    row->cells.items[places->items[i]] = i == 0 ? first : "";
}

static cm_status join_columns(arena *arena, const grid_row *header, const grid_row *end,
                              const char *action, const index_list *places) {
  for (const grid_row *row = end; row-- > header;) {
    const char *joined = action;
    /* Joined shards repeat the header. A remark below the tests has nothing in these columns. */
    if (!grid_rows_equal(row, header))
      NEED(joined = joined_cell(arena, header, row, action, places));
    bool remark = strcmp(joined, "?") == 0 && !*grid_cell(row, 1);
    fill_places(row, places, remark ? "" : joined);
  }
  return CM_OK;
}

cm_status join_value_columns(const request *request, const grid *rows) {
  const layout *columns = request->columns;
  index_list places = {0};
  if (request->model->kind != CM_SPEC || request->model->spec.sort == SPEC_PLAIN)
    return CM_OK;
  for (size_t i = request->model->spec.first_effect; i < columns->count; i++)
    for (size_t row = 0; row < MIN(rows->count, HEADER_ROWS_SEARCHED); row++) {
      TRY(find_value_columns(request, &rows->items[row], columns->items[i].name, &places));
      if (places.count == 0)
        continue;
      TRY(join_columns(request->job->arena, &rows->items[row], rows->items + rows->count,
                       columns->items[i].name, &places));
      break;
    }
  return CM_OK;
}
