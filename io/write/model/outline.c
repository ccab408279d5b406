#include "io/write/model/outline.h"

#include "io/formats.h"

cm_status write_outline(const request *request, buffer *out) {
  const model *model = request->model;
  buffer phrase = {.arena = request->job->arena};
  json_t *parts = model->kind == CM_SPEC     ? outline_spec(&model->spec, &phrase)
                  : model->kind == CM_PARAMS ? outline_params(&model->params)
                                             : outline_machine(&model->machine, &phrase);
  return put_json_line(out, json_put(parts, "format", json_string(model->format)));
}
