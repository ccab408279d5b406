/* Whether bounded integers can meet linear constraints and products. The linear part is decided
   exactly, by the simplex method or else by isl. Products are relaxed to McCormick's envelopes,
   within a branch and bound. */
#pragma once

#include "kernel/logic/arithmetic/linear_form.h"
#include "kernel/logic/solve.h"

/* The form is at least 0, or exactly 0. */
typedef struct linear_constraint {
  linear_form form;
  bool equality;
} linear_constraint;

/* result = left * right, all three being unknowns. */
typedef struct product_constraint {
  uint32_t result, left, right;
} product_constraint;

typedef struct integer_program {
  LIST(interval) bounds; /* for each unknown; a product's hold every product of its factors' */
  LIST(linear_constraint) rows;
  LIST(product_constraint) products;
} integer_program;

/* What may be tried on a linear part, each where the one before gives up. */
typedef enum linear_method { BY_SIMPLEX, BY_BRANCHING, BY_ISL } linear_method;

typedef struct integer_solver integer_solver;

/* It lives as long as `arena`, and serves one thread at a time. */
cm_status integer_solver_open(arena *arena, integer_solver **opened);

/* Sets `point` to a solution if there is one; an unknown that only bounds hold stays as near to
   its value there as it can. Each linear program that is solved takes 1 from `*budget`, and
   ANSWER_UNKNOWN tells that it ran out, or that `*method` did not suffice. That is then lowered to
   the strongest one that a no rests on. */
cm_status integer_solve(integer_solver *engine, const integer_program *program, uint64_t *budget,
                        linear_method *method, int128 *point, answer *found);
