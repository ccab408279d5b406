/* Whether rows keep a model's constraints, and if not, why. */
#pragma once

#include "kernel/logic/solve.h"
#include "kernel/params/tuple_index.h"

typedef struct row_validator {
  job *job;
  arena *arena;
  const params *model;
  uint64_t *words;           /* for each gate */
  solver *sat;               /* of well-formed rows; opened when it is first needed */
  constraint_list essential; /* those that the solver needs; listed along with it */
  wire_list assumed;
} row_validator;

cm_status row_validator_open(job *job, arena *arena, const params *model, row_validator *opened);

/* Sets for each row whether some valid row has its values. Cells may be empty. */
cm_status validate_rows(row_validator *check, row_list rows, bool *valid);

/* The same for a suite of values, into an array in the validator's arena. */
cm_status validate_suite(row_validator *check, const suite *values, bool **valid);

/* CM_INTERNAL unless each of the rows is valid. */
cm_status verify_valid(job *job, arena *scratch, const params *model, const suite *values);

/* Opens `check->sat`, unless it is open. */
cm_status open_unconstrained(row_validator *check);

/* Sets `lines` to the labels of constraints, none of them spare, that rule the wires out; to ""
   if it takes none, as for two negative values. */
cm_status explain_conflict(row_validator *check, const wire *ruled_out, size_t count,
                           const char **lines);

/* Of a row that is not valid: "breaks line 7", or "has two negative values, of A and B". */
cm_status explain_invalid(row_validator *check, const cell *values, const char **reason);

/* The values that the tests' first `width` cells stand for. `*values` has a test for each. */
cm_status plain_values(arena *arena, const layout *columns, size_t width, const suite *tests,
                       suite *values);

/* The same, with results left empty. */
cm_status input_values(arena *arena, const layout *columns, size_t width, const suite *tests,
                       suite *values);

cm_status list_rows(arena *arena, const suite *tests, row_list *rows);
