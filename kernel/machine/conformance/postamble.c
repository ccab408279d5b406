#include "kernel/machine/conformance/postamble.h"

#include "base/bits.h"
#include "base/sort.h"

cm_status find_postambles(const request *request, arena *arena, const fault_domain *d,
                          uint32_t **postamble) {
  const machine *machine = &request->model->machine;
  const mealy *m = &d->whole;
  uint32_t *rounds; /* the steps to an exit, plus one; 0 until a way is known */
  ALLOC(arena, rounds, m->states);
  ALLOC(arena, *postamble, m->states);
  memset(*postamble, 0xff, m->states * sizeof **postamble);
  if (!machine_has_exits(machine))
    return CM_OK;
  for (uint32_t state = 0; state < m->states; state++)
    rounds[state] = machine->states.items[m->origin[state]].exit;
  for (uint32_t round = 1, found = 1; found > 0; round++) {
    found = 0;
    for (uint32_t move = 0; move < move_count(m); move++) {
      if (rounds[m->moves[move].next] == round && !rounds[move_source(m, move)]) {
        rounds[move_source(m, move)] = round + 1;
        (*postamble)[move_source(m, move)] = move;
        found++;
      }
    }
    TRY(job_poll(request->job));
  }
  for (uint32_t state = 0; state < m->states; state++)
    if (!rounds[state])
      return invalid(request->job, machine->states.items[m->origin[state]].where,
                     "%s must test state '%s', but no way leads from it to an exit state; add one, "
                     "or make it an exit",
                     request->strategy, machine->states.items[m->origin[state]].name);
  return CM_OK;
}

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

static cm_status add_test(const mealy *m, const uint32_t *postamble, word inputs, suite *tests) {
  uint32_t state = 0, count = (uint32_t)inputs.length;
  for (size_t i = 0; i < inputs.length; i++)
    state = mealy_step(m, state, inputs.inputs[i]).next;
  for (; postamble[state] != NO_INDEX; count++)
    state = m->moves[postamble[state]].next;

  test *added;
  TRY(suite_add(tests, &added));
  ALLOC(tests->arena, added->steps, count);
  for (state = 0; added->step_count < count; added->step_count++) {
    uint32_t i = added->step_count;
    uint32_t move = i < inputs.length ? move_index(m, state, inputs.inputs[i]) : postamble[state];
    added->steps[i] = m->transition[move];
    state = m->moves[move].next;
  }
  return CM_OK;
}

cm_status add_with_postambles(arena *arena, const fault_domain *d, const uint32_t *postamble,
                              const word_list *words, suite *tests) {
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
      TRY(add_test(&d->whole, postamble, inputs, tests));
    else
      order[later++] = order[i];
  }
  for (size_t i = 0; i < later; i++)
    TRY(add_test(&d->whole, postamble, word_at(words, (uint32_t)order[i]), tests));
  return CM_OK;
}
