#include "io/read/suite/header.h"

#include "io/read/suite/cell.h"
#include "io/read/suite/json.h"
#include "io/read/suite/rows.h"

enum { ROWS_SEARCHED = 30 };

typedef struct headings {
  arena *arena;
  map exact, loose;
} headings;

/* People type "Proxy port" for proxy_port. */
static const char *loose_key(arena *arena, const char *text) {
  char *key = text_fold(arena, slice_trim(slice_of(text))), *end = key;
  for (const char *at = key; key && *at; at++)
    if (!strchr(" _-\n", *at))
      *end++ = *at;
  if (key)
    *end = '\0';
  return key;
}

static cm_status add_loose(headings *names, const char *text, uint32_t column) {
  const char *key;
  NEED(key = loose_key(names->arena, text));
  return *key ? map_intern(&names->loose, slice_of(key), &column) : CM_OK;
}

static cm_status list_headings(const request *request, headings *names) {
  const layout *columns = request->columns;
  for (uint32_t i = 0; i < columns->count; i++) {
    TRY(map_intern(&names->exact, slice_of(columns->items[i].name), &(uint32_t){i}));
    if (!request->model->params.case_sensitive)
      TRY(add_loose(names, columns->items[i].name, i));
  }
  for (uint32_t i = 0; i < columns->count; i++)
    if (columns->items[i].description)
      TRY(add_loose(names, columns->items[i].description, i));
  return CM_OK;
}

/* Exact names come first, and the first position last: a parameter may be called "id", as our first
 * column is. */
static cm_status match_row(const headings *names, const grid_row *row, size_t width,
                           uint32_t *positions, bool *used, size_t *matched) {
  *matched = 0;
  memset(positions, 0xFF, width * sizeof *positions);
  for (int loosely = 0; loosely < 2; loosely++)
    for (size_t step = 1; step <= row->cells.count; step++) {
      size_t at = step % row->cells.count;
      const char *key = row->cells.items[at];
      if (used[at])
        continue;
      if (loosely)
        NEED(key = loose_key(names->arena, key));
      uint32_t column = map_find(loosely ? &names->loose : &names->exact, slice_of(key));
      if (column != NO_INDEX && positions[column] == NO_INDEX) {
        positions[column] = (uint32_t)at;
        used[at] = true;
        ++*matched;
      }
    }
  return CM_OK;
}

/* The columns that we write beside the model's. */
static void claim_remarks(const request *request, const grid_row *row, bool *used,
                          suite_header *header) {
  header->id = header->name = header->any = header->validity = NO_INDEX;
  if (request->settings->as_pict)
    return;
  header->id = claim_heading(row, used, "id");
  header->name = claim_heading(row, used, "name");
  if (request->model->kind == CM_PARAMS) {
    claim_heading(row, used, "negative");
    return;
  }
  header->any = claim_heading(row, used, "any");
  header->validity = claim_heading(row, used, "validity");
  claim_heading(row, used, "rule");
  claim_heading(row, used, "purpose");
}

static cm_status report_strays(const request *request, const headings *names, location where,
                               const grid_row *row, const bool *used) {
  for (size_t at = 0; at < row->cells.count; at++) {
    const char *heading = row->cells.items[at];
    if (used[at] || !*heading)
      continue;
    const char *key;
    NEED(key = loose_key(names->arena, heading));
    if (map_find(&names->exact, slice_of(heading)) != NO_INDEX ||
        (!request->settings->as_pict && map_find(&names->loose, slice_of(key)) != NO_INDEX))
      return invalid(request->job, where, "two columns are called '%s'; remove one", heading);
    if (request->settings->as_pict)
      warn(request->job, "unknown-column", where, "the model has no '%s'; its column is ignored",
           heading);
  }
  return CM_OK;
}

static cm_status report_missing(const request *request, location where, const grid_row *row,
                                const bool *used, const uint32_t *positions, header_use use) {
  job *job = request->job;
  for (size_t i = 0; i < request->columns->count && !request->settings->as_pict; i++) {
    const column *each = &request->columns->items[i];
    bool is_record = use == HEADER_OF_RECORDS;
    if (positions[i] != NO_INDEX || (is_record && each->expected))
      continue;
    nearest guess = {.wanted = slice_of(each->name)};
    for (size_t at = 0; at < row->cells.count; at++)
      if (!used[at])
        nearest_offer(&guess, row->cells.items[at]);
    if (is_record ? !record_may_lack(request->model, i) : use == HEADER_OF_TESTS && !each->expected)
      return guess.best ? invalid(job, where, "there is no column '%s'; is it '%s'?", each->name,
                                  guess.best)
                        : invalid(job, where, "there is no column '%s'; add one", each->name);
    if (guess.best)
      warn(job, "unknown-column", where, "the column '%s' is ignored; did you mean '%s'?",
           guess.best, each->name);
  }
  return CM_OK;
}

cm_status find_header(const request *request, const source *file, const grid *rows, header_use use,
                      suite_header *header) {
  arena *arena = request->job->arena;
  size_t width = request->columns->count, most = 0, matched;
  headings names = {arena, {.arena = arena}, {.arena = arena}};
  bool *used;
  *header = (suite_header){0};
  TRY(list_headings(request, &names));
  ALLOC(arena, header->columns, width);
  /* Keys are a header for certain, even if the model has none of them. */
  bool is_first = request->settings->as_pict ||
                  (use == HEADER_OF_RECORDS && (!*file->text || holds_json_tests(file)));
  for (size_t i = 0; i < MIN(rows->count, is_first ? 1 : ROWS_SEARCHED); i++) {
    ALLOC(arena, used, rows->items[i].cells.count);
    TRY(match_row(&names, &rows->items[i], width, header->columns, used, &matched));
    header->row = matched > most ? i : header->row;
    most = MAX(most, matched);
  }
  const grid_row *row = &rows->items[header->row];
  location where = {file, row->line, 0};
  if (!most && !is_first)
    return invalid(request->job, where,
                   "no row names the model's columns, such as '%s'; a suite is JSONL, our XML, or "
                   "CSV or TSV with a header",
                   width ? request->columns->items[0].name : "");
  ALLOC(arena, used, row->cells.count);
  TRY(match_row(&names, row, width, header->columns, used, &matched));
  claim_remarks(request, row, used, header);
  TRY(find_other_columns(arena, row, used, &header->others));
  TRY(report_strays(request, &names, where, row, used));
  return report_missing(request, where, row, used, header->columns, use);
}

void warn_of_long_row(job *job, const source *file, const grid_row *header, const grid_row *end) {
  for (const grid_row *row = header + 1; row < end; row++)
    for (size_t at = header->cells.count; at < row->cells.count; at++)
      if (*row->cells.items[at]) {
        warn(job, "unknown-column", (location){file, row->line, 0},
             "'%s' stands past the last heading, and is ignored; quote a cell that holds the "
             "separator",
             row->cells.items[at]);
        return;
      }
}
