/* The machine that GraphWalker's models stand for. */
#pragma once

#include "model/request.h"

typedef LIST(walker_model) walker_model_list;

/* Makes `model->machine`, which keeps nothing of `models`. */
cm_status walker_build(job *job, arena *scratch, const walker_model_list *models,
                       const settings *settings, model *model);
