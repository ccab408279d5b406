/* A dataflow graph evaluated on 64 tests at once, each in a *lane*. Logic takes a word for all of
   them, and arithmetic is done only in the lanes whose operands have changed. */
#pragma once

#include "kernel/spec/slip/slip.h"

#define ALL_LANES UINT64_MAX

#define FOR_EACH_LANE(lane, mask)                                                                  \
  for (uint64_t lane##_left = (mask), lane; lane##_left && (lane = lowest_one(lane##_left), true); \
       lane##_left &= lane##_left - 1)

/* Where neither bit is set, the value is null. */
typedef struct truth_word {
  uint64_t yes, no;
} truth_word;

/* What a node has in the lanes: the first if it is a boolean, else the second. */
typedef struct lane_values {
  truth_word truth;
  rational *numbers; /* NULL for a constant */
} lane_values;

/* The nodes that a change has reached and that are still to be evaluated, lowest first. */
typedef struct event_queue {
  uint64_t *pending;
  size_t count, lowest_word;
} event_queue;

static inline void schedule(event_queue *events, index_list nodes) {
  for (size_t i = 0; i < nodes.count; i++) {
    events->count += !bit_get(events->pending, nodes.items[i]);
    bit_set(events->pending, nodes.items[i]);
    events->lowest_word = MIN(events->lowest_word, nodes.items[i] / WORD_BITS);
  }
}

static inline uint32_t next_event(event_queue *events) {
  while (!events->pending[events->lowest_word])
    events->lowest_word++;
  uint64_t *word = &events->pending[events->lowest_word];
  size_t node = events->lowest_word * WORD_BITS + lowest_one(*word);
  *word &= *word - 1;
  events->count--;
  return (uint32_t)node;
}

typedef struct lane_set {
  const slip_list *list;
  int64_t (*steps)[WORD_BITS]; /* for each input */
  lane_values *right;          /* for each canonical node */
  uint64_t *stale;             /* for each canonical node, the lanes still to be evaluated */
  event_queue events;
  uint64_t version; /* rises with every change */
  uint64_t work;    /* in ticks of about a nanosecond */

  /* While a fault is simulated, each node reads as `wrong` in the lanes where it `differs`. */
  lane_values *wrong;
  uint64_t *differs;
} lane_set;

/* Every lane starts with each input's lowest step. */
cm_status lanes_open(arena *arena, const slip_list *list, lane_set *lanes);

/* Gives the input these steps in the lanes of `mask`. It takes effect with `lanes_settle`. */
void lanes_set(lane_set *lanes, size_t input, const int64_t *steps, uint64_t mask);
void lanes_settle(lane_set *lanes);

/* Puts a test, which has a step for each input, in each of the first lanes, and settles. */
void lanes_load(lane_set *lanes, const int64_t *const *tests, size_t count);

void lane_to_test(const lane_set *lanes, size_t lane, int64_t *steps);

/* Of any boolean node, also one that was added to the list's graph. Only `mask` is sure. */
truth_word lanes_truth(lane_set *lanes, uint32_t node, uint64_t mask);

/* Computes a node that is no input from its operands, in the lanes of `mask`. Returns those in
   which that differs from the right value of `like`, a node of the model. `*overflowed` gains those
   in which it cannot be computed. */
uint64_t lanes_evaluate(lane_set *lanes, uint32_t node, uint32_t like, uint64_t mask,
                        lane_values *computed, uint64_t *overflowed);
