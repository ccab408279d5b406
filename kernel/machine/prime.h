/* Ammann and Offutt's prime paths: those that repeat no state, unless they end where they start,
   and that are part of no longer such path. Parallel transitions make different paths. */
#pragma once

#include "kernel/machine/graph.h"

typedef struct prime_paths {
  index_list steps;  /* the transitions of each path in turn */
  index_list starts; /* where each path starts among them, and then where the last ends */

  /* Aho and Corasick's automaton, which notices them as they are walked */
  map children;         /* from a prefix and a transition to the longer prefix */
  index_list fallbacks; /* for each prefix, its longest suffix that is one too */
  index_list completed; /* for each prefix, the path that it is, or NO_INDEX */
} prime_paths;

/* Of a graph whose nodes are the machine's states. They are in the job's arena. */
cm_status find_prime_paths(job *job, const graph *states, prime_paths *primes);

static inline slice prime_bytes(const prime_paths *primes, size_t index) {
  const uint32_t *start = primes->starts.items + index;
  return (slice){(const char *)(primes->steps.items + *start), (start[1] - *start) * sizeof *start};
}

/* The longest prefix of a prime path that a walk ends in, after one more step. It starts at 0. */
uint32_t prime_prefix_after(const prime_paths *primes, uint32_t prefix, uint32_t transition);
