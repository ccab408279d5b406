/* What it would add to the suite to try a word at a node, in steps. An estimate: a test that is
   brought to one place is missed at another. */
#pragma once

#include "base/random.h"
#include "kernel/machine/conformance/routes.h"

typedef struct tariff {
  const routes *routes;
  const float *stranding; /* for each state, the loss when a test ends there and not elsewhere */
} tariff;

/* A place on the way along a word. */
typedef struct cursor {
  uint32_t at; /* a node; NO_INDEX beyond what the tests have */
  uint32_t state;
  float cost; /* of making a test end here */
} cursor;

/* A node that the subject must be told from. */
typedef struct rival {
  cursor place;
  float share;       /* of its cost that counts, the rest being of use to later subjects */
  uint32_t hardness; /* the length of the shortest word that does it */
} rival;

typedef LIST(rival) rival_list;

/* From 0 to 1, for shaking up estimates. */
static inline float random_fraction(rng *random) {
  enum { GRAIN = 1024 };
  return (float)rng_below(random, GRAIN) / GRAIN;
}

static inline cursor cursor_step(const tariff *t, cursor from, uint32_t input) {
  const evidence *e = t->routes->e;
  cursor to = {from.at == NO_INDEX ? NO_INDEX : child_of(e, from.at, input),
               mealy_step(e->m, from.state, input).next, from.cost + 1};
  if (in_basis(e, to.at))
    to.cost = t->routes->toll[to.at];
  else if (to.at != NO_INDEX && e->nodes.items[to.at].first_end != NO_INDEX)
    to.cost = 0;
  return to;
}

static inline float cursor_price(const tariff *t, cursor place) {
  return place.at == NO_INDEX ? place.cost + t->stranding[place.state] : 0;
}

/* About what one more word costs at the subject, but for its inputs. */
static inline float word_price(const tariff *t, cursor subject) {
  return subject.cost + t->stranding[subject.state];
}
