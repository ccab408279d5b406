/* A deterministic, complete Mealy machine as a table, which is what conformance testing needs. */
#pragma once

#include "kernel/machine/graph.h"
#include "model/request.h"

typedef struct move {
  uint32_t next, output;
} move;

/* States are numbered breadth-first from the start, which is 0, and all are reachable. */
typedef struct mealy {
  uint32_t states, inputs;
  move *moves;
  uint32_t *transition; /* for each move, the model's */
  uint32_t *origin;     /* for each state, the model's */
  uint32_t *arrival;    /* for each state but the start, the last move of its access sequence */
  uint32_t *depth;      /* for each state, the length of that sequence */
} mealy;

static inline size_t move_count(const mealy *m) { return (size_t)m->states * m->inputs; }

/* An input's moves lie together, since most loops try one input on many states. */
static inline uint32_t move_index(const mealy *m, uint32_t state, uint32_t input) {
  return input * m->states + state;
}

static inline uint32_t move_source(const mealy *m, uint32_t index) { return index % m->states; }
static inline uint32_t move_input(const mealy *m, uint32_t index) { return index / m->states; }

static inline move mealy_step(const mealy *m, uint32_t state, uint32_t input) {
  return m->moves[move_index(m, state, input)];
}

/* A sequence of inputs. */
typedef struct word {
  const uint32_t *inputs;
  size_t length;
} word;

/* Words, one after another. */
typedef struct word_list {
  index_list inputs;
  index_list ends;
} word_list;

static inline word word_at(const word_list *words, size_t index) {
  uint32_t first = index ? words->ends.items[index - 1] : 0;
  return (word){words->inputs.items + first, words->ends.items[index] - first};
}

/* Ends the word whose inputs have been appended. */
cm_status word_close(arena *arena, word_list *words);
cm_status word_add(arena *arena, word_list *words, word added);

/* Appends a state's access sequence. */
cm_status add_access(arena *arena, const mealy *m, uint32_t state, index_list *inputs);

/* The part of the request's machine that its start reaches. CM_INVALID, naming the states and
   inputs in the way, unless that has outputs and no guards and is deterministic and complete.
   `input_of` is set for each transition in that part. */
cm_status mealy_open(const request *request, arena *arena, const graph *states, mealy *table,
                     uint32_t **input_of);

/* The machine in which each class of states is one state. Classes count from 0 in the order of
   their first states. */
cm_status mealy_quotient(arena *arena, const mealy *whole, const uint32_t *class_of,
                         uint32_t classes, mealy *merged);
