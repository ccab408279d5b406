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

/* Appends the members that outline_machine leaves out, each after a comma. There may be a million
   transitions, so they go straight into the text. */
cm_status put_outline_transitions(buffer *out, const machine *machine, buffer *phrase);

static inline const char *or_empty(const char *text) { return text ? text : ""; }

/* For each name, its places: a line, a column, the column after it, and for a value that value. */
json_t *uses_json(const name_use_list *uses);

/* Adds to a part of a spec its line, and where its statement ends if that has several. */
json_t *at_statement(const spec *spec, location where, json_t *part);
json_t *signal_json(const spec *spec, location where, const char *name, const char *description,
                    wire value);

/* Adds the declarations and the graph of a spec that is not plain. */
json_t *put_flow_parts(json_t *parts, const spec *spec, buffer *phrase);
