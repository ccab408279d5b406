/* Bytes that grow at the end. Once an append fails the rest do nothing, so a writer checks once. */
#pragma once

#include <stdarg.h>
#include <string.h>

#include "base/arena.h"

/* Start one as `buffer out = {.arena = arena};`. */
typedef struct buffer {
  arena *arena;
  char *bytes;
  size_t size, capacity;
  bool failed;
} buffer;

/* Room for `size` more bytes at the end, to fill before adding to `size`; NULL on failure. */
char *buffer_room(buffer *out, size_t size);

void buffer_add(buffer *out, const void *bytes, size_t size);
void buffer_text(buffer *out, const char *text);
void buffer_char(buffer *out, char byte);
void buffer_repeat(buffer *out, char byte, size_t count);
void buffer_number(buffer *out, uint64_t number);
PRINTF_LIKE(2, 3) void buffer_format(buffer *out, const char *format, ...);
PRINTF_LIKE(2, 0) void buffer_vformat(buffer *out, const char *format, va_list arguments);

/* The bytes so far as a string, valid until the next append; NULL if an append has failed. */
const char *buffer_string(buffer *out);

static inline cm_status buffer_status(const buffer *out) {
  return out->failed ? CM_NO_MEMORY : CM_OK;
}
