/* The parts of the reader of PICT's model language. */
#pragma once

#include "io/read/params/declare.h"
#include "io/syntax/scanner.h"

/* A WHEN, which is read once all parameters are known. */
typedef struct pict_condition {
  uint32_t parameter;
  scanner text;
} pict_condition;

typedef struct pict_reader {
  declarations declared;
  const char *value_separator, *alias_separator, *negative_prefix;
  LIST(pict_condition) conditions;
  bool saw_colon; /* after some parameter's name */
} pict_reader;

/* As slice_split, for a separator of several bytes. */
bool pict_split(slice *rest, const char *separator, slice *part);

cm_status pict_read_parameter(pict_reader *reader, scanner line);

/* Cuts `values` short at a WHEN that a condition follows, and sets `line` to that condition. */
bool pict_take_condition(slice *values, scanner *line);

/* Adds the values of `boundaries(LOW..HIGH)` if the text is such a call. */
cm_status pict_read_boundaries(pict_reader *reader, slice text, bool *found);

/* Skips white space and comments; true at the end of the text. */
bool pict_skip(scanner *text);

/* The place of the next word or symbol, which it skips to. */
location pict_here(scanner *text);

/* Takes a symbol, or a lower-case keyword in any case. PICT wants no blank after either. */
bool pict_take(scanner *text, const char *word);

/* After an error: past the next line that ends a constraint, or to one that starts with IF. */
void pict_skip_constraint(scanner *text);

/* Whether the line can only be the start of a constraint, or the text of a condition. */
bool pict_starts_constraint(scanner line);
bool pict_starts_condition(scanner text);

/* After an error, it leaves `text` where the next statement most likely starts. */
cm_status pict_read_constraint(pict_reader *reader, scanner *text);

cm_status pict_read_condition(pict_reader *reader, pict_condition condition);
