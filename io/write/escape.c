#include "io/write/escape.h"

void put_json_after(buffer *out, const char *lead, const char *text) {
  if (text) {
    buffer_text(out, lead);
    put_json(out, text);
  }
}

static const char *markup_for(int32_t character) {
  switch (character) {
  case '<':
    return "&lt;";
  case '>':
    return "&gt;";
  case '&':
    return "&amp;";
  case '"':
    return "&quot;";
  case '\'':
    return "&#39;";
  case '\t':
    return "&#9;";
  case '\n':
    return "&#10;";
  case '\r':
    return "&#13;";
  default:
    return character < ' ' || (character >= 0xFFFD && character <= 0xFFFF) ? "\uFFFD" : NULL;
  }
}

void put_markup(buffer *out, const char *text) {
  for (slice rest = slice_of(text); rest.size;) {
    const char *start = rest.start, *replacement = markup_for(slice_next(&rest));
    if (replacement)
      buffer_text(out, replacement);
    else
      buffer_add(out, start, (size_t)(rest.start - start));
  }
}

static bool is_control(int32_t character) {
  return character < ' ' || (character >= 0x7F && character < 0xA0);
}

void put_plain(buffer *out, const char *text) {
  for (slice rest = slice_of(text); rest.size;) {
    const char *start = rest.start;
    int32_t character = slice_next(&rest);
    if (character == '\n' || character == '\t')
      buffer_text(out, character == '\n' ? "\\n" : "\\t");
    else if (is_control(character))
      buffer_format(out, "\\x%02x", (unsigned)character);
    else
      buffer_add(out, start, (size_t)(rest.start - start));
  }
}

size_t plain_width(const char *text) {
  size_t width = 0;
  for (slice rest = slice_of(text); rest.size;) {
    const char *start = rest.start;
    int32_t character = slice_next(&rest);
    if (is_control(character))
      width += character == '\n' || character == '\t' ? 2 : 4;
    else
      width += text_width((slice){start, (size_t)(rest.start - start)});
  }
  return width;
}

void put_padded(buffer *out, const char *text, size_t width) {
  size_t own = plain_width(text);
  put_plain(out, text);
  buffer_repeat(out, ' ', width - MIN(own, width));
}
