/* The words and signs in a spreadsheet's cells that stand for no value of their own. */
#pragma once

#include "base/text.h"

typedef enum stock_phrase {
  PHRASE_NONE,
  PHRASE_DASH,           /* or nothing at all */
  PHRASE_ANY,            /* "any", "don't care" */
  PHRASE_ALL,            /* any number, but among choices perhaps one of them */
  PHRASE_BOTH,           /* an ordinary choice, unless it stands among yes and no */
  PHRASE_NOT_APPLICABLE, /* "N/A": any value, none, or a value */
  PHRASE_ELSE,           /* "else", "all others" */
  PHRASE_OTHER,          /* the same among numbers, but among choices one of them */
  PHRASE_DITTO
} stock_phrase;

stock_phrase stock_phrase_of(const char *text);

static inline bool is_dash(const char *text) { return stock_phrase_of(text) == PHRASE_DASH; }

static inline bool is_cross(const char *text) { return slice_is_word(slice_of(text), "x"); }

/* Whether the text is one of these words, which commas part, in any letter case. */
bool is_among(slice text, const char *words);
