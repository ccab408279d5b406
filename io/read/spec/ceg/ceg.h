/* The .ceg language, for readers of formats that translate into it. */
#pragma once

#include "io/syntax/ceg_words.h"
#include "model/model.h"

/* Reads `text`, which must live as long as the model, as the model's spec. Its line i, from 0,
   stands for line `lines[i]` of the model's source: messages and the spec's parts point there. */
cm_status read_ceg_translation(job *job, const char *text, const uint32_t *lines, model *model);

/* A spec without values has no dataflow graph until one is wanted. This makes it, in `arena`. */
cm_status read_ceg_flow(job *job, arena *arena, const model *plain, const dataflow **flow);
