/* Satisfiability of a circuit's wires, through CaDiCaL. Gates are encoded when they are first
   needed, so the circuit may grow between calls. A solver remembers: for results to repeat, it
   belongs to a work item, never to a thread. */
#pragma once

#include "model/circuit.h"

typedef struct solver solver;
typedef enum answer { ANSWER_UNKNOWN, ANSWER_YES, ANSWER_NO } answer;

enum { NO_CONFLICT_LIMIT = -1 };

/* The solver lives as long as `arena`. A failure in a call without a status is returned by the
   next call to solve. */
cm_status solver_open(job *job, arena *arena, const circuit *logic, solver **opened);

/* From now on, the wire holds; or at least one of the wires. */
void solver_require(solver *sat, wire holds);
void solver_require_any(solver *sat, const wire *wires, size_t count);

/* Tries this value first when the wire is free to choose. */
void solver_prefer(solver *sat, wire holds);

/* Can the assumed wires hold together? ANSWER_UNKNOWN only once `conflicts` are spent. */
cm_status solver_try(solver *sat, const wire *assumed, size_t count, int conflicts, answer *found);
cm_status solver_solve(solver *sat, const wire *assumed, size_t count, bool *possible);

/* After a yes, and before any other call: the value of an input, or of a wire that was assumed
   or that such a wire depends on. An input that nothing depends on has its preferred value. */
bool solver_value(const solver *sat, wire signal);

/* After a no, and before any other call: whether this assumption took part in it. */
bool solver_blames(const solver *sat, wire assumed);
