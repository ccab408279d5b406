/* What a search knows of the inputs: which values to try, and which inputs to move together. */
#pragma once

#include "base/random.h"
#include "kernel/spec/slip/simulate.h"

/* Tests, each with a step for each input. */
typedef LIST(int64_t *) point_list;

typedef struct input_space {
  const slip_list *list;
  size_t width;
  LIST(int64_t) *boundaries; /* for each input, the steps beside its thresholds, rising */
  bool *constrained;         /* for each input: validity depends on it */
  LIST(index_list) groups;   /* the inputs, by which of them meet in arithmetic */
  bool uniform;              /* every step is as likely as any other; false at first */
} input_space;

cm_status input_space_open(arena *arena, const slip_list *list, input_space *space);

/* Whether no boundary lies from one step to the other, or they are the same. */
bool steps_compare_alike(const input_space *space, size_t input, int64_t a, int64_t b);

/* A boundary, or a round number: mostly one beyond all boundaries, which is to say a case of
   many comparisons at once. */
int64_t random_step(const input_space *space, size_t input, rng *random);

/* Sets `support` to the inputs that can bear on whether a valid test reveals the fault. `cone` is
   scratch, with a bit for each node of the model. */
void mark_support(const input_space *space, size_t fault, uint64_t *cone, bool *support);

/* Makes each lane's test another valid one, if all of them were valid: a sweep of Gibbs sampling.
 */
void walk_randomly(const input_space *space, slip_simulator *sim, rng *random);

/* Fills the lanes with valid random tests. There must be a valid test. */
cm_status start_random_walk(job *job, const input_space *space, slip_simulator *sim, rng *random);

/* Appends a copy, or zeros for NULL. */
cm_status add_point(arena *arena, point_list *points, const int64_t *steps, size_t width);
