/* Parallel-pattern fault simulation: which faults each of many rules reveals, a bit for each rule.
   It traces critical paths back from the effects (Abramovici, Menon and Miller, 1983), and
   simulates a change only where paths fork. */
#pragma once

#include "kernel/spec/fault/frontier.h"
#include "simd/simd.h"

typedef struct simulator {
  job *job;
  const fault_list *list;
  const simd *simd;
  size_t words;      /* of a column: 1, or whole lines */
  bit_matrix values; /* a row for each gate of the rule space */
  bit_matrix seen;   /* for each place, the rules in which a change there changes an effect */
  uint64_t work;     /* so far, in steps of about a nanosecond */

  uint64_t *counted;          /* the rules that are loaded and valid */
  uint64_t *once, *twice;     /* scratch columns */
  bit_matrix changed;         /* the gates' values while one of them is flipped */
  const uint64_t **column_of; /* each gate's row of `values` or of `changed` */
  uint64_t *lanes;
  uint32_t *touched;
  frontier ahead;
} simulator;

/* With room for `capacity` rules. */
cm_status simulator_open(job *job, arena *arena, const fault_list *list, size_t capacity,
                         simulator *sim);

/* Simulates the rules from number `first` on that it has room for. An invalid rule reveals nothing.
 */
cm_status simulate_rules(simulator *sim, const rule_list *rules, size_t first);

/* Simulates 64 rules on a simulator with room for just those. */
cm_status simulate_lanes(simulator *sim, const uint64_t *lanes);

static inline uint64_t simulated_word(const simulator *sim, wire signal, size_t word) {
  return matrix_row(&sim->values, wire_gate(signal))[word] ^ (0 - (uint64_t)wire_negated(signal));
}

/* Which of the 64 rules of this word reveal the fault. */
static inline uint64_t revealing_word(const simulator *sim, size_t index, size_t word) {
  fault wanted = sim->list->faults.items[index];
  wire right = sim->list->places.items[wanted.place].right;
  return matrix_row(&sim->seen, wanted.place)[word] &
         (simulated_word(sim, right, word) ^ simulated_word(sim, wanted.wrong, word));
}

#define REVEALED_BY_SEVERAL (NO_INDEX - 1)

/* The only one of the first `count` rules that reveals the fault; or NO_INDEX, or
   REVEALED_BY_SEVERAL. Later rules must reveal nothing. */
uint32_t sole_revealer(simulator *sim, size_t index, size_t count);

/* Takes out of `open` the faults that the simulated rules reveal. Adds to each rule's entry in
   `firsts` the faults that it is the first to reveal. */
void drop_revealed(simulator *sim, index_list *open, uint64_t *firsts);

/* The same for any number of rules, a simulator's load at a time. */
cm_status drop_revealed_by(simulator *sim, const rule_list *rules, index_list *open,
                           uint64_t *firsts);

/* Marks the rules that reveal one of `faults` which no later rule does. */
cm_status mark_last_revealers(job *job, arena *arena, const fault_list *list,
                              const rule_list *rules, const index_list *faults, bool **marks);
