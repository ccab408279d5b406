/* The tuples that fewer than two rows hold. There is no table of tuples: the rows that hold a stem
   are an AND of bit columns, and a pass over those rows' bitsets tells, for all literals at once,
   which tuples no row, one row or several rows hold. */
#pragma once

#include "kernel/params/search/indexed_rows.h"
#include "partition/shard.h"
#include "simd/simd.h"

typedef struct rare_tuple {
  literal literals[MOST_STRENGTH];
  size_t size;
  uint64_t key;    /* the same in all walks of one space, whatever the order of the literals */
  uint32_t holder; /* the one row, or NO_INDEX */
} rare_tuple;

typedef void rare_tuple_visitor(void *context, const rare_tuple *found);

/* How the last literals of a stem's rare tuples are found. */
typedef enum tuple_scan { BY_ROWS, BY_LITERALS, BY_BANDS } tuple_scan;

typedef struct tuple_walk {
  const indexed_rows *rows;
  const simd *kernels;
  const tuple_layer *layer;
  size_t row_words; /* in use */
  shard part;
  size_t to_turn;
  bool held_only;
  rare_tuple_visitor *visit;
  void *context;
  rare_tuple tuple;
  uint64_t *keys;                /* for each shown literal */
  uint64_t *pool, *once, *twice; /* room for sets of literals */
  tuple_scan scan;
  literal *few;        /* the pool as a list that ends in NO_INDEX, unless the scan is BY_ROWS */
  uint32_t *few_below; /* for the first literal of each of their columns, how many come before */
  uint64_t *bands;     /* their sets of rows, as `simd.scarce` takes them */
  uint64_t *levels;    /* room for a set of rows at each place of a tuple */
  uint64_t work;
} tuple_walk;

/* The space must have a layer. */
cm_status tuple_walk_open(arena *arena, const indexed_rows *rows, tuple_walk *opened);

/* In both of these, no row from `count` on may have a literal. */

/* Visits a part of the rare tuples of `own` and the row's literals. The row must not have `own`.
   Only tuples longer than pairs are spread over the parts. */
void visit_rare_tuples(tuple_walk *walk, size_t count, size_t row, literal own, shard part,
                       rare_tuple_visitor *visit, void *context);

/* Visits the tuples that exactly one row holds, and whose highest literal is this shown one. */
void visit_sole_tuples(tuple_walk *walk, size_t count, literal highest, rare_tuple_visitor *visit,
                       void *context);

/* For loops of walks: reports progress once their work is enough to be noticed. */
cm_status report_long_walks(const tuple_walk *walk);
