/* A cause-effect spec. */
#pragma once

#include "base/map.h"
#include "model/circuit.h"
#include "model/suite.h"

typedef enum comparison {
  COMPARE_EQUAL,
  COMPARE_UNEQUAL,
  COMPARE_LESS,
  COMPARE_AT_MOST,
  COMPARE_GREATER,
  COMPARE_AT_LEAST
} comparison;

/* A number or a choice. Numbers count in steps of the last decimal place; a choice's values count
   as 0, 1, ... */
typedef struct input {
  const char *name;
  location where;
  text_list choices; /* empty for a number */
  int64_t low, high;
  unsigned decimals;
  /* What its column's values stand for, rising: both ends, and each constant that it is compared
     with along with its neighbours. Every choice is here. */
  LIST(int64_t) samples;
  uint32_t column;
} input;

/* Cause i is gate i + 1 of the circuit, and its input i. */
typedef struct cause {
  const char *name;        /* of a comparison, its text: "age >= 18" */
  const char *description; /* or NULL */
  location where;
  uint32_t input; /* NO_INDEX unless it is a comparison */
  comparison compare;
  int64_t constant;
  uint32_t column; /* its own, or its input's */
} cause;

/* An effect or a node. */
typedef struct target {
  const char *name;
  const char *description; /* or NULL */
  location where;
  wire value;
} target;

typedef struct relation {
  const char *label;
  const char *text; /* the whole statement, without its label */
  location where;
  wire condition;
} relation;

/* Where a gate comes from, so that a fault in it can be told in the spec's own words. */
typedef struct origin {
  const char *text; /* the expression as typed, or the name of the cause or target */
  location where;
  uint32_t relation; /* or NO_INDEX */
  bool written;      /* an operator of a relation, not a gate that joins or masks them */
} origin;

typedef struct hand_test {
  const char *name;
  const char *text; /* its condition */
  location where;
  wire condition;
} hand_test;

/* The gates below `relation_gates` are the causes and the relations exactly as written: an OR
   for each target, even of one relation, and an AND where it is masked. */
typedef struct spec {
  circuit logic;
  size_t relation_gates;
  origin *origins; /* for each of those */
  LIST(input) inputs;
  LIST(cause) causes;
  LIST(target) effects, nodes;
  LIST(relation) relations;
  constraint_list constraints; /* as written, then one for each input that ties its comparisons */
  index_list conflicts;        /* the M constraints among them */
  LIST(hand_test) hand_tests;
  wire valid;          /* all constraints hold */
  size_t first_effect; /* its column; without inputs, cause i has column i */
} spec;

static inline wire cause_wire(size_t cause) { return gate_wire(cause + 1); }

/* Lists the spec's columns, and completes the members that refer to them. */
cm_status spec_layout(arena *arena, spec *spec, layout *columns);

/* Sets a test's cells, but for its effects, from a rule: a value for each cause. Each input gets
   the first of its samples that agrees with the rule. */
void spec_set_cells(const spec *spec, const bool *rule, cell *cells);

/* The rule that a test's cells, none of them empty, stand for. */
void spec_get_rule(const spec *spec, const layout *columns, const cell *cells, bool *rule);

/* Computes the effects of tests whose other cells are set. */
cm_status spec_set_effects(arena *scratch, const spec *spec, const layout *columns, test *tests,
                           size_t count);

/* The value of a numeric input's column that a typed number is to count as: its own sample, else
   one that every comparison, moved by a step or not, treats alike. CELL_NONE outside the range. */
cell spec_classify(const spec *spec, size_t column, slice number);
