#include "io/read/suite/json_lines.h"

#include "base/text.h"

enum { LONGEST_NUMBER = 64 };

cm_status visit_json_lines(job *job, const source *file, json_line_visitor *visit, void *context) {
  location where = {file, 1, 0};
  for (slice rest = {file->text, file->size}, line; slice_split(&rest, '\n', &line); where.line++) {
    if (!slice_trim(line).size)
      continue;
    json_error_t error;
    json_t *object = json_loadb(line.start, line.size, JSON_REJECT_DUPLICATES, &error);
    cm_status status = json_is_object(object)
                           ? visit(context, object, where)
                           : invalid(job, where, "expected a test as one JSON object on a line: %s",
                                     object ? "it is no object" : error.text);
    json_decref(object);
    TRY(status);
    TRY(job_poll(job));
  }
  return CM_OK;
}

const char *json_scalar_text(arena *arena, const json_t *value) {
  if (json_is_string(value))
    return text_copy(arena, slice_of(json_string_value(value)));
  if (json_is_boolean(value))
    return json_is_true(value) ? "true" : "false";
  if (!json_is_number(value))
    return "";
  char digits[LONGEST_NUMBER];
  size_t size = json_dumpb(value, digits, sizeof digits, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
  return text_copy(arena, (slice){digits, MIN(size, sizeof digits)});
}
