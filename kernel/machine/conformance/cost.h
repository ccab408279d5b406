/* What it would add to the suite to try a word at a node, in steps. An estimate: a test that is
   brought to one place is missed at another. */
#pragma once

#include "base/random.h"
#include "kernel/machine/conformance/transfer.h"

typedef struct cost_model {
  const growing_suite *growing;
  const float *remoteness; /* for each state, the loss when a test ends there and not elsewhere */
} cost_model;

/* A place on the way along a word. */
typedef struct tree_cursor {
  uint32_t at; /* a node; NO_INDEX beyond what the tests have */
  uint32_t state;
  float cost; /* of making a test end here */
} tree_cursor;

/* A node that the subject must be told from. */
typedef struct rival {
  tree_cursor place;
  float share;       /* of its cost that counts, the rest being of use to later subjects */
  uint32_t hardness; /* the length of the shortest word that does it */
} rival;

typedef LIST(rival) rival_list;

/* From 0 to 1, for shaking up estimates. */
static inline float random_fraction(rng *random) {
  enum { GRAIN = 1024 };
  return (float)rng_below(random, GRAIN) / GRAIN;
}

static inline tree_cursor cursor_step(const cost_model *t, tree_cursor from, uint32_t input) {
  const observation_tree *tree = t->growing->tree;
  tree_cursor to = {from.at == NO_INDEX ? NO_INDEX : child_of(tree, from.at, input),
                    mealy_step(tree->m, from.state, input).next, from.cost + 1};
  if (in_basis(tree, to.at))
    to.cost = t->growing->transfer_cost[to.at];
  else if (to.at != NO_INDEX && tree->nodes.items[to.at].first_end != NO_INDEX)
    to.cost = 0;
  return to;
}

static inline float cursor_cost(const cost_model *t, tree_cursor place) {
  return place.at == NO_INDEX ? place.cost + t->remoteness[place.state] : 0;
}

/* About what one more word costs at the subject, but for its inputs. */
static inline float word_cost(const cost_model *t, tree_cursor subject) {
  return subject.cost + t->remoteness[subject.state];
}
