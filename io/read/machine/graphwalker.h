/* The machine that GraphWalker's models stand for. */
#pragma once

#include "model/model.h"

typedef LIST(walker_model) walker_model_list;

/* Makes `model->machine`, which keeps nothing of `models`. `start` is --start, or NULL. */
cm_status walker_build(job *job, arena *scratch, const walker_model_list *models, const char *start,
                       model *model);
