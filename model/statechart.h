/* A machine with nested states, as every diagram is read before it is flattened. It means what
   SCXML says (W3C, "State Chart XML", appendix D), with UML's choices and unordered transitions. */
#pragma once

#include "model/machine.h"

enum { CHART_ROOT = 0 };

typedef enum chart_guard_kind {
  GUARD_FORMULA, /* over counters */
  GUARD_WORDS,   /* which only a test can bring about */
  GUARD_ACTIVE,  /* the state is active */
  GUARD_EVENT,   /* the event at hand has this name */
  GUARD_NOT,
  GUARD_AND,
  GUARD_OR
} chart_guard_kind;

typedef struct chart_guard {
  chart_guard_kind kind;
  const term *formula;
  const char *text;
  const char *topic; /* of words that compare: the same for "a < b" and "a >= b"; else NULL */
  bool denies;       /* they say the opposite of their topic */
  uint64_t reads; /* a bit for each name in the words that is not followed; names may share one */
  uint32_t state;
  struct chart_guard *first, *next; /* its first operand; the operand after it */
} chart_guard;

typedef enum chart_action_kind {
  ACTION_NONE,
  ACTION_OPAQUE, /* it may change what guards in words are about; those below do more */
  ACTION_UPDATE, /* of the counter `index` */
  ACTION_OUTPUT,
  ACTION_RAISE, /* the event `index`, which comes before any that was sent */
  ACTION_SEND,
  ACTION_IF
} chart_action_kind;

typedef struct chart_actions {
  struct chart_action *first, *last;
} chart_actions;

typedef struct chart_action {
  chart_action_kind kind;
  uint32_t index;
  const term *value;
  const char *text;
  uint64_t writes; /* the names that it assigns, as in `reads` */
  const chart_guard *guard;
  chart_actions then, otherwise;
  struct chart_action *next;
} chart_action;

typedef enum chart_state_kind {
  CHART_STATE, /* in one of its children, if it has any */
  CHART_PARALLEL,
  CHART_FINAL,
  CHART_CHOICE, /* left at once, by a transition without an event */
  CHART_SHALLOW_HISTORY,
  CHART_DEEP_HISTORY
} chart_state_kind;

typedef struct chart_state {
  const char *name; /* NULL for one that only gives structure, such as a region */
  location where;
  chart_state_kind kind;
  uint32_t parent; /* NO_INDEX for the root, and for a state that is left out */
  bool exit;       /* tests may end in it */
  bool implicit;   /* its name is ours, as for the end of a region */
  bool guessed;    /* it is an initial choice whose one transition the model lacks */
  /* What is entered by default: within a state, or for a history that remembers nothing yet.
     Where it is empty, that is the first child, or the default of the history's parent. */
  index_list initial;
  chart_actions on_default, on_entry, on_exit;
  uint32_t done; /* the event of reaching its final states, or NO_INDEX */

  /* Set by statechart_link. */
  uint32_t first_child, next_sibling; /* histories are not among them */
  uint32_t rank, end;                 /* in document order; past its last descendant */
} chart_state;

typedef struct chart_event {
  const char *name; /* NULL where the model gives none */
  bool internal;    /* only the machine itself causes it */
} chart_event;

typedef struct chart_transition {
  uint32_t source;
  uint32_t event;           /* NO_INDEX: it is taken as soon as its guard holds */
  index_list targets;       /* none if it stays in its state, which it then does not leave */
  const chart_guard *guard; /* or NULL */
  chart_actions actions;
  bool local;     /* it does not leave its source on the way to a state inside */
  bool otherwise; /* it waits until its source's other transitions for the event have failed */
  uint32_t arrow; /* the index of the first transition that was written as one with it */
  location where; /* NOWHERE for one that the model only implies */
} chart_transition;

/* All of it is in `arena`, which must last as long as its flat machine. */
typedef struct statechart {
  arena *arena;
  LIST(chart_state) states;
  LIST(chart_transition) transitions;
  LIST(chart_event) events;
  LIST(counter) counters; /* 0 until `on_start` sets them */
  chart_actions on_start;
  bool ordered; /* of a state's transitions the first that can be taken is; else any may be */
  map state_names, event_names;
} statechart;

/* Makes the root. `scratch` holds the maps of names. */
cm_status statechart_open(job *job, arena *arena, struct arena *scratch, location where,
                          statechart *chart);

/* `name` may be NULL; it is copied, and filed unless it is taken. */
cm_status statechart_add_state(job *job, statechart *chart, const char *name, uint32_t parent,
                               location where, uint32_t *index);

/* Finds or adds the event; always adds one for NULL. */
cm_status statechart_event(statechart *chart, const char *name, uint32_t *index);

cm_status statechart_add_transition(job *job, statechart *chart, chart_transition added);

/* Appends a copy, and points `*added` at it unless `added` is NULL. */
cm_status statechart_add_action(statechart *chart, chart_actions *list, chart_action action,
                                chart_action **added);

/* Once every state has its parent and its kind. Refuses nesting past the limit. */
cm_status statechart_link(job *job, statechart *chart);

static inline bool is_history(const chart_state *state) {
  return state->kind == CHART_SHALLOW_HISTORY || state->kind == CHART_DEEP_HISTORY;
}

/* Whether `inner` is a proper descendant of `outer`, in a linked chart. */
static inline bool chart_contains(const statechart *chart, uint32_t outer, uint32_t inner) {
  const chart_state *states = chart->states.items;
  return states[outer].rank < states[inner].rank && states[inner].rank < states[outer].end;
}

/* The name of the state, or of the nearest around it that has one. */
const char *chart_state_title(const statechart *chart, uint32_t state);
