/* Satisfiability of a circuit whose inputs may compare numbers: lazy SMT, as Barrett, Dill and
   Stump have it, with CaDiCaL for the logic and an integer program for the comparisons. It is exact
   for linear arithmetic. With products, it may not know. */
#pragma once

#include "kernel/logic/arithmetic/linear_form.h"
#include "kernel/logic/solve.h"
#include "model/rational.h"

typedef struct arithmetic arithmetic;

/* A number that depends on the unknowns. Its denominator is always positive. */
typedef struct quantity {
  linear_form numerator, denominator;
} quantity;

/* A number of which nothing is known. An answer that would rest on one is never a yes. */
#define OPAQUE_QUANTITY ((quantity){OPAQUE_FORM, {.constant = 1}})

/* The solver lives as long as `arena`, and adds gates to `logic`. Like a circuit, it remembers a
   failure, which the next call to solve returns. */
cm_status arithmetic_open(job *job, arena *arena, circuit *logic, arithmetic **opened);

/* ---- Building ---- */

/* A new integer within these bounds. Returns its number. */
uint32_t arithmetic_unknown(arithmetic *theory, interval bounds);

quantity quantity_of_unknown(arithmetic *theory, uint32_t unknown);
quantity quantity_of_constant(rational constant);
quantity quantity_add(arithmetic *theory, quantity a, quantity b);
quantity quantity_subtract(arithmetic *theory, quantity a, quantity b);
quantity quantity_multiply(arithmetic *theory, quantity a, quantity b);
quantity quantity_floor(arithmetic *theory, quantity a);

/* Where `b` is 0, this is some number: the caller asks for that case itself. */
quantity quantity_divide(arithmetic *theory, quantity a, quantity b);

/* To this many decimal places, halves away from zero. */
quantity quantity_round(arithmetic *theory, quantity a, unsigned decimals);

quantity quantity_choose(arithmetic *theory, wire condition, quantity then, quantity otherwise);

wire quantity_at_least(arithmetic *theory, quantity a, quantity b);
wire quantity_equal(arithmetic *theory, quantity a, quantity b);

/* A condition of which nothing is known, as above. */
wire arithmetic_opaque(arithmetic *theory);

/* ---- Solving ---- */

/* From now on, the wire holds. */
void arithmetic_require(arithmetic *theory, wire holds);

/* The next solution is sought near these values, of an unknown or of a plain input. */
void arithmetic_prefer_value(arithmetic *theory, uint32_t unknown, int128 value);
void arithmetic_prefer(arithmetic *theory, wire holds);

/* Can the assumed wires hold together? `*budget` counts linear programs and calls of the SAT
   solver, and is lowered by what this takes. */
cm_status arithmetic_try(arithmetic *theory, const wire *assumed, size_t count, uint64_t *budget,
                         answer *found);

/* True after a yes, and where the answer is unknown only for something opaque: the values are then
   a guess that is worth trying. */
bool arithmetic_has_values(const arithmetic *theory);

/* The value of an unknown, and of an input that compares nothing. */
int128 arithmetic_value(const arithmetic *theory, uint32_t unknown);
bool arithmetic_holds(const arithmetic *theory, wire input);

/* After a no: whether this assumption took part in it. */
bool arithmetic_blames(const arithmetic *theory, wire assumed);
