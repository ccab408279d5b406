/* What the two halves of the SCXML reader share: states and transitions, and executable content. */
#pragma once

#include "io/read/machine/diagram/formulas.h"
#include "io/syntax/xml.h"

typedef struct scxml_reader {
  job *job;
  arena *scratch;
  const source *file;
  const xmlNode *root;
  statechart chart;
  formula_set *formulas;
  LIST(const xmlNode *) elements; /* of each state */
  size_t loops;                   /* the <foreach> elements around the content at hand */
  slice triggers;                 /* the descriptors of the transition at hand, if any */
  map descriptors;                /* of all transitions, without a final .* */
} scxml_reader;

/* The first element of SCXML itself from `node` on. Editors add others, for their layout. */
const xmlNode *scxml_element_from(const scxml_reader *in, const xmlNode *node);

#define FOR_ELEMENTS(each, in, parent)                                         \
  for (const xmlNode *each = scxml_element_from(in, (parent)->children); each; \
       each = scxml_element_from(in, each->next))

/* Whether a descriptor matches the event's name, or would match any that starts with it. */
bool scxml_listens_to(const scxml_reader *in, slice name);

/* Whether the transition at hand is itself taken on this event. */
bool scxml_echoes(const scxml_reader *in, const char *name);

/* A guard for the element's `cond`, or NULL. */
cm_status scxml_read_condition(scxml_reader *in, const xmlNode *element, const chart_guard **guard);

/* Appends the executable content of the element. */
cm_status scxml_read_content(scxml_reader *in, const xmlNode *parent, chart_actions *actions);

/* For <datamodel>, <script> and <invoke> among a state's children. */
cm_status scxml_read_data(scxml_reader *in, const xmlNode *element);
