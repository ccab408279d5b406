/* GraphWalker's models, as its two file formats have them. */
#pragma once

#include "base/job.h"

/* A vertex or an edge. Text that the file does not give is "". */
typedef struct walker_element {
  const char *id, *name, *description;
  location where;
  text_list actions, tags;
  bool blocked;
  const char *shared_state; /* of a vertex, as is its place in a drawing */
  bool placed;
  double x, y;
  const char *source, *target; /* of an edge, as are the rest */
  const char *guard;
  double weight, dependency;
} walker_element;

typedef LIST(walker_element) walker_element_list;

typedef struct walker_model {
  const char *name;
  const char *start; /* an element's id */
  location where;
  text_list actions;
  walker_element_list vertices, edges;
} walker_model;

static inline walker_element walker_element_at(location where) {
  return (walker_element){.id = "",
                          .name = "",
                          .description = "",
                          .where = where,
                          .shared_state = "",
                          .source = "",
                          .target = "",
                          .guard = ""};
}
