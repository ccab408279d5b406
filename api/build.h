/* A parameter model from arrays, in place of a file. */
#pragma once

#include "model/model.h"
#include "model/settings.h"

typedef struct model_parts {
  const cm_parameter *parameters;
  size_t parameter_count;
  const cm_combinations *tables;
  size_t table_count;
} model_parts;

/* As a model_reader, where the model's source holds the sub-models and constraints. */
cm_status build_params(job *job, const settings *settings, const model_parts *parts, model *model);
