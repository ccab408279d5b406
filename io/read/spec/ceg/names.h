/* Names numbered as they are added, and found again however their letter case is typed. */
#pragma once

#include "base/map.h"

typedef struct name_table {
  text_list names;
  map exact, folded;
  index_list twins; /* for each name in `folded`: another that folds alike, or NO_INDEX */
} name_table;

static inline name_table name_table_in(arena *arena) {
  return (name_table){.exact.arena = arena, .folded.arena = arena};
}

/* `*index` is that of an earlier name if this one is there already. The text is not copied. */
cm_status name_add(name_table *table, const char *name, uint32_t *index);

/* The name as typed, else the only one that differs from it just in case; else NO_INDEX. */
cm_status name_find(name_table *table, slice typed, uint32_t *index);

/* "; did you mean 'name'?" or "". */
const char *name_hint(const name_table *table, slice typed);
