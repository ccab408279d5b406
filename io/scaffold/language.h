/* Users' names and values, as identifiers, strings and comments of a programming language. */
#pragma once

#include "base/buffer.h"
#include "base/text.h"

typedef struct language {
  const char *reserved;     /* words that no identifier may be, each with a space on both sides */
  bool ascii;               /* its compilers may take a file for another encoding than UTF-8 */
  bool lower_parameters;    /* a parameter in capitals might be a macro */
  size_t longest_string;    /* in bytes; a longer one is joined from pieces. 0 for no bound */
  const char *string_joint; /* a method that joins them, as in "a".concat("b") */
  /* Appends the escape for a character that cannot stand in a string as it is. */
  void (*put_escape)(buffer *out, int32_t character);
} language;

/* Depends on nothing but the name, so a changed model leaves its other names as they were. Names
   that differ only in punctuation may get the same one. NULL when out of memory. */
char *identifier_for(arena *arena, const language *language, const char *name);

/* Gives each of the identifiers that clash an ending that depends only on its `keys` item. */
cm_status resolve_clashes(arena *arena, const char **identifiers, const char *const *keys,
                          size_t count);

/* With its double quotes. */
void put_string(buffer *out, const language *language, slice text);

/* For the rest of a line that is a comment. */
void put_comment(buffer *out, const language *language, const char *text);
