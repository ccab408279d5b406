#include "io/write/escape.h"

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

static size_t skip_digits(slice text, size_t at) {
  while (at < text.size && text.start[at] >= '0' && text.start[at] <= '9')
    at++;
  return at;
}

bool is_plain_number(slice text) {
  size_t start = text.size && (*text.start == '-' || *text.start == '+');
  size_t end = skip_digits(text, start);
  if (end > start && end + 1 < text.size && text.start[end] == '.')
    end = skip_digits(text, end + 1);
  return end > start && end == text.size;
}

bool is_formula(slice text) {
  /* Apostrophes are looked past, so that a text that starts with one reads back as it was. */
  size_t at = 0;
  while (at < text.size && (text.start[at] == '\'' || text.start[at] == ' '))
    at++;
  return at < text.size && strchr("=+-@\t\r", text.start[at]) && !is_plain_number(text);
}

static void put_quoted(buffer *out, const char *prefix, const char *text) {
  buffer_char(out, '"');
  buffer_text(out, prefix);
  for (; *text; text++)
    buffer_repeat(out, *text, *text == '"' ? 2 : 1);
  buffer_char(out, '"');
}

void put_csv(buffer *out, const char *text) {
  slice whole = slice_of(text);
  const char *prefix = is_formula(whole) ? "'" : "";
  /* Where the list separator is a semicolon, a spreadsheet would start a new cell at one. */
  if (strpbrk(text, ",;\t\"\n\r") || slice_trim(whole).size != whole.size) {
    put_quoted(out, prefix, text);
  } else {
    buffer_text(out, prefix);
    buffer_text(out, text);
  }
}

void put_tsv(buffer *out, const char *text) {
  if (strpbrk(text, "\t\n\r"))
    put_quoted(out, "", text);
  else
    buffer_text(out, text);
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
