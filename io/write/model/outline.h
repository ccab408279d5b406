/* The outline: a model's parts, each with its line, as JSON for editors. A part that a form
   edits as a whole, such as a guard, comes as text in the model's own language.
   web/page/shapes.js lists the members. */
#pragma once

#include "io/syntax/json.h"
#include "model/model.h"

/* Each gives NULL when out of memory. `phrase` is an empty buffer to put text together in. */
json_t *outline_spec(const spec *spec, buffer *phrase);
json_t *outline_params(const params *model);
json_t *outline_machine(const machine *machine, buffer *phrase);

static inline const char *or_empty(const char *text) { return text ? text : ""; }
