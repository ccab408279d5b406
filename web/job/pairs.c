/* The map of a suite's pairs. Values are numbered through all parameters, in the outline's order.

   Out: {"tests", "cut", "first": [[...]]}, where first[a][b], for b < a, is the position from 1 of
   the first test that holds both values; MISSING; or 0 where no pairwise suite needs them. */
#include <stdlib.h>

#include "web/bounds.h"
#include "web/job/events.h"
#include "web/job/task.h"

enum { MISSING = -1 };

typedef struct pair_map {
  size_t width, value_count;
  const cm_column *columns[MAPPED_VALUES];
  size_t first_value[MAPPED_VALUES]; /* the number of each parameter's */
  int32_t *first;                    /* a square, of which the lower triangle is used */
  int32_t tests;
  bool cut;
} pair_map;

static cm_status open_map(const cm_model *model, pair_map *map) {
  if (cm_model_kind(model) != CM_PARAMS || !cm_model_column_at(model, 1))
    return refuse(CM_INVALID, "pairs need two parameters; add another");
  for (const cm_column *each; (each = cm_model_column_at(model, map->width)); map->width++) {
    size_t first = map->value_count;
    for (size_t i = 0; i < each->own_value_count; i++)
      map->value_count += each->values[i].type != CM_NULL;
    if (map->value_count > MAPPED_VALUES)
      return refuse(CM_OVER_LIMIT, "the map shows at most %d values; use 'casemill coverage'",
                    MAPPED_VALUES);
    map->columns[map->width] = each;
    map->first_value[map->width] = first;
  }
  map->first = calloc(map->value_count * map->value_count + 1, sizeof *map->first);
  return map->first ? CM_OK : CM_NO_MEMORY;
}

/* Gives `mark` to those of the row's pairs that have none yet. A test that is to be rejected shows
   nothing about its other values, so only the pairs of its negative one count. */
static void mark_pairs(pair_map *map, const uint32_t *cells, int32_t mark) {
  size_t held[MAPPED_VALUES], count = 0, negative = SIZE_MAX;
  for (size_t i = 0; i < map->width; i++) {
    const cm_value *value = cells[i] == CM_NO_VALUE ? NULL : &map->columns[i]->values[cells[i]];
    if (!value || value->type == CM_NULL || map->columns[i]->expected)
      continue;
    if (value->negative)
      negative = count;
    held[count++] = map->first_value[i] + value->stands_for;
  }
  for (size_t a = 0; a < count; a++) {
    int32_t *row = map->first + held[a] * map->value_count;
    for (size_t b = 0; b < a; b++)
      if (row[held[b]] == 0 && (negative == SIZE_MAX || negative == a || negative == b))
        row[held[b]] = mark;
  }
}

/* Marks the pairs of the job's suite: each with its test's position, or all as missing. */
static cm_status mark_suite(cm_job *job, const cm_model *model, bool as_missing, pair_map *map) {
  cm_cursor *cursor;
  cm_suite *batch;
  uint32_t cells[MAPPED_VALUES];
  bool cut = false;
  cm_status status = cm_cursor_open(job, model, &cursor);
  while (status == CM_OK && !cut && (status = cm_cursor_next(cursor, &batch)) == CM_OK && batch)
    for (size_t i = 0; !cut && cm_suite_rows(batch, i, 1, NULL, cells); i++)
      if (as_missing)
        mark_pairs(map, cells, MISSING);
      else if (map->tests < MAPPED_TESTS)
        mark_pairs(map, cells, ++map->tests);
      else
        cut = map->cut = true;
  cm_cursor_close(cursor);
  return status;
}

/* The pairs that the constraints allow are exactly those of any pairwise suite. */
static cm_status find_missing(const cm_model *model, pair_map *map) {
  cm_job *job = task_job();
  if (!job)
    return CM_NO_MEMORY;
  cm_status status = cm_job_set(job, "strength", "2");
  if (status == CM_OK)
    status = cm_job_set(job, "effort", "0");
  if (status == CM_OK)
    status = mark_suite(job, model, true, map);
  cm_job_free(job);
  return status;
}

static json_t *describe_map(const pair_map *map) {
  json_t *rows = json_array();
  for (size_t a = 0; a < map->value_count; a++) {
    json_t *row = json_array();
    for (size_t b = 0; b < a; b++)
      json_array_append_new(row, json_integer(map->first[a * map->value_count + b]));
    json_array_append_new(rows, row);
  }
  return json_pack("{si sb so}", "tests", map->tests, "cut", map->cut, "first", rows);
}

cm_status map_pairs(const page_request *work) {
  pair_map map = {0};
  cm_status status = open_map(work->model, &map);
  if (status == CM_OK)
    status = mark_suite(work->job, work->model, false, &map);
  if (status == CM_OK)
    status = find_missing(work->model, &map);
  if (status == CM_OK)
    status = write_json(work->output, describe_map(&map));
  free(map.first);
  return status;
}
