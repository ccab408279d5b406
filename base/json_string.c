#include "base/json_string.h"

void put_json(buffer *out, const char *text) {
  buffer_char(out, '"');
  for (; *text; text++) {
    size_t plain = 0;
    while ((unsigned char)text[plain] >= ' ' && text[plain] != '"' && text[plain] != '\\')
      plain++;
    buffer_add(out, text, plain);
    text += plain;
    if (!*text)
      break;
    if (*text == '\n' || *text == '\t')
      buffer_text(out, *text == '\n' ? "\\n" : "\\t");
    else if (*text < ' ')
      buffer_format(out, "\\u%04x", (unsigned)*text);
    else
      buffer_add(out, (char[]){'\\', *text}, 2);
  }
  buffer_char(out, '"');
}
