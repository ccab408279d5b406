/* The tuples of a layer that no row holds yet. Each tuple less one literal, its stem, has a bitset
   of the literals that complete it. A tuple is thus there once for each of its literals, and one
   word answers for 64 tuples whichever literal is in question. */
#pragma once

#include "kernel/params/encoding/space.h"

typedef struct tuple_table {
  const space *space;
  const tuple_layer *layer;
  size_t stem_size, stem_count;
  size_t row_stems;     /* how many one row has */
  uint32_t *rank_terms; /* a stem's rank is the sum of one for each place and literal, rising */
  literal *stems;       /* by rank */
  uint64_t *open;       /* by rank, the layer's number of words each */
  uint64_t *finished;   /* by rank, a bit that is only set if nothing is open */
  uint32_t *ranks;      /* room for those of one row */
  index_list words;     /* room for the words that one row uses */
  uint64_t *row;        /* and for its literals in each of them */
} tuple_table;

typedef LIST(tuple_table) table_list;

/* A table for each layer, of tuples no longer than `longest`. CM_OVER_LIMIT if they, or the fewest
   rows that could cover them, do not fit in memory. */
cm_status tuple_tables_open(arena *arena, const space *space, size_t longest, table_list *tables);

/* Opens every tuple; a new table needs that too. */
void tuple_table_reset(tuple_table *table);

static inline uint64_t *open_literals(const tuple_table *table, size_t rank) {
  return table->open + rank * table->layer->words;
}

/* Writes the ranks of the unfinished stems among rising literals of the layer, and returns their
   number. Unless `needed` is SIZE_MAX, only of the stems with the literal at that index. */
size_t tuple_table_ranks(const tuple_table *table, const literal *literals, size_t count,
                         size_t needed, uint32_t *ranks);

/* Closes the tuples among rising literals of the layer, whose `rank_count` stems are in `ranks`. */
void tuple_table_close(tuple_table *table, const literal *literals, size_t count,
                       size_t rank_count);

/* Counts those that are open, each once for each of its literals. */
uint64_t tuple_table_count(tuple_table *table, const literal *literals, size_t count,
                           size_t rank_count);
