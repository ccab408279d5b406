/* Between the rules of an abstraction and tests with values. */
#pragma once

#include "kernel/spec/computed/abstraction/abstraction.h"

/* Room for one thread's work. */
typedef struct concretion {
  const spec_abstraction *view;
  arena *arena;       /* of the tests that it makes */
  bool takes_samples; /* a rule's cell is the value that is wanted, not just one of its class */
  bool *rule, *given, *combination;
  int64_t *steps;
  uint64_t *words;
  rational *values;
  cell *cells;
} concretion;

cm_status concretion_open(const spec_abstraction *view, arena *arena, concretion *room);

/* Appends a test that falls under the rule, with exact results. `start` is a test that is known to
   fall under it and is to keep its values, or NULL. */
cm_status make_concrete(concretion *room, const test *rule, const test *start, suite *tests);

/* Appends the rule that a test stands for, with its id, name and line. One that gives every input
   expects what the model does. */
cm_status make_abstract(concretion *room, const test *concrete, suite *rules);

/* The same for a whole suite, in the abstraction's arena. */
cm_status abstract_suite(const spec_abstraction *view, const suite *tests, suite *rules);
