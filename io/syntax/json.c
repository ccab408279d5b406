#include "io/syntax/json.h"

#include "base/text.h"

/* A double holds any decimal of this many digits, and so gives it back as it was typed. */
enum { EXACT_DIGITS = 15, LONGEST_NUMBER = 64 };

json_t *json_push(json_t *array, json_t *value) {
  if (json_array_append_new(array, value) == 0)
    return array;
  json_decref(array);
  return NULL;
}

json_t *json_put(json_t *object, const char *key, json_t *value) {
  if (json_object_set_new(object, key, value) == 0)
    return object;
  json_decref(object);
  return NULL;
}

json_t *json_texts(const text_list *texts) {
  json_t *array = json_array();
  for (size_t i = 0; i < texts->count; i++)
    array = json_push(array, json_string(texts->items[i]));
  return array;
}

json_t *json_take(buffer *text) {
  json_t *string = json_string(buffer_string(text));
  text->size = 0;
  return string;
}

static int append(const char *bytes, size_t size, void *out) {
  buffer_add(out, bytes, size);
  return 0;
}

static cm_status dump(buffer *out, json_t *value, size_t flags) {
  flags |= JSON_REAL_PRECISION(EXACT_DIGITS);
  out->failed |= json_dump_callback(value, append, out, flags) != 0;
  json_decref(value);
  if (!(flags & JSON_EMBED))
    buffer_char(out, '\n');
  return buffer_status(out);
}

cm_status put_json_line(buffer *out, json_t *value) { return dump(out, value, 0); }

cm_status put_json_members(buffer *out, json_t *object) { return dump(out, object, JSON_EMBED); }

cm_status put_json_indented(buffer *out, json_t *value) { return dump(out, value, JSON_INDENT(2)); }

const char *json_scalar_text(arena *arena, const json_t *value) {
  if (json_is_string(value))
    return text_copy(arena, slice_of(json_string_value(value)));
  if (json_is_boolean(value))
    return json_is_true(value) ? "true" : "false";
  if (!json_is_number(value))
    return "";
  char digits[LONGEST_NUMBER];
  size_t size =
      json_dumpb(value, digits, sizeof digits, JSON_ENCODE_ANY | JSON_REAL_PRECISION(EXACT_DIGITS));
  return text_copy(arena, (slice){digits, MIN(size, sizeof digits)});
}
