/* A plain spec that stands for rules with values, so that the kernels for plain specs serve them.

   Its causes are the boolean inputs and the distinct comparisons. Its constraints are the model's,
   and ties that allow just the combinations that real inputs can have. Its effects are the model's,
   and one for each constant or formula that an output can get. */
#pragma once

#include "kernel/spec/computed/abstraction/combinations.h"
#include "model/request.h"

/* What an effect of the plain spec says of the graph. */
typedef struct effect_meaning {
  uint32_t result; /* NO_INDEX if it only tells outcomes apart */
  uint32_t value;  /* the node that an output equals; NO_INDEX for a boolean result */
} effect_meaning;

/* Input i of the graph is column i here too. The general comparisons follow. */
typedef struct spec_abstraction {
  arena *arena;
  const request *concrete;
  request request; /* on `model` */
  model model;
  inquiry ask;
  size_t first_general;   /* among the causes */
  claim *meanings;        /* for each cause */
  const char **bracketed; /* its name as a test lists it */
  index_list *reads;      /* for each general comparison, the inputs that it computes with */
  LIST(effect_meaning) effects;
  size_t named_effects; /* those with a result, which come first */
  bool *computed_with;  /* for each input of the graph: an output's formula reads it */
  input_group_list groups;
  uint32_t *group_of; /* for each input of the graph, or NO_INDEX */
  /* For each input of the plain spec, its samples on both sides of each threshold. In a group it
     keeps only one for each class, as a witness gives the value. */
  input *ranges;
} spec_abstraction;

/* It lives as long as `arena`, and must not be moved. Tests in `known`, which may be NULL, are sure
   to fall under a rule. Warns if combinations cannot be settled. */
cm_status spec_abstraction_open(const request *request, arena *arena, const suite *known,
                                spec_abstraction *view);

/* Appends the values of an input that agree with a pattern of the causes: "0..17, 65..120". */
void put_allowed_values(buffer *out, const spec_abstraction *view, size_t column,
                        const char *pattern);

static inline const input *range_at(const spec_abstraction *view, size_t column) {
  const input *own = spec_input_at(&view->model.spec, column);
  return own ? &view->ranges[own - view->model.spec.inputs.items] : NULL;
}
