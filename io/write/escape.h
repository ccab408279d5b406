/* Users' text, made safe for the place that it is written into. */
#pragma once

#include "base/buffer.h"
#include "base/text.h"

/* With its quotes. */
void put_json(buffer *out, const char *text);

/* For HTML and XML, in content or in a quoted attribute. A character that XML cannot hold becomes
   U+FFFD. */
void put_markup(buffer *out, const char *text);

/* Digits, with an optional sign and fraction. */
bool is_plain_number(slice text);

/* Whether a cell needs an apostrophe before it, lest a spreadsheet run it. */
bool is_formula(slice text);

/* A cell that no spreadsheet runs as a formula. */
void put_csv(buffer *out, const char *text);

/* As typed, unless it holds a tab or a line break: then quoted as in CSV. */
void put_tsv(buffer *out, const char *text);

/* On one line of a terminal: control characters become visible escapes. */
void put_plain(buffer *out, const char *text);

/* As put_plain, then spaces up to `width` columns. */
void put_padded(buffer *out, const char *text, size_t width);

/* The columns that put_plain takes. */
size_t plain_width(const char *text);
