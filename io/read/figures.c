#include "io/read/figures.h"

#include <jansson.h>

#include "base/natural.h"

typedef struct summing {
  arena *arena;
  figure_list *figures;
  bool first_line;
  size_t next; /* the figure that a later line must come to */
} summing;

static bool same_text(const char *a, const char *b) { return a && b ? !strcmp(a, b) : a == b; }

/* The JSON outlives the figures, so they borrow its text. */
static cm_status add_figure(summing *sum, const char *group, const char *name,
                            const json_t *value) {
  const char *digits = json_is_string(value) ? json_string_value(value) : "0";
  if (json_is_integer(value))
    NEED(digits = text_format(sum->arena, "%" JSON_INTEGER_FORMAT, json_integer_value(value)));
  if (!*digits || digits[strspn(digits, "0123456789")])
    return CM_INVALID;
  if (sum->first_line)
    PUSH(sum->arena, *sum->figures, (figure){group, name, digits, !json_is_string(value)});
  if (sum->next == sum->figures->count)
    return CM_INVALID;
  figure *total = &sum->figures->items[sum->next++];
  if (!same_text(total->group, group) || !same_text(total->name, name))
    return CM_INVALID;
  if (sum->first_line || total->of_model)
    return strcmp(total->value, digits) ? CM_INVALID : CM_OK;
  NEED(total->value = decimal_sum(sum->arena, total->value, digits));
  return CM_OK;
}

static void release(void *json) { json_decref(json); }

static cm_status add_line(summing *sum, slice line) {
  json_t *counts = json_loadb(line.start, line.size, 0, NULL), *value, *inner;
  const char *key, *name;
  TRY(arena_defer(sum->arena, release, counts));
  sum->next = 0;
  json_object_foreach (counts, key, value) {
    if (!json_is_object(value))
      TRY(add_figure(sum, NULL, key, value));
    else if (!json_object_size(value))
      TRY(add_figure(sum, key, NULL, value));
    json_object_foreach (value, name, inner)
      TRY(add_figure(sum, key, name, inner));
  }
  sum->first_line = false;
  return sum->next && sum->next == sum->figures->count ? CM_OK : CM_INVALID;
}

cm_status read_figure_sums(job *job, slice lines, figure_list *figures) {
  *figures = (figure_list){0};
  summing sum = {job->arena, figures, .first_line = true};
  for (slice line; slice_split(&lines, '\n', &line);) {
    cm_status status = line.size ? add_line(&sum, line) : CM_OK;
    if (status == CM_INVALID)
      return invalid(job, NOWHERE, "these are not the JSON counts of one model's shards");
    TRY(status);
  }
  return CM_OK;
}
