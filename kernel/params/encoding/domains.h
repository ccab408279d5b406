/* What a partial row leaves possible, as far as unit propagation can tell. */
#pragma once

#include "kernel/params/encoding/space.h"

typedef struct removal {
  uint64_t gone;
  size_t word;
} removal;

/* A clause has two, on literals of different columns. It needs no look while both are possible. */
typedef struct watch {
  literal on;
  uint32_t next; /* the next watch on that literal, or NO_INDEX */
} watch;

/* A state to go back to. */
typedef struct checkpoint {
  size_t removals, decided;
} checkpoint;

typedef struct domains {
  const space *space;
  uint64_t *possible;
  literal *sole;     /* for each column, the one literal that is left, or NO_INDEX */
  literal *decided;  /* those literals, in the order in which they became so */
  removal *removals; /* every change to `possible` */
  checkpoint now, root;
  watch *watches;
  uint32_t *first_watch; /* for each literal */
  uint64_t *in_clauses;  /* the literals that some clause has */
  uint64_t *merged;      /* room for a set of literals, which is empty between calls */
  uint64_t work;
} domains;

/* The root is what the clauses imply by themselves; they must not contradict each other. */
cm_status domains_open(arena *arena, const space *space, domains *opened);

/* False, with nothing changed, if propagation shows that no valid row can add the literal. */
bool domains_assume(domains *state, literal assumed);
bool domains_assume_all(domains *state, const literal *literals, size_t count);

void domains_undo(domains *state, checkpoint earlier);

/* Leaves one removal for each word, rising, so that they no longer show where the watches were.
   The only checkpoint that still holds is the root. */
void domains_sort_removals(domains *state);
