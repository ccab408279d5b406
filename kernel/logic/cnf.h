/* A wire as clauses with the same number of solutions, prepared for counting those. */
#pragma once

#include "kernel/logic/tseitin.h"

typedef struct cnf {
  size_t variables;
  /* For each variable, whether it is a counted input or a function of those alone. Any other needs
     some value, and it does not matter how many will do. */
  bool *counted;
  wire_list literals;
  index_list starts; /* of each clause in `literals`; then their end */
  /* The clauses that hold literal l are uses[first_use[l]] up to uses[first_use[l + 1]]. */
  uint32_t *first_use, *uses;
} cnf;

cm_status cnf_of_wire(arena *arena, const circuit *logic, wire holds, const wire_list *counted,
                      cnf *made);
