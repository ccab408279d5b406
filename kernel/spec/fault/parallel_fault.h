/* Parallel-fault simulation (Seshu, 1965): each of 512 copies of the relations has another stem
   flipped. Where few stems matter to each rule, that takes far fewer steps than to follow every
   stem in all the rules. */
#pragma once

#include "kernel/spec/fault/fault_rows.h"
#include "simd/simd.h"

typedef struct stem_flip {
  uint32_t stem;
  uint64_t lanes[LINE_WORDS];
} stem_flip;

typedef struct stem_simulator {
  const fault_rows *rows;
  const uint64_t *values; /* for each wire, in 64 rules */
  uint64_t *active;       /* for each condition, the lanes that meet it as far as its stem */
  uint64_t *asked, *seen; /* for each stem, the lanes in question, and those of them that see it */
  uint64_t work;

  uint64_t *passing;
  index_list stems, open; /* rising: all with a condition, and those in question */
  stem_flip *flips;
  uint64_t (*lines)[LINE_WORDS];
} stem_simulator;

cm_status stem_simulator_open(arena *arena, const fault_rows *rows, stem_simulator *sim);

/* Takes 64 rules whose `values` the caller has evaluated and leaves as they are. Sets `active`. */
void activate_conditions(stem_simulator *sim, const uint64_t *values);

/* Sets `seen` for each stem to those of its `asked` lanes in which a flip of it changes an effect,
   and clears `asked`. */
void observe_stems(stem_simulator *sim);

/* Sets a bit for each condition that the rule in this lane meets. */
void find_met_conditions(stem_simulator *sim, size_t lane, uint64_t *met);

/* The same for any number of valid rules, a row for each. */
cm_status simulate_conditions(job *job, arena *arena, size_t workers, const fault_rows *rows,
                              const rule_list *rules, bit_matrix *met);
