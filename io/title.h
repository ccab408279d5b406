/* What a model is called in the files that are made from it. */
#pragma once

#include "model/model.h"

/* Its file's name without folder and extension. */
slice model_title(const model *model);
