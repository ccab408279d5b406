/* A task in the form that the algorithms work on. Each factor is a column, each of its values a
   literal, and a row or any set of values is a bitset over the literals. */
#pragma once

#include "kernel/params/encoding/task.h"

/* The literals of a column are consecutive. NO_INDEX stands for none. */
typedef uint32_t literal;

/* Those of a clause's literals that share a column and a word. */
typedef struct clause_term {
  uint64_t mask;
  uint32_t word, column;
} clause_term;

/* A row is valid if it has a literal of each clause. */
typedef struct domain_clauses {
  size_t count;
  index_list starts; /* in `terms`, of each clause and of the end */
  LIST(clause_term) terms;
} domain_clauses;

/* Every possible tuple of exactly `strength` of these literals must be in a row. */
typedef struct tuple_layer {
  size_t strength;
  index_list columns; /* rising */
  uint64_t *literals;
  size_t words; /* those of `literals` from here on are 0 */
  bool capped;  /* but for the tuples that `space_wants` turns down */
} tuple_layer;

typedef struct rowset {
  arena *arena;
  size_t width, count;
  LIST(literal) cells;
} rowset;

/* What the constraints are known to imply for one factor. */
typedef struct factor_facts {
  bool *impossible; /* for each value */
  uint32_t leader;  /* a factor whose value decides this one's, or NO_INDEX */
} factor_facts;

typedef struct space {
  array_task *task;
  /* The factors' columns come first, the widest foremost. Hidden ones follow, each of which stands
     for a gate of the constraints. */
  size_t columns, shown;
  size_t literals, words;
  index_list first;     /* the first literal of each column, and the end */
  index_list column_of; /* for each literal */
  wire_list holds;      /* for each literal */
  uint32_t *factor_of;  /* for each shown column */
  uint32_t *value_of;   /* for each of their literals */
  literal **literal_of; /* for each factor and value */
  domain_clauses clauses;
  uint32_t *occurrences;     /* literal by literal, the clauses that have its column without it */
  size_t *occurrence_starts; /* for each literal, and the end */
  LIST(tuple_layer) layers;  /* the strongest first */
  rowset given; /* the rows that every suite starts with; NO_INDEX where they are free */
} space;

/* `known` has an item for each factor, or is NULL. */
cm_status space_open(arena *arena, array_task *task, const factor_facts *known, space *opened);

/* Appends a column of the literals that stand for these wires. */
cm_status space_add_column(arena *arena, space *space, const wire *holds, size_t count);

/* Sets the clauses, adding hidden columns as they need them. */
cm_status space_derive_clauses(arena *arena, space *space);

/* No tuple table could hold longer tuples of columns with a choice. */
enum { MOST_STRENGTH = 40 };

/* False for a tuple that a sub-model's low order spares. Only its columns matter. */
bool space_wants(const space *space, const tuple_layer *layer, const literal *tuple);

static inline size_t space_size(const space *space, size_t column) {
  return space->first.items[column + 1] - space->first.items[column];
}

static inline const value *space_value(const space *space, literal shown) {
  uint32_t owner = space->factor_of[space->column_of.items[shown]];
  return &space->task->factors.items[owner].values[space->value_of[shown]];
}

static inline size_t first_word(const space *space, size_t column) {
  return space->first.items[column] / WORD_BITS;
}

static inline size_t end_word(const space *space, size_t column) {
  return words_for(space->first.items[column + 1]);
}

/* The column's literals within one of its words. */
static inline uint64_t column_mask(const space *space, size_t column, size_t word) {
  size_t base = word * WORD_BITS, first = space->first.items[column];
  return low_ones(space->first.items[column + 1] - base) &
         ~low_ones(first > base ? first - base : 0);
}

static inline const clause_term *clause_start(const space *space, size_t clause) {
  return space->clauses.terms.items + space->clauses.starts.items[clause];
}

static inline literal literal_at(size_t word, uint64_t bits) {
  return (literal)(word * WORD_BITS + lowest_one(bits));
}

static inline literal *rowset_row(const rowset *rows, size_t row) {
  return rows->cells.items + row * rows->width;
}

cm_status rowset_add(rowset *rows, const literal *cells);

/* Makes `rows` a copy of `count` rows of its width. */
cm_status rowset_assign(rowset *rows, const literal *cells, size_t count);

/* Whether this row of a suite is a given one that leaves nothing to choose. */
bool space_row_is_frozen(const space *space, size_t row);

/* The last of the rows that has all these literals, or NULL. */
const literal *find_row_with(const space *space, const rowset *rows, const literal *literals,
                             size_t count);

/* Lists the literals of a row's shown cells that are not free, and returns their number. */
size_t space_gather_cells(const space *space, const literal *cells, literal *literals);

/* Sets each parameter's value from a whole row. */
void space_get_values(const space *space, const literal *cells, cell *values);
