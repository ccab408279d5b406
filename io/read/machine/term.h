/* Reading the syntax of the .fsm language's names, guards and expressions. */
#pragma once

#include "io/syntax/scanner.h"
#include "model/machine.h"

typedef struct term_reader {
  job *job;
  arena *arena; /* for the terms */
  void *context;
  /* Says what a name, a quoted text or a number with a fraction is. `leaf` comes as a TERM_TEXT
     that holds it. */
  void (*resolve)(void *context, term *leaf, bool quoted);
  /* May refuse an operator, given where its operands start. */
  cm_status (*vet)(void *context, const term *tree, location left, location right);
} term_reader;

/* Reads the longest expression, and leaves the scanner behind it. */
cm_status read_term(const term_reader *reader, scanner *text, const term **tree);

/* Reads a word, a number or a quoted text; `what` names it in the message if there is none.
   Within quotes, a backslash before the quote or another backslash stands for that one. */
cm_status read_atom(job *job, arena *arena, scanner *text, const char *what, const char **atom);

static inline bool at_quote(scanner *text) {
  return scan_peek(text) == '"' || scan_peek(text) == '\'';
}
