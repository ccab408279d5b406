/* A state machine. */
#pragma once

#include "model/circuit.h"
#include "model/suite.h"
#include "model/term.h"
#include "model/walker.h"

typedef struct call {
  bool function;   /* else a token */
  uint32_t callee; /* an index into the machine's functions or tokens */
  LIST(term) arguments;
} call;

/* A call, or an update of a counter. Each sees the updates before it. */
typedef struct command {
  call call;
  uint32_t counter;
  const term *value; /* NULL for a call */
} command;

typedef LIST(command) command_list;

/* A token, or a function with its calls. */
typedef struct routine {
  const char *name;
  location where;
  text_list parameters;
  LIST(call) calls;
} routine;

/* Its numbers are counted in units of its last decimal place. */
typedef struct value_range {
  int64_t low, high;
  unsigned decimals;
  bool interpolates; /* any value does what the next lower of the variable's `values` does */
} value_range;

/* False unless the text is a whole number of units. It may lie outside the range. */
bool range_units(const value_range *range, const char *text, int64_t *units);

/* NULL when out of memory. */
const char *range_text(arena *arena, const value_range *range, int64_t units);

typedef struct variable {
  const char *name;
  location where;
  text_list values; /* of a range: those that tests take, in rising order and with both ends */
  const value_range *range; /* or NULL for a list of values */
} variable;

typedef struct counter {
  const char *name;
  location where;
  int64_t initial;
  bool boolean;
  bool set_by_test; /* see --set-by-test: no guard reads it any more */
  uint32_t scope;   /* GraphWalker's models each have their own counters */
} counter;

typedef struct requirement {
  const term *condition;
  location where;
} requirement;

/* What a GraphWalker file says of a vertex or an edge. */
typedef struct element {
  const char *model, *id, *name;
  text_list tags;           /* its requirement tags */
  const char *shared_state; /* of a vertex, or NULL */
} element;

typedef struct state {
  const char *name; /* unique */
  location where;
  bool exit;
  bool combined;     /* of states in parallel regions, so that guards may well rule it out */
  bool before_start; /* it stands for no state of the system, but for the time before it runs */
} state;

typedef struct transition {
  uint32_t from, to;
  const char *action;
  const char *output; /* NULL unless the machine is a Mealy machine */
  const term *guard;  /* or NULL */
  /* What a test must bring about before it takes the action, in the model's words; or NULL. */
  const char *condition;
  command_list commands;
  double weight;
  bool unnamed; /* the model gives no action, so it is called after where it leads */
  bool refused; /* see model/refusals.h */
  /* Where flattening has made it: the transitions, as they were written, that it is a case of. */
  uint32_t arrow_count;
  const uint32_t *arrows;
  location where;
  const char *edge; /* a GraphWalker edge's id, unique across models; else NULL */
  /* The GraphWalker edge and the vertices at its ends, which shared states tell apart; or NULL. */
  const element *source, *self, *target;
} transition;

typedef struct machine {
  LIST(state) states;
  LIST(transition) transitions;
  size_t refusals;                 /* further items of `transitions`, past its count */
  bool has_refusals;               /* they have been worked out, though there may be none */
  uint32_t arrow_count;            /* the `arrows` of all transitions are below it */
  uint32_t entry;                  /* NO_INDEX if the file names none, which validation refuses */
  const char *entry_alias;         /* the --start that a diagram was flattened from, or NULL */
  location entry_where;            /* of a .fsm's entry statement */
  LIST(location) exit_lines;       /* of its exit statements */
  const struct machine_text *text; /* of a .fsm, else NULL */
  bool mealy;
  LIST(variable) variables;
  LIST(requirement) requirements;
  LIST(counter) counters;
  LIST(routine) tokens, functions;
  location blocked;            /* of the first GraphWalker element that was left out, if any */
  const walker_model *drawing; /* what a yEd file holds, for converting it; else NULL */
  const element *start_vertex; /* which a GraphWalker walk from the entry passes first; or NULL */
  /* A GraphWalker start edge with a source is two transitions: one from the entry, and the last,
     from that source. Every test takes the edge as it starts, so none needs the last. */
  bool last_repeats_start;
} machine;

/* How many transitions, from the first, tests are to cover. */
static inline size_t machine_distinct_transitions(const machine *machine) {
  return machine->transitions.count - machine->last_repeats_start;
}

/* A test's steps are below this: the transitions, then any refusals. */
static inline size_t machine_step_count(const machine *machine) {
  return machine->transitions.count + machine->refusals;
}

/* A column for each variable, whose entries are its values. */
cm_status machine_layout(arena *arena, const machine *machine, layout *columns);

/* The state that tests start in: the one called `name` (--start), or the entry for NULL. */
cm_status machine_start(job *job, const machine *machine, const char *name, uint32_t *start);

bool machine_has_exits(const machine *machine);
bool machine_has_conditions(const machine *machine);

/* Whether GraphWalker's requirement tags are on it or on its vertices. */
bool transition_has_tags(const transition *step);

/* Gives every transition an output, "" if need be, once one has any. */
void machine_settle_outputs(machine *machine);

/* "from -> to: action [condition]", for messages. The text is NULL when out of memory. */
void put_transition_name(buffer *out, const machine *machine, uint32_t index);
const char *transition_text(arena *arena, const machine *machine, uint32_t index);

/* For each transition, what tells it from the others in a suite: its GraphWalker id, or "#2" for
   the second of several that share their states, action, condition and output, or NULL. If all
   are NULL, so is `*edges`. */
cm_status machine_edges(arena *arena, const machine *machine, const char ***edges);

/* For each transition in turn, whole words with a bit for each variable that it reads or passes. */
cm_status machine_uses(arena *arena, const machine *machine, uint64_t **uses);

/* A call of a token, with its arguments' values. */
typedef struct token_call {
  uint32_t token;
  uint32_t step; /* the test's step that makes it */
  const char **arguments;
} token_call;

typedef LIST(token_call) token_call_list;

/* The calls that a test makes, in order, with functions expanded.
   Everything is allocated in `arena`. */
cm_status machine_calls(arena *arena, const machine *machine, const layout *columns,
                        const test *test, token_call_list *calls);

/* Terms that are built from others, in `arena`; NULL when out of memory. */
const term *guard_negation(arena *arena, const term *guard);
/* Of at least one guard. It is balanced, so it is hardly deeper than they are. */
const term *guard_conjunction(arena *arena, const term *const *guards, size_t count);

/* Appends a condition in words, or its denial, to those in `out`. */
void put_premise(buffer *out, const char *words, bool holds, bool alone);

/* valuation.c: the meaning of guards and updates. */

/* What terms are evaluated in. */
typedef struct valuation {
  const machine *machine;
  const cell *values; /* for each variable; CELL_NONE while it is open */
  int64_t *counters;
  uint32_t wanted; /* after an evaluation that failed: an open variable that it depends on */
} valuation;

/* Sets the counters to their initial values. */
void valuation_reset(valuation *now);

/* False if the result depends on an open variable. */
bool term_evaluate(valuation *now, const term *tree, datum *result);

typedef enum tribool { TRUTH_NO, TRUTH_YES, TRUTH_OPEN } tribool;

/* A NULL condition holds. */
tribool term_truth(valuation *now, const term *condition);

/* Runs the transition's updates. False, with some of them run, if one reads an open variable. */
bool valuation_update(valuation *now, const transition *taken);
