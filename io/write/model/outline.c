#include "io/write/model/outline.h"

#include "io/formats.h"
#include "io/syntax/scanner.h"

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

/* A string for each line, with a letter for each character as far as the last that has a class. */
static json_t *classes_json(const source *file, const char *classes) {
  const index_list *starts = &file->line_starts;
  json_t *lines = json_array();
  for (size_t i = 0; i < starts->count; i++) {
    size_t start = starts->items[i],
           end = i + 1 < starts->count ? starts->items[i + 1] : file->size;
    while (end > start && classes[end - 1] == WORD_PLAIN)
      end--;
    lines = json_push(lines, json_stringn_nocheck(classes + start, end - start));
  }
  return lines;
}

static json_t *unpaired_json(const index_list *unpaired, size_t count) {
  json_t *all = json_array();
  for (size_t i = 0; i < count; i++) {
    json_t *own = json_array();
    for (size_t k = 0; k < unpaired[i].count; k++)
      own = json_push(own, json_integer(unpaired[i].items[k]));
    all = json_push(all, own);
  }
  return all;
}

cm_status write_outline(const model *model, const outline_extras *extras, buffer *out) {
  buffer phrase = {.arena = out->arena};
  json_t *parts = model->kind == CM_SPEC     ? outline_spec(&model->spec, &phrase)
                  : model->kind == CM_PARAMS ? outline_params(&model->params)
                                             : outline_machine(&model->machine, &phrase);
  if (extras->word_classes)
    parts = json_put(parts, "classes", classes_json(model->source, extras->word_classes));
  if (extras->unpaired)
    parts = json_put(parts, "unpaired",
                     unpaired_json(extras->unpaired, model->params.parameters.count));
  buffer_char(out, '{');
  TRY(put_json_members(out, json_put(parts, "format", json_string(model->format))));
  if (model->kind == CM_MACHINE)
    TRY(put_outline_transitions(out, &model->machine, &phrase));
  buffer_text(out, "}\n");
  return buffer_status(out);
}
