#include "io/read/machine/diagram/dot_label.h"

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

int32_t referenced_character(slice name) {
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

void put_character(buffer *out, int32_t character) {
  utf8proc_uint8_t bytes[4];
  buffer_add(out, bytes, (size_t)utf8proc_encode_char(character, bytes));
}

/* The character of a reference at `*at`, which is then moved to the reference's end; or 0. */
static int32_t take_reference(const char **at) {
  size_t size = **at == '&' ? strcspn(*at + 1, ";&") : 0;
  int32_t code = size && (*at)[1 + size] == ';' ? referenced_character((slice){*at + 1, size}) : 0;
  *at += code ? size + 1 : 0;
  return code;
}

char *dot_label_text(arena *arena, slice text) {
  if (!memchr(text.start, '&', text.size))
    return dot_unescape(arena, text);
  buffer escaped = {.arena = arena};
  const char *at = text_copy(arena, text);
  for (; at && *at; at++) {
    int32_t code = take_reference(&at);
    buffer_text(&escaped, code == '\\' ? "\\" : "");
    if (code)
      put_character(&escaped, code);
    else
      buffer_add(&escaped, at, *at == '\\' && at[1] ? 2 : 1);
    at += !code && *at == '\\' && at[1];
  }
  return at && buffer_string(&escaped) ? dot_unescape(arena, slice_of(escaped.bytes)) : NULL;
}

char *dot_strip_markup(arena *arena, slice markup) {
  char *plain = text_copy(arena, markup), *end = plain;
  if (!plain)
    return NULL;
  for (const char *at = plain; *at; at++) {
    int32_t code = take_reference(&at);
    if (code) {
      end += utf8proc_encode_char(code, (utf8proc_uint8_t *)end);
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

static slice cell_text(const char *label, slice port) {
  for (const char *at = label; (at = strcasestr(at, "port=")) && at[strlen("port=")];) {
    at += strlen("port=\"");
    const char *start = strchr(at, '>'), *end = start ? strcasestr(start, "</td") : NULL;
    if (end && strncmp(at, port.start, port.size) == 0 && at[port.size] == at[-1])
      return (slice){start + 1, (size_t)(end - start - 1)};
  }
  return slice_of("");
}

slice dot_port_text(const char *label, bool html, slice port) {
  if (html)
    return cell_text(label, port);
  for (const char *at = label; (at = strchr(at, '<')); at++) {
    const char *close = strchr(at, '>'), *end = close;
    slice name = close ? slice_trim((slice){at + 1, (size_t)(close - at - 1)}) : (slice){0};
    if (!close || name.size != port.size || memcmp(name.start, port.start, port.size) != 0)
      continue;
    while (*++end && !strchr("|{}", *end))
      end += *end == '\\' && end[1];
    return slice_trim((slice){close + 1, (size_t)(end - close - 1)});
  }
  return slice_of("");
}
