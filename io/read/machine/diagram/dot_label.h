/* The text of DOT's names and labels. Functions that take an arena return NULL when out of memory.
 */
#pragma once

#include "base/buffer.h"
#include "base/text.h"

/* A backslash makes a line break, or takes the meaning from punctuation. */
char *dot_unescape(arena *arena, slice text);

/* The same for a label, in which &amp; and its like stand for characters too. */
char *dot_label_text(arena *arena, slice text);

/* The character that a reference such as "lt" or "#60" stands for, or 0. */
int32_t referenced_character(slice name);
void put_character(buffer *out, int32_t character);

/* The field of a record's label, or the cell of a table's, that has the port; else empty. */
slice dot_port_text(const char *label, bool html, slice port);

/* The text of an HTML label, without its tags. */
char *dot_strip_markup(arena *arena, slice markup);

/* Splits at the first slash that is not escaped, if there is one. */
bool dot_split_label(slice label, slice *input, slice *output);

/* False once there is nothing left. */
bool dot_take_line(slice *rest, slice *line);

/* Drawings often stack the transitions between two states on one edge, a line for each. */
bool dot_is_stacked(slice label);
