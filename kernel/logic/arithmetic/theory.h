/* What building quantities and solving for them share. */
#pragma once

#include "base/map.h"
#include "kernel/logic/arithmetic/arithmetic.h"
#include "kernel/logic/arithmetic/integer_program.h"

typedef enum unknown_kind {
  UNKNOWN_FREE,
  UNKNOWN_CHOICE,  /* the first form where the condition holds, else the second */
  UNKNOWN_PRODUCT, /* of two unknowns */
  UNKNOWN_QUOTIENT /* of the two forms, rounded down */
} unknown_kind;

/* It depends on earlier unknowns alone, but for a quotient's remainder. */
typedef struct unknown_definition {
  linear_form forms[2];
  linear_form remainder[2]; /* of a quotient: its distances from its two bounds */
  unknown_kind kind;
  wire condition;
  uint32_t factors[2];
  uint32_t cases; /* how many forms without a choice it stands for */
} unknown_definition;

/* An input of the circuit that holds where its form is at least 0. */
typedef struct arithmetic_atom {
  linear_form form; /* its factors have no common divisor, and the first is positive */
  wire holds;
  uint32_t family; /* of the atoms that differ only in their constants */
} arithmetic_atom;

struct arithmetic {
  job *job;
  arena *arena;
  circuit *logic;
  cm_status status;

  LIST(unknown_definition) unknowns;
  LIST(interval) bounds; /* for each unknown */
  LIST(int128) point;    /* for each unknown: its preferred value, or its last one */
  map definitions;       /* so that equal definitions give one unknown */

  LIST(arithmetic_atom) atoms;
  LIST(index_list) families; /* the atoms of each, by rising constant */
  map family_of_addends;
  index_list atom_of_input; /* its number plus 1; 0 for a plain input */

  solver *sat;
  wire_list required;
  integer_solver *integers;
  arena *scratch;
  bool solved; /* by the last call, perhaps with a guess at what is opaque */
};
