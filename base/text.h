/* UTF-8 text. Functions that take an arena return NULL when out of memory. */
#pragma once

#include <stdarg.h>
#include <string.h>

#include "base/arena.h"

/* A stretch of text that need not end in a NUL. Print it with "%.*s" and SLICE_ARGS. */
typedef struct slice {
  const char *start;
  size_t size;
} slice;

#define SLICE_ARGS(text) (int)(text).size, (text).start

static inline slice slice_of(const char *text) { return (slice){text, strlen(text)}; }

/* White space of any script. */
bool is_blank(int32_t character);
slice slice_trim(slice text);

bool slice_is(slice text, const char *word);

/* Ignores the case of ASCII letters. */
bool slice_is_word(slice text, const char *word);

/* Takes from `rest` the part before the first `separator`. False once there is nothing left. */
bool slice_split(slice *rest, char separator, slice *part);

/* Takes one character off the front; 0 at the end. */
int32_t slice_next(slice *text);

/* The whole text as a number, in any locale. */
bool slice_to_integer(slice text, int64_t *number);
bool slice_to_real(slice text, double *number);

char *text_copy(arena *arena, slice text);
PRINTF_LIKE(2, 3) char *text_format(arena *arena, const char *format, ...);
PRINTF_LIKE(2, 0) char *text_vformat(arena *arena, const char *format, va_list arguments);

/* With each accent joined to its letter: Unicode's NFC. */
char *text_compose(arena *arena, slice text);

/* A key that is equal for texts that differ only in letter case or Unicode composition. */
char *text_fold(arena *arena, slice text);

/* Columns on a terminal. */
size_t text_width(slice text);

static inline const char *plural(uint64_t count) { return count == 1 ? "" : "s"; }

/* A number as people read it, for use within one expression: `grouped(1200).text` is "1,200". */
typedef struct short_text {
  char text[32];
} short_text;

short_text grouped(uint64_t number);
short_text byte_size(double bytes);
short_text seconds_text(double seconds); /* "1.250", in any locale */

/* Finds the name that a misspelt one most likely meant: offer every real name, then read `best`,
   which stays NULL if none is close. Start it as `nearest guess = {.wanted = typed};`. */
typedef struct nearest {
  slice wanted;
  const char *best;
  size_t distance;
} nearest;

void nearest_offer(nearest *guess, const char *name);

/* "; did you mean 'name'?" or "", to end a message with. Never NULL. */
const char *nearest_hint(arena *arena, const nearest *guess);
