/* The independence pairs that a growing suite holds: two tests in which a decision comes out both
   ways, and that differ in little but one of its conditions. */
#pragma once

#include "kernel/spec/independence/decision.h"
#include "kernel/spec/slip/input_space.h"

/* What a pair shows, as a number that rises with its worth. 0 is no pair. */
enum {
  PAIR_FOUND = 1,
  PAIR_OBSERVED = 1,  /* added where the decision changes a result in both tests */
  PAIR_ONE_INPUT = 2, /* added where the tests differ in one input alone */
  BEST_USE_PAIR = PAIR_FOUND + PAIR_OBSERVED,
  BEST_CONDITION_PAIR = BEST_USE_PAIR + PAIR_ONE_INPUT
};

static inline bool pair_is_observed(unsigned rank) { return rank && rank % 2 == 0; }
static inline bool pair_has_one_input(unsigned rank) { return rank > BEST_USE_PAIR; }

typedef enum pair_kind {
  PAIR_UNIQUE_CAUSE,  /* no other condition differs; kept at the condition's first use */
  PAIR_SHORT_CIRCUIT, /* no other use that both tests evaluate differs, as llvm-cov has it */
  PAIR_MASKING,       /* the use differs, and is critical in both */
  PAIR_KINDS
} pair_kind;

typedef struct independence_pair {
  uint32_t tests[2];
  unsigned rank;
} independence_pair;

/* A decision in one test. Each of its three sets has a bit for each use. */
typedef struct decision_state {
  uint32_t test;
  bool reached, holds, observed;
  uint64_t *values, *evaluated, *critical;
} decision_state;

typedef struct test_link {
  uint32_t test, next;
} test_link;

typedef struct pair_table {
  arena *arena;
  const decision_list *list;
  independence_pair (*best)[PAIR_KINDS]; /* for each use: the first of the highest rank */
  point_list tests;
  LIST(decision_state *) states; /* for each test, one for each decision */

  slip_list graph;
  slip_simulator sim;
  index_list *unlike; /* for each decision, a test for each state that it has been in */
  map states_seen;
  map neighbourhoods; /* a hash of all inputs but one, to the first of `neighbours` with it */
  LIST(test_link) neighbours;
} pair_table;

/* It must not be moved. */
cm_status pair_table_open(job *job, arena *arena, const decision_list *list, pair_table *table);

/* Adds up to 64 valid tests. */
cm_status pair_table_add(pair_table *table, const int64_t *const *tests, size_t count);
