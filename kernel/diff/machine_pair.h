/* Two machines on shared data, and what each can do next as a test would see it. */
#pragma once

#include "kernel/diff/diff.h"
#include "kernel/machine/abstraction.h"

/* A state, and then a value for each counter. */
typedef const int64_t *configuration;

/* Where a machine may be after some tour: more than one place only if it is not deterministic. */
typedef LIST(configuration) configuration_set;

typedef struct machine_move {
  const char *action;
  const char *response; /* all else that a test sees: "=> ok / beep() -> idle" */
  uint32_t transition;
  configuration to;
} machine_move;

typedef LIST(machine_move) move_list;

typedef struct paired_machine {
  machine own;           /* with the joint values, and one more that stands for an open variable */
  layout columns;        /* of those */
  uint32_t *variable_at; /* for each variable, the joint one */
  graph states;
  abstraction forgetting;
  bool passes_counters; /* to calls, so that none can be forgotten */
  uint64_t *uses;
  cell *values;
} paired_machine;

typedef struct machine_pair {
  const diff_task *task;
  paired_machine of[VERSIONS];
  LIST(variable) variables;
  LIST(map) value_places; /* for each, from a value that both take to its cell */
  bool sees_outputs, sees_calls;
  /* Guards and updates are then not judged, but are seen as they are written. */
  bool by_text;
} machine_pair;

/* Reports the values of variables that only one version has, and leaves them out. */
cm_status pair_machines(const diff_task *task, machine_pair *pair);

/* Whether the two have the same requirements and counters, as written. */
cm_status declare_alike(const machine_pair *pair, arena *scratch, bool *alike);

cm_status first_configuration(const machine_pair *pair, version side, arena *arena,
                              configuration_set *start);

/* In the two below, `data` has a cell for each joint variable. If one that is open matters,
   `*wanted` becomes that; else it is left alone. */

tribool requirements_hold(machine_pair *pair, version side, const cell *data, uint32_t *wanted);

/* Lists the moves in order of action and response, without repeats. */
cm_status list_moves(machine_pair *pair, version side, const configuration_set *from,
                     const cell *data, arena *arena, move_list *moves, uint32_t *wanted);

/* By action and response. */
int compare_moves(const machine_move *a, const machine_move *b);

/* "-> paid", "=> ok, or => busy", or that there is no such move; NULL when out of memory. */
const char *responses_to(arena *arena, const move_list *moves, const char *action);

/* An open variable that the move passes to a call, or NO_INDEX. */
uint32_t open_argument(const machine_pair *pair, version side, const machine_move *move,
                       const cell *data);

bool may_end(const machine_pair *pair, version side, const configuration_set *at);

static inline size_t configuration_size(const machine_pair *pair, version side) {
  return 1 + pair->of[side].own.counters.count;
}

/* Lists the tours of the task's suite that the new version would not walk in the same way. */
cm_status find_stale_tours(machine_pair *pair);
