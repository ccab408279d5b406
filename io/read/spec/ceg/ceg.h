/* The .ceg language. */
#pragma once

#include "io/syntax/ceg_words.h"
#include "model/model.h"

/* A spec without values has no dataflow graph until one is wanted. This makes it, in `arena`. */
cm_status read_ceg_flow(job *job, arena *arena, const model *plain, const dataflow **flow);
