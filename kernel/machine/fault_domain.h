/* What a conformance suite is about: a minimal machine, and the systems to tell it from. */
#pragma once

#include "kernel/machine/mealy.h"

typedef struct fault_domain {
  graph states;       /* the model's own */
  mealy whole;        /* the machine as the model has it */
  uint32_t *class_of; /* each of its states: the state of `minimal` that behaves alike */
  mealy minimal;
  uint32_t extra;       /* the states that a system may have beyond those of `minimal` */
  uint16_t *separation; /* for two states, the length of the shortest word that tells them apart */
  uint32_t *input_of;   /* each of the model's transitions that is within reach */
} fault_domain;

/* Fails as mealy_open does, or with CM_OVER_LIMIT for too many states. */
cm_status fault_domain_open(const request *request, arena *arena, fault_domain *opened);

static inline uint32_t separation_of(const fault_domain *d, uint32_t a, uint32_t b) {
  return d->separation[(size_t)a * d->minimal.states + b];
}

/* Appends a shortest word to which two different states give different outputs. */
cm_status add_separator(arena *arena, const fault_domain *d, uint32_t a, uint32_t b,
                        word_list *words);

/* How long a prefix of the word tells two states apart; 0 if none does. */
size_t separating_length(const mealy *m, word tried, uint32_t a, uint32_t b);

bool walks_from_start(const fault_domain *d, const machine *machine, const test *walk);
