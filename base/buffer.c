#include "base/buffer.h"

#include <stdio.h>

char *buffer_room(buffer *out, size_t size) {
  /* One byte more, for buffer_string. */
  size_t needed = saturating_add(out->size + 1, size);
  if (!out->failed && needed > out->capacity)
    out->failed = arena_reserve(out->arena, &out->bytes, &out->capacity, MAX(needed, 48), 1);
  return out->failed ? NULL : out->bytes + out->size;
}

void buffer_add(buffer *out, const void *bytes, size_t size) {
  char *end = buffer_room(out, size);
  if (end && size) {
    memcpy(end, bytes, size);
    out->size += size;
  }
}

void buffer_text(buffer *out, const char *text) { buffer_add(out, text, strlen(text)); }

void buffer_char(buffer *out, char byte) { buffer_add(out, &byte, 1); }

void buffer_repeat(buffer *out, char byte, size_t count) {
  char *end = buffer_room(out, count);
  if (end) {
    memset(end, byte, count);
    out->size += count;
  }
}

void buffer_number(buffer *out, uint64_t number) {
  char digits[20];
  size_t start = sizeof digits;
  do
    digits[--start] = (char)('0' + number % 10);
  while (number /= 10);
  buffer_add(out, digits + start, sizeof digits - start);
}

void buffer_vformat(buffer *out, const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  size_t size = (size_t)vsnprintf(NULL, 0, format, again);
  va_end(again);
  char *end = buffer_room(out, size);
  if (end)
    out->size += (size_t)vsnprintf(end, size + 1, format, arguments);
}

void buffer_format(buffer *out, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  buffer_vformat(out, format, arguments);
  va_end(arguments);
}

const char *buffer_string(buffer *out) {
  char *end = buffer_room(out, 0);
  if (!end)
    return NULL;
  *end = '\0';
  return out->bytes;
}
