/* JSON through Jansson. NULL stands for a value that there was no memory for, and spreads to
   whatever is built from it, so that a writer checks once. */
#pragma once

#include <jansson.h>

#include "base/buffer.h"

/* Both return the container with `value` added, and take over the caller's references. */
json_t *json_push(json_t *array, json_t *value);
json_t *json_put(json_t *object, const char *key, json_t *value);

json_t *json_texts(const text_list *texts);

/* What has been written into `text`, which it empties. */
json_t *json_take(buffer *text);

/* Appends `value` as one line, and releases it. */
cm_status put_json_line(buffer *out, json_t *value);

/* The same on many lines, for a file that people edit. */
cm_status put_json_indented(buffer *out, json_t *value);

/* The same for what stands between an object's braces, without a line break. */
cm_status put_json_members(buffer *out, json_t *object);

/* A string, number or boolean as text; "" for anything else, and NULL when out of memory. */
const char *json_scalar_text(arena *arena, const json_t *value);
