/* Arithmetic on values that depend on a circuit's inputs. Such a value is a list of the constants
   that it can be, each with the wire that says when: the value summaries of Sen, Necula, Gong and
   Choi, "MultiSE" (2015). */
#pragma once

#include "model/circuit.h"
#include "model/term.h"

typedef struct guarded_value {
  datum value;
  wire when;
} guarded_value;

/* At most one of its values holds; none does after a division by zero. */
typedef LIST(guarded_value) value_summary;

/* Refuses an operator that meets too many pairs of values. */
cm_status check_pair_count(job *job, location where, size_t pairs);

/* Applies an arithmetic operator to every pair of values. The results rise, and no two are
   equal. Of a comparison there is only the result 1, if it can hold. Too many pairs are refused at
   `where`. */
cm_status summary_apply(job *job, arena *arena, circuit *logic, location where, term_op op,
                        value_summary left, value_summary right, value_summary *result);
