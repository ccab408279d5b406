#include "kernel/machine/conformance/postamble.h"

#include "base/bits.h"
#include "base/sort.h"

/* Marks the word's moves, and says whether one was not marked before. */
static bool takes_new_move(const mealy *m, word inputs, uint64_t *taken) {
  bool fresh = false;
  for (uint32_t i = 0, state = 0; i < inputs.length; i++) {
    uint32_t move = move_index(m, state, inputs.inputs[i]);
    fresh |= !bit_get(taken, move);
    bit_set(taken, move);
    state = m->moves[move].next;
  }
  return fresh;
}

static cm_status add_test(const fault_domain *d, word inputs, suite *tests) {
  const mealy *m = &d->whole;
  const node *nodes = d->states.nodes.items;
  uint32_t state = 0;
  for (size_t i = 0; i < inputs.length; i++)
    state = mealy_step(m, state, inputs.inputs[i]).next;
  const node *end = &nodes[m->origin[state]];

  test *added;
  TRY(suite_add(tests, &added));
  ALLOC(tests->arena, added->steps, inputs.length + end->to_end);
  for (state = 0; added->step_count < inputs.length; added->step_count++) {
    uint32_t move = move_index(m, state, inputs.inputs[added->step_count]);
    added->steps[added->step_count] = m->transition[move];
    state = m->moves[move].next;
  }
  for (; !end->final; end = &nodes[d->states.arcs.items[end->way_out].to])
    added->steps[added->step_count++] = d->states.arcs.items[end->way_out].transition;
  return CM_OK;
}

cm_status add_with_postambles(arena *arena, const fault_domain *d, const word_list *words,
                              suite *tests) {
  size_t count = words->ends.count, later = 0;
  uint64_t *order, *taken; /* a word's number, under a key that puts the longer first */
  ALLOC(arena, order, count);
  ALLOC(arena, taken, words_for(move_count(&d->whole)));
  RESERVE(tests->arena, tests->tests, tests->tests.count + count);
  for (size_t w = 0; w < count; w++)
    order[w] = (uint64_t)(UINT32_MAX - word_at(words, w).length) << 32 | w;
  sort_words(order, count);
  for (size_t i = 0; i < count; i++) {
    word inputs = word_at(words, (uint32_t)order[i]);
    if (takes_new_move(&d->whole, inputs, taken))
      TRY(add_test(d, inputs, tests));
    else
      order[later++] = order[i];
  }
  for (size_t i = 0; i < later; i++)
    TRY(add_test(d, word_at(words, (uint32_t)order[i]), tests));
  return CM_OK;
}
