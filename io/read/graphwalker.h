/* What GraphWalker's two file formats hold, and the machine that it stands for. */
#pragma once

#include "model/model.h"

/* A vertex or an edge. Text that the file does not give is "". */
typedef struct walker_element {
  const char *id, *name;
  location where;
  text_list actions, tags;
  bool blocked;
  const char *shared_state;    /* of a vertex */
  const char *source, *target; /* of an edge, as are the rest */
  const char *guard;
  double weight;
} walker_element;

typedef LIST(walker_element) walker_element_list;

typedef struct walker_model {
  const char *name;
  const char *start; /* an element's id */
  location where;
  text_list actions;
  walker_element_list vertices, edges;
} walker_model;

typedef LIST(walker_model) walker_model_list;

static inline walker_element walker_element_at(location where) {
  return (walker_element){.id = "",
                          .name = "",
                          .where = where,
                          .shared_state = "",
                          .source = "",
                          .target = "",
                          .guard = ""};
}

/* Makes `model->machine`, which keeps nothing of `models`. `start` is --start, or NULL. */
cm_status walker_build(job *job, arena *scratch, const walker_model_list *models, const char *start,
                       model *model);
