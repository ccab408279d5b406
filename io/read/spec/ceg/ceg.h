/* The .ceg language, for readers of formats that translate into it. */
#pragma once

#include "io/syntax/ceg_words.h"
#include "model/model.h"

/* Reads `text`, which must live as long as the model, as the model's spec. Its line i, from 0,
   stands for line `lines[i]` of the model's source: messages and the spec's parts point there. */
cm_status read_ceg_translation(job *job, const char *text, const uint32_t *lines, model *model);
