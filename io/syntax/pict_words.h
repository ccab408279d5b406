/* Finding the words and statements of PICT's language, which marks neither. */
#pragma once

#include "io/syntax/quoting.h"
#include "model/term.h"

/* For a text in quotes, or a name in brackets. */
quoting pict_quoting(char open, char close);

/* Skips white space and comments; true at the end of the text. */
bool pict_skip(scanner *text);

/* The place of the next word or symbol, which it skips to. */
location pict_here(scanner *text);

/* Takes a symbol, or lower-case keywords in any case. PICT wants no blank after either. */
bool pict_take(scanner *text, const char *word);

/* After an error: past the next line that ends a constraint, or to one that starts with IF. */
void pict_skip_constraint(scanner *text);

/* Whether the line can only be the start of a constraint. */
bool pict_starts_constraint(scanner line);

/* Cuts `values` short at a WHEN that a condition follows, and sets `line` to that condition. */
bool pict_take_condition(slice *values, scanner *line);

/* Takes min, max, abs or floor, with its opening bracket. */
bool pict_take_function(scanner *text, term_op *function);
