/* XML through libxml2: no DOCTYPE, no entities of a document's own, no network. */
#pragma once

#include <libxml/tree.h>

#include "base/job.h"

/* The document lives as long as `arena`. */
cm_status xml_parse(job *job, arena *arena, const source *file, const xmlNode **root);

/* Names are compared without their namespace. */
bool xml_is(const xmlNode *node, const char *name);

/* The first child, or the next sibling, that is an element of this name; of any for NULL. */
const xmlNode *xml_child(const xmlNode *parent, const char *name);
const xmlNode *xml_next(const xmlNode *node, const char *name);

#define FOR_EACH_CHILD(child, parent, name) \
  for (const xmlNode *child = xml_child(parent, name); child; child = xml_next(child, name))

/* NULL if it is absent. Lives as long as the document. */
const char *xml_attribute(const xmlNode *node, const char *name);

/* A copy of the text right inside the element; NULL when out of memory. */
char *xml_text(arena *arena, const xmlNode *node);

location xml_location(const source *file, const xmlNode *node);
