/* Users' text, made safe for the place that it is written into. */
#pragma once

#include "base/json_string.h"
#include "io/syntax/csv.h"

/* `lead`, such as a key, and then the text; nothing if that is NULL. */
void put_json_after(buffer *out, const char *lead, const char *text);

/* For HTML and XML, in content or in a quoted attribute. A character that XML cannot hold becomes
   U+FFFD. */
void put_markup(buffer *out, const char *text);

/* On one line of a terminal: control characters become visible escapes. */
void put_plain(buffer *out, const char *text);

/* As put_plain, then spaces up to `width` columns. */
void put_padded(buffer *out, const char *text, size_t width);

/* The columns that put_plain takes. */
size_t plain_width(const char *text);
