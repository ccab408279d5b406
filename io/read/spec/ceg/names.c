#include "io/read/spec/ceg/names.h"

cm_status name_add(name_table *table, const char *name, uint32_t *index) {
  *index = (uint32_t)table->names.count;
  TRY(map_intern(&table->exact, slice_of(name), index));
  if (*index == table->names.count)
    PUSH(table->exact.arena, table->names, name);
  return CM_OK;
}

/* Folding waits for the first name that is not found as typed, which most files never have. */
static cm_status fold_new_names(name_table *table) {
  arena *memory = table->folded.arena;
  for (uint32_t next = (uint32_t)table->twins.count; next < table->names.count; next++) {
    const char *key = text_fold(memory, slice_of(table->names.items[next]));
    NEED(key);
    uint32_t first = next;
    TRY(map_intern(&table->folded, slice_of(key), &first));
    PUSH(memory, table->twins, NO_INDEX);
    if (first != next)
      table->twins.items[first] = next;
  }
  return CM_OK;
}

cm_status name_find(name_table *table, slice typed, uint32_t *index) {
  *index = map_find(&table->exact, typed);
  if (*index != NO_INDEX)
    return CM_OK;
  TRY(fold_new_names(table));
  const char *key = text_fold(table->folded.arena, typed);
  NEED(key);
  uint32_t alike = map_find(&table->folded, slice_of(key));
  if (alike != NO_INDEX && table->twins.items[alike] == NO_INDEX)
    *index = alike;
  return CM_OK;
}

const char *name_hint(const name_table *table, slice typed) {
  nearest guess = {.wanted = typed};
  for (size_t i = 0; i < table->names.count; i++)
    nearest_offer(&guess, table->names.items[i]);
  return nearest_hint(table->exact.arena, &guess);
}
