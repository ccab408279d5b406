/* The outline: a model's parts, each with its line, as JSON for editors. A part that a form
   edits as a whole, such as a guard, comes as text in the model's own language.
   web/page/shapes.js lists the members. */
#pragma once

#include "model/model.h"

typedef struct outline {
  buffer *out;
  buffer phrase; /* text being put together for outline_phrase */
  bool first;    /* nothing stands in the open object or list yet */
} outline;

/* In all of these, `key` is NULL for an item of a list. */

/* `bracket` is one of "{[", or of "}]". */
void outline_open(outline *json, const char *key, char bracket);
void outline_close(outline *json, char bracket);

/* Opens an object that starts with a statement's line. */
void outline_statement(outline *json, location where);

/* NULL is written as "". */
void outline_text(outline *json, const char *key, const char *text);
void outline_texts(outline *json, const char *key, const text_list *texts);
void outline_number(outline *json, const char *key, uint64_t number);
void outline_flag(outline *json, const char *key, bool flag);

/* Writes `phrase`, and empties it. */
void outline_phrase(outline *json, const char *key);

cm_status outline_spec(outline *json, arena *scratch, const spec *spec);
void outline_params(outline *json, const params *model);
cm_status outline_machine(outline *json, arena *scratch, const machine *machine);
