/* The tokens and operators of JavaScript, as far as GraphWalker's guards and actions need them. */
#pragma once

#include "io/syntax/expression.h"

extern const operator_row JAVASCRIPT_OPERATORS[];

/* Those, and the spellings of Python and Lua, which SCXML's charts are written in too. */
extern const operator_row SCRIPT_OPERATORS[];

/* These scanners' texts end in a NUL, and their places stay as they are. */

/* Skips white space and comments; true at the end of the text. */
bool javascript_skip(scanner *text);

/* The next token, which stays; empty at the end. */
slice javascript_peek(scanner text);

bool javascript_take(scanner *text, const char *token);

/* Whether a name or a number can hold this byte. */
bool in_javascript_word(char byte);

/* Whether a variable may be called so. */
bool is_javascript_name(const char *name);
