/* A number in a table's cell, with its sign, currency, magnitude and unit: "-$1.5k", "18 years". */
#pragma once

#include "io/read/spec/rules/rule_table.h"

/* A place in a cell's text, and what the numbers before it have shown. Copy it to look ahead. */
typedef struct cell_cursor {
  const char *next; /* in a copy that has ASCII punctuation */
  slice unit;       /* which all of the cell's numbers share; or empty */
  const char *ambiguity;
  size_t dates, numbers; /* how many of each it has taken */
} cell_cursor;

typedef struct amount {
  numeral number;
  unsigned magnitude; /* the power of ten, such as 3 for "k", that it has been multiplied by */
} amount;

static inline bool is_ascii_letter(char byte) { return (byte | 32) >= 'a' && (byte | 32) <= 'z'; }

/* Takes the longest of these phrases, which commas part, unless it ends within a word. */
bool take_phrase(cell_cursor *at, const char *phrases);

bool take_quantity(cell_cursor *at, amount *taken);

/* Takes a unit, if one follows. False if it differs from that of the cell's other numbers. */
bool take_unit(cell_cursor *at);

bool is_currency(slice unit);

/* A currency or a common unit, perhaps in brackets. */
bool is_usual_unit(const char *text);

/* Letter case and a plural make no difference. */
bool same_unit(slice a, slice b);
