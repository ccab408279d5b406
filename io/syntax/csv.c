#include "io/syntax/csv.h"

static size_t skip_digits(slice text, size_t at) {
  while (at < text.size && text.start[at] >= '0' && text.start[at] <= '9')
    at++;
  return at;
}

bool is_ascii(const char *text) {
  while (text && *text && !(*text & 0x80))
    text++;
  return !text || !*text;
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
