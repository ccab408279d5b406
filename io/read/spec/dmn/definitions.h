/* What a DMN file defines, by name. Its logic stays XML until a result needs it. */
#pragma once

#include "io/read/spec/dmn/feel_names.h"
#include "io/syntax/xml.h"

typedef enum dmn_element_kind {
  ELEMENT_INPUT_DATA,
  ELEMENT_DECISION,
  ELEMENT_KNOWLEDGE,
  ELEMENT_SERVICE,
  ELEMENT_IMPORT,
  ELEMENT_KINDS
} dmn_element_kind;

typedef struct dmn_element {
  dmn_element_kind kind;
  const char *name;
  const xmlNode *node;
  const xmlNode *logic; /* its boxed expression, or NULL */
  map aliases;          /* of a decision: what it may call the decisions that it requires */
} dmn_element;

/* What a name stands for. */
typedef struct dmn_meaning {
  const dmn_element *element; /* or NULL */
  const xmlNode *output;      /* of its table, if the name is that of an output */
} dmn_meaning;

typedef struct dmn_definitions {
  arena *arena;
  const source *source;
  const xmlNode *root;
  LIST(dmn_element) elements;
  LIST(dmn_meaning) meanings;
  LIST(const xmlNode *) types;
  map by_name, by_id, type_by_name;
  feel_names names;
  bool declares_inputs; /* Camunda's files do not: they just use variables */
} dmn_definitions;

/* All lives as long as `arena`. */
cm_status dmn_read_definitions(job *job, arena *arena, const source *file, dmn_definitions *read);

/* Within the logic of `owner`. As in Camunda, a required decision also goes by its id and by the
   names of its outputs. */
dmn_meaning dmn_look_up(const dmn_definitions *definitions, const dmn_element *owner, slice name);

bool dmn_is_boxed(const xmlNode *node);

/* The first boxed expression among the node's children, or NULL. */
const xmlNode *dmn_boxed_child(const xmlNode *node);

static inline bool dmn_is_decided(const dmn_element *element) {
  return element->kind == ELEMENT_DECISION && element->logic;
}
