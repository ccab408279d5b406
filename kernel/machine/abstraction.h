/* How little of the counters and variables a search must remember to judge every guard right:
   live variables, classes of like values, and counters that saturate. */
#pragma once

#include "base/bits.h"
#include "kernel/machine/graph.h"

typedef struct counter_range {
  /* Beyond this distance from 0, no guard that reads the counter alone tells its values apart. */
  uint64_t threshold;
  uint64_t stride; /* the most that one update adds, takes or sets */
  bool rises, falls;
  bool coupled; /* it is compared or added with another counter, or copied into one */
} counter_range;

typedef struct abstraction {
  index_list counters, variables; /* those that some guard depends on */
  counter_range *ranges;          /* for each counter */
  cell **representatives; /* for each variable and value, the first value that no condition tells
                             from it */
  size_t counter_words, words;
  uint64_t *live; /* for each state, a bit for each counter and then for each variable */
} abstraction;

/* `states` is the machine's own graph, and `ties` are those of its rules. */
cm_status abstraction_open(job *job, arena *arena, const machine *machine, const graph *states,
                           const uint32_t *ties, abstraction *abstract);

/* Whether a guard may yet depend on the value that it has in this state. */
static inline bool counter_is_live(const abstraction *abstract, uint32_t state, uint32_t counter) {
  return bit_get(abstract->live + state * abstract->words, counter);
}

static inline bool variable_is_live(const abstraction *abstract, uint32_t state,
                                    uint32_t variable) {
  return bit_get(abstract->live + state * abstract->words + abstract->counter_words, variable);
}

/* A value that behaves like `value` from here on. Only a counter that never comes back from
   beyond its reach is capped. */
int64_t counter_capped(const counter_range *range, int64_t value);
