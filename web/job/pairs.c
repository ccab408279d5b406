/* The map of a suite's pairs. Values are numbered through all parameters, in the outline's order.

   Out: {"tests", "cut", "first": [[...]]}, where first[a][b], for b < a, is the position from 1 of
   the first test that holds both values; MISSING; or 0 where no pairwise suite needs them. */
#include <stdlib.h>

#include "web/bounds.h"
#include "web/job/events.h"
#include "web/job/task.h"

enum { MISSING = -1 };

typedef struct pair_map {
  json_t *numbers; /* for each parameter, an object from its values' names to their numbers */
  size_t value_count;
  int32_t *first; /* a square, of which the lower triangle is used */
  int32_t tests;
  bool cut;
} pair_map;

static void number_values(pair_map *map, json_t *parameter) {
  json_t *numbers = json_object(), *value, *name;
  size_t i, j;
  json_array_foreach (json_object_get(parameter, "values"), i, value) {
    json_array_foreach (value, j, name) {
      if (!json_object_get(numbers, json_string_value(name)))
        json_object_set_new(numbers, json_string_value(name),
                            json_integer((json_int_t)map->value_count));
    }
    map->value_count++;
  }
  json_array_append_new(map->numbers, numbers);
}

static cm_status open_map(const page_request *work, pair_map *map) {
  bytes text = {.bound = RESULT_MIB << 20};
  cm_output output = output_into(&text);
  cm_status status = cm_outline(work->job, work->model, &output);
  json_t *outline = json_loadb(text.start, text.size, 0, NULL), *parameter;
  size_t i;
  json_array_foreach (json_object_get(outline, "parameters"), i, parameter) {
    number_values(map, parameter);
  }
  json_decref(outline);
  bytes_free(&text);
  if (status != CM_OK)
    return status;
  if (json_array_size(map->numbers) < 2)
    return refuse(CM_INVALID, "pairs need two parameters; add another");
  if (map->value_count > MAPPED_VALUES)
    return refuse(CM_OVER_LIMIT, "the map shows at most %d values; use 'casemill coverage'",
                  MAPPED_VALUES);
  map->first = calloc(map->value_count * map->value_count + 1, sizeof *map->first);
  return map->first ? CM_OK : CM_NO_MEMORY;
}

/* Gives `mark` to those of the test's pairs that have none yet. A test that is to be rejected shows
   nothing about its other values, so only the pairs of its negative one count. */
static void mark_pairs(pair_map *map, const cm_test *test, int32_t mark) {
  size_t held[MAPPED_VALUES], count = 0, negative = SIZE_MAX;
  for (size_t i = 0; i < test->field_count; i++) {
    json_t *number = json_object_get(json_array_get(map->numbers, i), test->fields[i].value);
    if (!number || test->fields[i].expected)
      continue;
    if (test->fields[i].negative)
      negative = count;
    held[count++] = (size_t)json_integer_value(number);
  }
  for (size_t a = 0; a < count; a++) {
    int32_t *row = map->first + held[a] * map->value_count;
    for (size_t b = 0; b < a; b++)
      if (row[held[b]] == 0 && (negative == SIZE_MAX || negative == a || negative == b))
        row[held[b]] = mark;
  }
}

static cm_status mark_covered(void *context, const cm_test *test) {
  pair_map *map = context;
  map->cut = map->tests == MAPPED_TESTS;
  if (map->cut)
    return CM_STOP;
  mark_pairs(map, test, ++map->tests);
  return CM_OK;
}

static cm_status mark_missing(void *context, const cm_test *test) {
  mark_pairs(context, test, MISSING);
  return CM_OK;
}

/* The pairs that the constraints allow are exactly those of any pairwise suite. */
static cm_status find_missing(const page_request *work, pair_map *map) {
  cm_job *job = task_job();
  if (!job)
    return CM_NO_MEMORY;
  cm_status status = cm_job_set(job, "strength", "2");
  if (status == CM_OK)
    status = cm_job_set(job, "effort", "0");
  if (status == CM_OK)
    status = cm_generate_each(job, work->model, mark_missing, map);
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
  pair_map map = {.numbers = json_array()};
  cm_status status = open_map(work, &map);
  if (status == CM_OK)
    status = cm_generate_each(work->job, work->model, mark_covered, &map);
  if (status == CM_OK)
    status = find_missing(work, &map);
  if (status == CM_OK)
    status = write_json(work->output, describe_map(&map));
  json_decref(map.numbers);
  free(map.first);
  return status;
}
