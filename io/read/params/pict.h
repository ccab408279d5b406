/* The parts of the reader of PICT's model language. */
#pragma once

#include "io/read/params/declare.h"
#include "io/syntax/pict_words.h"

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

/* Adds the values of `boundaries(LOW..HIGH)` if the text is such a call. */
cm_status pict_read_boundaries(pict_reader *reader, slice text, bool *found);

/* The sub-models and constraints, to the end of the file. */
cm_status pict_read_statements(pict_reader *reader, scanner *file);

/* After an error, it leaves `text` where the next statement most likely starts. */
cm_status pict_read_constraint(pict_reader *reader, scanner *text);

cm_status pict_read_condition(pict_reader *reader, pict_condition condition);
