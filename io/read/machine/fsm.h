/* What the parts of the .fsm reader share. docs/machine-language.md describes the language. */
#pragma once

#include "io/syntax/fsm_words.h"
#include "model/machine.h"

typedef struct fsm_reader {
  job *job;
  arena *arena; /* the model's */
  arena *trees; /* for the syntax of one expression */
  machine *machine;
  map states, variables, counters, tokens, functions; /* from names to indexes */
} fsm_reader;

/* A guard or a requirement. */
cm_status fsm_read_condition(fsm_reader *in, scanner *line, const term **condition);

/* The new value of a counter. */
cm_status fsm_read_expression(fsm_reader *in, scanner *line, const term **value);

/* `caller` is the function whose parameters may be arguments, or NULL. */
cm_status fsm_read_call(fsm_reader *in, scanner *line, const routine *caller, call *made);

/* Reports a name that is no counter, variable or parameter of `caller`. */
cm_status fsm_unknown_name(const fsm_reader *in, const char *name, const routine *caller,
                           location where);
