/* Parallel-fault simulation (Seshu, 1965): each of 512 copies of the relations has another stem
   flipped. Where few stems matter to each rule, that takes far fewer steps than to follow every
   stem in all the rules. */
#pragma once

#include "kernel/spec/fault/fault_rows.h"
#include "simd/simd.h"

typedef struct stem_simulator {
  const fault_rows *rows;
  const uint64_t *values; /* for each wire, in 64 rules */
  uint64_t *passing;      /* for each edge, the lanes in which a change gets from it to its stem */
  uint64_t *asked, *seen; /* for each stem, the lanes in question, and those of them that see it */
  uint64_t work;

  const simd *simd;
  line_circuit copies;    /* set 0 is empty, and set 1 + i is that of the i-th flipped stem */
  uint32_t *flipped;      /* those stems */
  index_list stems, open; /* all with a condition, and those in question */
  LIST(struct stem_run) runs;
} stem_simulator;

cm_status stem_simulator_open(arena *arena, const fault_rows *rows, stem_simulator *sim);

/* Takes 64 rules whose `values` the caller has evaluated and leaves as they are. */
void load_evaluated(stem_simulator *sim, const uint64_t *values);

/* The lanes that reveal the fault if its stem is seen. */
static inline uint64_t lanes_activating(const stem_simulator *sim, const fault_bit *each) {
  return lanes_exciting(sim->values, each) & sim->passing[each->edge];
}

/* Sets `seen` for each stem to those of its `asked` lanes in which a flip of it changes an effect,
   and clears `asked`. */
void observe_stems(stem_simulator *sim);

/* Sets a bit for each condition that the rule in this lane meets. */
void find_met_conditions(stem_simulator *sim, size_t lane, uint64_t *met);

/* The same for any number of valid rules, into a row for each. */
cm_status simulate_conditions(job *job, arena *arena, size_t workers, const fault_rows *rows,
                              const rule_list *rules, const bit_matrix *met);
