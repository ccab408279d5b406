/* Finding the best way to put a missing tuple into a row. */
#pragma once

#include "kernel/params/search/cover_counts.h"

/* Which cells may change. */
typedef struct tabu_list {
  uint64_t *movable; /* the rows that are not frozen */
  uint64_t *until;   /* for each row and shown column, the round from which it may change */
  uint64_t round;
} tabu_list;

typedef struct scored_row {
  int64_t score;
  uint32_t row;
} scored_row;

/* Serves one worker. What it finds, and the work that it counts, do not depend on its history. */
typedef struct move_chooser {
  const cover_counts *counts;
  const tabu_list *tabu;
  const rowset *donors; /* a complete suite */
  const indexed_rows *rows;
  domains domains;
  repairer repairer;
  rng random;
  uint64_t *near, *barred; /* the rows that are considered, and of those the ones that are tabu */
  int64_t *scores;         /* for each row */
  scored_row *candidates;
  cell_change *move; /* the last one found */
  size_t move_size;
  uint64_t work;
} move_chooser;

cm_status move_chooser_open(arena *arena, const cover_counts *counts, size_t capacity,
                            move_chooser *opened);

/* The best row for the missing tuple at this place, or NO_INDEX; and about the weight that it
   gains. Only if that is above 0 is `move` set. */
scored_row choose_row_move(move_chooser *chooser, size_t place, rng random);

/* Appends the places of the missing tuples that the last move would complete in the row. */
cm_status list_completed(move_chooser *chooser, size_t row, arena *arena, index_list *places);
