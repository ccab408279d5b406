/* What a cell's number format says of its value: a date, a percentage, a code with leading zeros.
   It never rounds a number to the places shown, which would move a threshold. */
#pragma once

#include "base/buffer.h"
#include "base/text.h"

typedef struct number_format {
  bool date, time, percent;
  unsigned digits, decimals; /* the least that it shows before and after the point */
} number_format;

/* By its code, such as "0.00%"; or if that is NULL, by its id among the built-in ones. */
number_format number_format_of(int64_t id, const char *code);

/* Writes a saved number, to a spreadsheet's 15 digits; dates and times as in ISO 8601. Days count
   from 1904 in some workbooks. False if it is no number, or no day of the calendar. */
bool put_formatted(buffer *out, slice saved, number_format format, bool from_1904);
