/* What the parts of the .fsm reader share. docs/machine-language.md describes the language. */
#pragma once

#include "io/syntax/fsm_words.h"
#include "model/machine_text.h"

/* Until they are spelt out, groups stand among the states, with numbers from here on. */
#define FIRST_GROUP UINT32_C(0x80000000)

static inline bool is_group(uint32_t state) { return state >= FIRST_GROUP && state != NO_INDEX; }

typedef struct fsm_group {
  const char *name;
  location where;
  index_list members;
  bool exit;
} fsm_group;

typedef struct fsm_reader {
  job *job;
  arena *arena; /* the model's */
  arena *trees; /* for the syntax of one expression */
  machine *machine;
  machine_text *text;                                              /* the machine's */
  map states, variables, counters, tokens, functions, group_names; /* from names to indexes */
  LIST(fsm_group) groups;
  bool has_ranges;
} fsm_reader;

static inline const char *fsm_state_name(const fsm_reader *in, uint32_t state) {
  return is_group(state) ? in->groups.items[state - FIRST_GROUP].name
                         : in->machine->states.items[state].name;
}

/* A guard or a requirement. */
cm_status fsm_read_condition(fsm_reader *in, scanner *line, const term **condition);

/* The new value of a counter. */
cm_status fsm_read_expression(fsm_reader *in, scanner *line, const term **value);

/* `caller` is the function whose parameters may be arguments, or NULL. */
cm_status fsm_read_call(fsm_reader *in, scanner *line, const routine *caller, call *made);

/* Reports a name that is no counter, variable or parameter of `caller`. */
cm_status fsm_unknown_name(const fsm_reader *in, const char *name, const routine *caller,
                           location where);

/* Sets the variable's range, and its ends as its values, if the line goes on with one. */
cm_status fsm_read_range(fsm_reader *in, scanner *line, variable *data);

/* Once all statements are read. */
cm_status fsm_expand_groups(fsm_reader *in);
cm_status fsm_sample_ranges(fsm_reader *in);
