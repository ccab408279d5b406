#include "io/read/machine/dot_label.h"

#include <ctype.h>
#include <stdlib.h>
#include <utf8proc.h>

static bool is_line_break(char escaped) {
  return escaped == 'n' || escaped == 'l' || escaped == 'r';
}

char *dot_unescape(arena *arena, slice text) {
  char *plain = text_copy(arena, text), *end = plain;
  if (!plain)
    return NULL;
  for (const char *at = plain; *at; at++) {
    if (*at == '\\' && is_line_break(at[1])) {
      *end++ = '\n';
      at++;
    } else {
      at += *at == '\\' && ispunct((unsigned char)at[1]);
      *end++ = *at;
    }
  }
  *end = '\0';
  return plain;
}

bool dot_split_label(slice label, slice *input, slice *output) {
  for (size_t i = 0; i < label.size; i++) {
    if (label.start[i] == '/') {
      *input = (slice){label.start, i};
      *output = (slice){label.start + i + 1, label.size - i - 1};
      return true;
    }
    i += label.start[i] == '\\';
  }
  return false;
}

bool dot_take_line(slice *rest, slice *line) {
  size_t size = 0, gap = 0;
  while (size < rest->size && !gap) {
    const char *at = rest->start + size;
    bool escape = *at == '\\' && size + 1 < rest->size;
    gap = *at == '\n' ? 1 : escape && is_line_break(at[1]) ? 2 : 0;
    size += gap ? 0 : 1 + escape;
  }
  *line = (slice){rest->start, size};
  *rest = (slice){rest->start + size + gap, rest->size - size - gap};
  return size + gap > 0;
}

bool dot_is_stacked(slice label) {
  size_t lines = 0;
  for (slice line, input, output; dot_take_line(&label, &line); lines++)
    if (!dot_split_label(line, &input, &output))
      return false;
  return lines > 1;
}

/* The character that a reference such as "&lt;" or "&#60;" stands for, or 0. */
static int32_t referenced(slice name) {
  static const char *const names[] = {"lt", "gt", "amp", "quot", "apos", "nbsp"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (slice_is(name, names[i]))
      return "<>&\"' "[i];
  if (name.size < 2 || name.start[0] != '#')
    return 0;
  bool hexadecimal = tolower((unsigned char)name.start[1]) == 'x';
  long code = strtol(name.start + 1 + hexadecimal, NULL, hexadecimal ? 16 : 10);
  return code > 0 && code <= 0x10FFFF && utf8proc_codepoint_valid((int32_t)code) ? (int32_t)code
                                                                                 : 0;
}

char *dot_strip_markup(arena *arena, slice markup) {
  char *plain = text_copy(arena, markup), *end = plain;
  if (!plain)
    return NULL;
  for (const char *at = plain; *at; at++) {
    size_t name = *at == '&' ? strcspn(at + 1, ";&") : 0;
    int32_t code = name && at[1 + name] == ';' ? referenced((slice){at + 1, name}) : 0;
    if (code) {
      end += utf8proc_encode_char(code, (utf8proc_uint8_t *)end);
      at += name + 1;
    } else if (*at == '<') {
      at += strcspn(at + 1, ">");
      at += at[1] == '>';
    } else {
      *end++ = *at;
    }
  }
  *end = '\0';
  return plain;
}
