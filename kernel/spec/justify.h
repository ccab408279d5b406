/* Line justification by backtracing, as in Goel's PODEM (1981): makes a wire hold in 64 rules at
   once, changing each of them little. A rule in which it holds is the guide, so nothing is undone.
 */
#pragma once

#include "base/random.h"
#include "model/circuit.h"

/* Start one as `justifier tracer = {.arena = arena, .random = stream};`. */
typedef struct justifier {
  arena *arena;
  rng random;
  uint64_t work;                   /* so far, in steps of about a nanosecond */
  index_list cone;                 /* the gates that the goal depends on, falling */
  LIST(uint64_t) now, guide, flip; /* a word for each gate */
} justifier;

/* `lanes` and `guides` have a word for each of the circuit's inputs, and the goal must hold in
   every guide. Traces the goal back to inputs in which a lane differs
   from its guide, and changes those until the goal holds. */
cm_status justify(justifier *justifier, const circuit *logic, wire goal, const uint64_t *guides,
                  uint64_t *lanes);

/* After `justify`, for a wire that the goal depends on: marks in `locked`, in the given lanes,
   inputs that are enough to keep the wire as it is. */
void mark_care_inputs(justifier *justifier, const circuit *logic, wire kept, uint64_t lanes,
                      uint64_t *locked);
