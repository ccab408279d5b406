/* A model converted to the format that it came in keeps its text: comments, layout and all. */
#pragma once

#include "model/model.h"

/* Writes that text if the model came in this format, and says whether it did. */
static inline bool put_as_read(buffer *out, const model *model, const char *format) {
  bool same = strcmp(model->format, format) == 0;
  if (same)
    buffer_add(out, model->source->text, model->source->size);
  return same;
}
