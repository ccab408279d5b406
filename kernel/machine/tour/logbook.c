#include "kernel/machine/tour/logbook.h"

#include "base/bits.h"

size_t data_strength(const request *request) {
  return request->settings->strength ? request->settings->strength : 2;
}

cm_status logbook_open(const atlas *land, logbook *book) {
  arena *arena = land->job->arena;
  *book = (logbook){land, .tours = {.arena = arena}, .tuples = {.arena = arena}};
  ALLOC(arena, book->used, land->words);
  return CM_OK;
}

static slice bytes_of(const uint32_t *words, size_t count) {
  return (slice){(const char *)words, count * sizeof *words};
}

bool logbook_has_tour(const logbook *book, const test *tour) {
  return map_find(&book->tours, bytes_of(tour->steps, tour->step_count)) != NO_INDEX;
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

cm_status logbook_enter(logbook *book, const test *tour, const cell *row, tuple_visitor *visit,
                        void *context, size_t *fresh) {
  const atlas *land = book->land;
  arena *arena = land->job->arena;
  uint32_t number = (uint32_t)book->tours.count;
  TRY(map_intern(&book->tours, bytes_of(tour->steps, tour->step_count), &number));
  tour_variables(land, tour, book->used);
  book->variables.count = book->picks.count = *fresh = 0;
  for (uint32_t i = 0; i < land->machine->variables.count; i++)
    if (bit_get(book->used, i))
      PUSH(arena, book->variables, i);
  size_t size = MIN(data_strength(land->request), book->variables.count);
  for (uint32_t i = 0; i < size; i++)
    PUSH(arena, book->picks, i);
  RESERVE(arena, book->key, 2 * size + 1);
  uint32_t *key = book->key.items;
  key[2 * size] = number;
  do {
    bool complete = true;
    for (size_t i = 0; i < size; i++) {
      key[i] = book->variables.items[book->picks.items[i]];
      key[size + i] = row[key[i]];
      complete &= key[size + i] != CELL_NONE;
    }
    size_t known = book->tuples.count;
    if (complete)
      TRY(map_intern(&book->tuples, bytes_of(key, 2 * size + 1), &(uint32_t){0}));
    *fresh += book->tuples.count - known;
    if (visit && book->tuples.count > known)
      TRY(visit(context, key, size));
    TRY(job_poll(land->job));
  } while (next_picks(&book->picks, book->variables.count));
  return CM_OK;
}
