#include "io/write/model/outline.h"

#include "io/formats.h"

json_t *uses_json(const name_use_list *uses) {
  json_t *places = json_object();
  for (size_t i = 0; i < uses->count; i++) {
    const name_use *each = &uses->items[i];
    if (!each->name)
      continue;
    json_t *list = json_incref(json_object_get(places, each->name));
    list = json_push(list ? list : json_array(),
                     json_pack("[iiis*]", each->line, each->column, each->end_column, each->value));
    places = json_put(places, each->name, list);
  }
  return places;
}

cm_status write_outline(const request *request, buffer *out) {
  const model *model = request->model;
  buffer phrase = {.arena = request->job->arena};
  json_t *parts = model->kind == CM_SPEC     ? outline_spec(&model->spec, &phrase)
                  : model->kind == CM_PARAMS ? outline_params(&model->params)
                                             : outline_machine(&model->machine, &phrase);
  return put_json_line(out, json_put(parts, "format", json_string(model->format)));
}
