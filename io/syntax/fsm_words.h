/* The operators and the quoting of the .fsm language. */
#pragma once

#include "io/syntax/expression.h"
#include "io/syntax/quoting.h"

enum { FSM_OR = 1, FSM_AND, FSM_NOT, FSM_EQUALITY, FSM_ORDER, FSM_SUM, FSM_SIGN };

extern const operator_row FSM_OPERATORS[];
extern const quoting FSM_QUOTES;

static inline bool at_quote(scanner *text) {
  return scan_peek(text) == '"' || scan_peek(text) == '\'';
}

/* Reads a word, a number or a quoted text; `what` names it in the message if there is none. */
cm_status read_atom(job *job, arena *arena, scanner *text, const char *what, const char **atom);

/* In quotes unless it is one word or a number. */
void put_fsm_name(buffer *out, const char *name);

/* A state diagram with these words in it, as in a comment, means each slash as UML does. */
#define LABEL_FORM "event / action"
