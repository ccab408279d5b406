/* A tour as a suite's file words it, and which of the machine's transitions it means. */
#pragma once

#include "io/read/suite/cell.h"
#include "model/term.h"

/* What the file leaves out is "". */
typedef struct step_draft {
  const char *from, *action, *to, *output, *edge, *condition, *refused;
} step_draft;

typedef struct tour_draft {
  const char *id, *name;
  uint32_t line;
  const char **data; /* for each variable, its text or NULL */
  const char *flaw;  /* one that shows in the file alone, or NULL */
  LIST(step_draft) steps;
} tour_draft;

typedef struct tour_resolver {
  request *request; /* gets a model with refusals, if a test has any */
  const machine *machine;
  uint32_t start;
  const char **edges; /* or NULL */
  cell_reader cells;
  map states, folded_states;
  map actions;         /* from a state and a folded action to the first such transition */
  map refusals;        /* likewise; empty until a test has one */
  cell *values;        /* of the test at hand */
  uint32_t *others;    /* for each transition, the next such one, or NO_INDEX */
  uint32_t *uses;      /* for each transition, by the tests so far */
  uint64_t *variables; /* as machine_uses gives them */
  valuation now;
  size_t steps_read;
  buffer key;
  arena *folding; /* cleared for each name */
} tour_resolver;

cm_status resolver_open(request *request, tour_resolver *resolver);

/* Whether they differ only in case, in the encoding of accents, or in the space around them. */
cm_status texts_match(tour_resolver *resolver, const char *a, const char *b, bool *match);

/* Appends the draft's test. Its id is 0 unless the draft's is a number. */
cm_status resolve_tour(tour_resolver *resolver, const tour_draft *draft, suite *tests);
