#include "kernel/machine/tuple_set.h"

#include "base/bits.h"

size_t data_strength(const request *request) {
  return request->settings->strength ? request->settings->strength : 2;
}

cm_status tuple_set_open(const reachability *reach, tuple_set *covered) {
  arena *arena = reach->job->arena;
  *covered = (tuple_set){reach, .tours = {.arena = arena}, .tuples = {.arena = arena}};
  ALLOC(arena, covered->used, reach->words);
  return CM_OK;
}

bool tuple_set_has_tour(const tuple_set *covered, const test *tour) {
  return map_find(&covered->tours, KEY_OF(tour->steps, tour->step_count)) != NO_INDEX;
}

/* The next combination in dictionary order; false after the last. */
static bool next_picks(index_list *picks, size_t choices) {
  size_t moved = picks->count;
  while (moved && picks->items[moved - 1] == choices - picks->count + moved - 1)
    moved--;
  if (!moved)
    return false;
  for (picks->items[moved - 1]++; moved < picks->count; moved++)
    picks->items[moved] = picks->items[moved - 1] + 1;
  return true;
}

cm_status tuple_set_add(tuple_set *covered, const test *tour, const cell *row, tuple_visitor *visit,
                        void *context, size_t *fresh) {
  const reachability *reach = covered->reach;
  arena *arena = reach->job->arena;
  uint32_t number = (uint32_t)covered->tours.count;
  TRY(map_intern(&covered->tours, KEY_OF(tour->steps, tour->step_count), &number));
  tour_variables(reach, tour, covered->used);
  covered->variables.count = covered->picks.count = *fresh = 0;
  for (uint32_t i = 0; i < reach->machine->variables.count; i++)
    if (bit_get(covered->used, i))
      PUSH(arena, covered->variables, i);
  size_t size = MIN(data_strength(reach->request), covered->variables.count);
  for (uint32_t i = 0; i < size; i++)
    PUSH(arena, covered->picks, i);
  RESERVE(arena, covered->key, 2 * size + 1);
  uint32_t *key = covered->key.items;
  key[2 * size] = number;
  do {
    bool complete = true;
    for (size_t i = 0; i < size; i++) {
      key[i] = covered->variables.items[covered->picks.items[i]];
      key[size + i] = row[key[i]];
      complete &= key[size + i] != CELL_NONE;
    }
    size_t known = covered->tuples.count;
    if (complete)
      TRY(map_intern(&covered->tuples, KEY_OF(key, 2 * size + 1), &(uint32_t){0}));
    *fresh += covered->tuples.count - known;
    if (visit && covered->tuples.count > known)
      TRY(visit(context, key, size));
    TRY(job_poll(reach->job));
  } while (next_picks(&covered->picks, covered->variables.count));
  return CM_OK;
}
