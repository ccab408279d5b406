/* A wire as clauses that keep its number of solutions: every variable that is added is a function
   of the inputs (Tseitin's encoding, in both directions). */
#pragma once

#include "model/circuit.h"

typedef enum variable_role {
  VARIABLE_UNUSED,
  VARIABLE_COUNTED, /* a counted input, or a function of those alone */
  VARIABLE_HIDDEN   /* it needs some value, and it does not matter how many will do */
} variable_role;

/* A variable is a gate's number, and a literal is a wire. */
typedef struct cnf {
  LIST(uint8_t) roles;
  wire_list literals;
  index_list starts; /* of each clause in `literals`; then their end */
  /* The clauses that hold literal l are uses[first_use[l]] up to uses[first_use[l + 1]]. */
  uint32_t *first_use, *uses;
} cnf;

cm_status cnf_of_wire(arena *arena, const circuit *logic, wire holds, const wire_list *counted,
                      cnf *made);
