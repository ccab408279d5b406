/* The cells of CSV and TSV: how they are quoted, and what a spreadsheet makes of them. */
#pragma once

#include "base/buffer.h"
#include "base/text.h"

/* Without it, Excel reads what is beyond ASCII as the system's legacy encoding. */
#define UTF8_BOM "\xEF\xBB\xBF"

/* True of NULL too. */
bool is_ascii(const char *text);

/* Digits, with an optional sign and fraction. */
bool is_plain_number(slice text);

/* Whether a cell needs an apostrophe before it, lest a spreadsheet run it. */
bool is_formula(slice text);

/* A cell that no spreadsheet runs as a formula. */
void put_csv(buffer *out, const char *text);

/* As typed, unless it holds a tab or a line break: then quoted as in CSV. */
void put_tsv(buffer *out, const char *text);
