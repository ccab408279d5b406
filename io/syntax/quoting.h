/* Text between quotes or brackets, read and written by one set of rules for each language. */
#pragma once

#include "io/syntax/scanner.h"

typedef struct quoting {
  char open, close;
  char escape;         /* makes text of the character after it; it may be `close` itself */
  const char *escaped; /* the characters that may follow it */
  bool strict;         /* before any other it is an error, rather than text */
  bool joins_lines;    /* else the text must end on its line */
} quoting;

typedef enum quoted_result { QUOTED_WHOLE, QUOTED_UNCLOSED, QUOTED_BAD_ESCAPE } quoted_result;

/* Takes the opening mark, which comes next, and all up to the closing one, and appends what is
   between them. After an ASCII mark only an ASCII one closes, so curly quotes can be text. On
   failure the scanner stays at the fault. */
quoted_result scan_quoted(scanner *text, const quoting *rules, buffer *inside);

void put_enclosed(buffer *out, const quoting *rules, const char *text);
