/* How many rows hold each of a layer's tuples that end in one column, the new one.

   Such a tuple is a head, a literal of a later column, and a value of the new column. The tuples of
   one head lie in a line, so a row finds them all from one index, and the counts of all values side
   by side. A count is a byte that wraps, so 0 means only that the tuple may be open.

   Columns go by their position in the layer, and values by their number in the column. */
#pragma once

#include "kernel/params/encoding/space.h"

enum {
  MOST_POSITIONS = 255, /* so that a byte can count the sets of a group */
  COUNTS_AT_ONCE = 16,  /* so many may be read from any count on */
};

/* A tuple, of rising literals, that need not be covered, nor any that has it as a part. */
typedef struct excused_tuple {
  const literal *literals;
  size_t size;
} excused_tuple;

typedef LIST(excused_tuple) excuse_list;

/* The sets of columns whose heads have the same positions. Each position from `next` up to the new
   column's makes a set. */
typedef struct set_group {
  const uint8_t *head; /* rising */
  size_t next;
  size_t first, lines, width; /* in the counts */
  /* For each set, the row from which on it counts no more, as all its tuples are held. Later sets
     are narrower, and their horizons are no further. */
  uint32_t *horizons;
  size_t full_lines; /* of the last set that has no horizon yet */
  size_t excuses;    /* how many have been applied */
} set_group;

typedef struct column_tuples {
  const space *space;
  const tuple_layer *layer;
  size_t position, values; /* of the new column */
  size_t head_size, sets;
  uint32_t sizes[MOST_POSITIONS];
  uint32_t starts[MOST_POSITIONS]; /* where each position starts, in a line of all of them */
  LIST(set_group) groups;
  uint8_t *counts;
} column_tuples;

/* A row's cell before the new column. */
typedef struct stem_cell {
  uint32_t value;  /* NO_INDEX if the cell is free, or its literal is in no tuple */
  uint32_t offset; /* of its counts in a line of all positions */
} stem_cell;

/* No row is counted yet. The layer's strength must be 2 or more. */
cm_status column_tuples_open(arena *arena, const space *space, const tuple_layer *layer,
                             size_t position, column_tuples *opened);

cm_status add_excuse(arena *arena, excuse_list *excuses, const literal *literals, size_t size);

/* Closes the group's tuples that the excuses added since the last call apply to. */
void apply_excuses(const column_tuples *tuples, set_group *group, const excuse_list *excuses);

void view_row(const column_tuples *tuples, const literal *fixed, stem_cell *view);

/* Sets a horizon at this row for those of the last sets that have no open tuple. No count may have
   fallen since the table was opened. */
void retire_full_sets(const column_tuples *tuples, set_group *group, size_t row);

/* Writes the rising literals of the tuple whose count is the group's number `index`. */
void spell_counted_tuple(const column_tuples *tuples, const set_group *group, size_t index,
                         literal *tuple);

static inline literal first_literal(const column_tuples *tuples, size_t position) {
  return tuples->space->first.items[tuples->layer->columns.items[position]];
}

/* The end of the positions whose sets count this row. */
static inline size_t counting_end(const column_tuples *tuples, const set_group *group, size_t row) {
  size_t end = tuples->position;
  while (end > group->next && group->horizons[end - 1 - group->next] <= row)
    end--;
  return end;
}

/* Sets `*line` to what a cell's offset adds to; false if the row has no head in the group. */
static inline bool find_line(const column_tuples *tuples, const set_group *group,
                             const stem_cell *view, size_t *line) {
  size_t index = 0;
  for (size_t i = 0; i < tuples->head_size; i++) {
    if (view[group->head[i]].value == NO_INDEX)
      return false;
    index = index * tuples->sizes[group->head[i]] + view[group->head[i]].value;
  }
  *line = group->first + index * group->width - tuples->starts[group->next];
  return true;
}

/* Moves the row's counts, in the sets before position `end`, from one value of the new column to
   another. `from` may be NO_INDEX. */
static inline void recount_row(const column_tuples *tuples, const set_group *group, size_t end,
                               const stem_cell *view, uint32_t from, uint32_t to) {
  size_t line;
  if (!find_line(tuples, group, view, &line))
    return;
  uint8_t *counts = tuples->counts;
  for (const stem_cell *each = view + group->next; each < view + end; each++)
    if (each->value != NO_INDEX) {
      size_t at = line + each->offset;
      counts[at + to]++;
      if (from != NO_INDEX)
        counts[at + from]--;
    }
}
