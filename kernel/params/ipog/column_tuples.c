#include "kernel/params/ipog/column_tuples.h"

#include <string.h>

static size_t set_bytes(const column_tuples *tuples, size_t position) {
  return tuples->starts[position + 1] - tuples->starts[position];
}

static uint8_t *set_counts(const column_tuples *tuples, const set_group *group, size_t line,
                           size_t position) {
  return tuples->counts + group->first + line * group->width +
         (tuples->starts[position] - tuples->starts[group->next]);
}

static cm_status add_group(arena *arena, column_tuples *tuples, const uint8_t *head, size_t next) {
  set_group added = {.next = next, .lines = 1};
  added.width = tuples->starts[tuples->position] - tuples->starts[next];
  NEED(added.head = arena_copy(arena, head, tuples->head_size, sizeof *head));
  for (size_t i = 0; i < tuples->head_size; i++)
    added.lines *= tuples->sizes[head[i]];
  ALLOC(arena, added.horizons, tuples->position - next);
  memset(added.horizons, 0xff, (tuples->position - next) * sizeof *added.horizons);
  tuples->sets += tuples->position - next;
  PUSH(arena, tuples->groups, added);
  return CM_OK;
}

static cm_status list_groups(arena *arena, column_tuples *tuples, uint8_t *head, size_t place,
                             size_t next) {
  if (place == tuples->head_size)
    return add_group(arena, tuples, head, next);
  for (size_t p = next; p + tuples->head_size - place < tuples->position; p++) {
    head[place] = (uint8_t)p;
    TRY(list_groups(arena, tuples, head, place + 1, p + 1));
  }
  return CM_OK;
}

static void close_unwanted_sets(const column_tuples *tuples, const set_group *group) {
  literal tuple[MOST_STRENGTH];
  spell_counted_tuple(tuples, group, 0, tuple);
  for (size_t p = group->next; p < tuples->position; p++) {
    tuple[tuples->head_size] = first_literal(tuples, p);
    if (!space_wants(tuples->space, tuples->layer, tuple))
      for (size_t line = 0; line < group->lines; line++)
        memset(set_counts(tuples, group, line, p), 1, set_bytes(tuples, p));
  }
}

cm_status column_tuples_open(arena *arena, const space *space, const tuple_layer *layer,
                             size_t position, column_tuples *opened) {
  assert(layer->strength >= 2 && position + 1 >= layer->strength && position < MOST_POSITIONS);
  *opened =
      (column_tuples){space, layer, position, space_size(space, layer->columns.items[position]),
                      .head_size = layer->strength - 2};
  for (size_t p = 0; p < position; p++) {
    opened->sizes[p] = (uint32_t)space_size(space, layer->columns.items[p]);
    opened->starts[p + 1] = opened->starts[p] + opened->sizes[p] * (uint32_t)opened->values;
  }
  uint8_t head[MOST_STRENGTH] = {0};
  TRY(list_groups(arena, opened, head, 0, 0));
  size_t total = 0;
  for (size_t g = 0; g < opened->groups.count; g++) {
    opened->groups.items[g].first = total;
    total += opened->groups.items[g].lines * opened->groups.items[g].width;
  }
  ALLOC(arena, opened->counts, total + COUNTS_AT_ONCE);
  for (size_t g = 0; layer->capped && g < opened->groups.count; g++)
    close_unwanted_sets(opened, &opened->groups.items[g]);
  return CM_OK;
}

/* The tuples of a group that have some literals. Each member is NO_INDEX where it is open. */
typedef struct tuple_pattern {
  uint32_t head[MOST_STRENGTH];
  uint32_t position, middle; /* of the literal after the head */
  uint32_t value;
} tuple_pattern;

/* Moves on from the next literal if it is of this position, and returns its value. */
static uint32_t take_value(const column_tuples *tuples, size_t position, excused_tuple *rest) {
  uint32_t column = tuples->layer->columns.items[position];
  if (!rest->size || tuples->space->column_of.items[*rest->literals] != column)
    return NO_INDEX;
  rest->size--;
  return *rest->literals++ - tuples->space->first.items[column];
}

static bool fit_pattern(const column_tuples *tuples, const set_group *group, excused_tuple rest,
                        tuple_pattern *pattern) {
  for (size_t i = 0; i < tuples->head_size; i++)
    pattern->head[i] = take_value(tuples, group->head[i], &rest);
  if (rest.size > 2 || (rest.size && *rest.literals < first_literal(tuples, group->next)))
    return false;
  pattern->middle = NO_INDEX;
  for (size_t p = group->next; p < tuples->position && pattern->middle == NO_INDEX; p++) {
    pattern->position = (uint32_t)p;
    pattern->middle = take_value(tuples, p, &rest);
  }
  pattern->value = take_value(tuples, tuples->position, &rest);
  return !rest.size;
}

static void close_in_line(const column_tuples *tuples, const set_group *group,
                          const tuple_pattern *pattern, size_t line) {
  bool whole = pattern->middle == NO_INDEX;
  size_t size = whole ? group->width : tuples->values;
  uint8_t *counts =
      whole ? set_counts(tuples, group, line, group->next)
            : set_counts(tuples, group, line, pattern->position) + pattern->middle * tuples->values;
  if (pattern->value == NO_INDEX)
    memset(counts, 1, size);
  else
    for (size_t at = pattern->value; at < size; at += tuples->values)
      counts[at] = 1;
}

static void close_pattern(const column_tuples *tuples, const set_group *group,
                          const tuple_pattern *pattern, size_t place, size_t line) {
  if (place == tuples->head_size) {
    close_in_line(tuples, group, pattern, line);
    return;
  }
  size_t size = tuples->sizes[group->head[place]], only = pattern->head[place];
  for (size_t v = only == NO_INDEX ? 0 : only; v < size && v <= only; v++)
    close_pattern(tuples, group, pattern, place + 1, line * size + v);
}

cm_status add_excuse(arena *arena, excuse_list *excuses, const literal *literals, size_t size) {
  excused_tuple added = {arena_copy(arena, literals, size, sizeof *literals), size};
  NEED(added.literals);
  PUSH(arena, *excuses, added);
  return CM_OK;
}

void apply_excuses(const column_tuples *tuples, set_group *group, const excuse_list *excuses) {
  for (tuple_pattern pattern; group->excuses < excuses->count; group->excuses++)
    if (fit_pattern(tuples, group, excuses->items[group->excuses], &pattern))
      close_pattern(tuples, group, &pattern, 0, 0);
}

void view_row(const column_tuples *tuples, const literal *fixed, stem_cell *view) {
  for (size_t p = 0; p < tuples->position; p++) {
    literal own = fixed[tuples->layer->columns.items[p]];
    uint32_t value = own - first_literal(tuples, p);
    view[p] = own != NO_INDEX && bit_get(tuples->layer->literals, own)
                  ? (stem_cell){value, tuples->starts[p] + value * (uint32_t)tuples->values}
                  : (stem_cell){NO_INDEX, 0};
  }
}

void retire_full_sets(const column_tuples *tuples, set_group *group, size_t row) {
  for (size_t p = counting_end(tuples, group, row); p-- > group->next;) {
    for (; group->full_lines < group->lines; group->full_lines++)
      if (memchr(set_counts(tuples, group, group->full_lines, p), 0, set_bytes(tuples, p)))
        return;
    group->horizons[p - group->next] = (uint32_t)row;
    group->full_lines = 0;
  }
}

void spell_counted_tuple(const column_tuples *tuples, const set_group *group, size_t index,
                         literal *tuple) {
  size_t line = index / group->width, offset = index % group->width + tuples->starts[group->next];
  for (size_t i = tuples->head_size; i--; line /= tuples->sizes[group->head[i]])
    tuple[i] =
        first_literal(tuples, group->head[i]) + (literal)(line % tuples->sizes[group->head[i]]);
  size_t p = group->next;
  while (tuples->starts[p + 1] <= offset)
    p++;
  offset -= tuples->starts[p];
  tuple[tuples->head_size] = first_literal(tuples, p) + (literal)(offset / tuples->values);
  tuple[tuples->head_size + 1] =
      first_literal(tuples, tuples->position) + (literal)(offset % tuples->values);
}
