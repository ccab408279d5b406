/* The names, values and numbers of the .ceg language. */
#include "io/read/spec/ceg/draft.h"
#include "io/syntax/ceg_words.h"

static bool is_digit(int32_t character) { return character >= '0' && character <= '9'; }

bool infix_follows(scanner text) {
  return scan_keyword(&text, "and") || scan_keyword(&text, "or") || scan_keyword(&text, "xor");
}

bool scan_numbered(scanner *text, const char *letters, short_text *name) {
  scanner ahead = *text;
  int32_t letter = scan_peek(&ahead);
  if (letter >= 'a' && letter <= 'z')
    letter += 'A' - 'a';
  if (letter < 'A' || letter > 'Z' || !strchr(letters, letter))
    return false;
  scanner_take(&ahead);
  if (!scan_symbol(&ahead, "[") || !is_digit(scan_peek(&ahead)))
    return false;
  *name = (short_text){{(char)letter, '['}};
  size_t size = 2;
  while (size < sizeof name->text - 2 && is_digit(scan_peek(&ahead)))
    name->text[size++] = (char)scanner_take(&ahead);
  name->text[size] = ']';
  if (!scan_symbol(&ahead, "]"))
    return false;
  *text = ahead;
  return true;
}

static cm_status read_quoted(spec_draft *file, scanner *text, slice *name) {
  location where = scan_location(text);
  buffer inside = {.arena = file->scratch};
  if (scan_quoted(text, &CEG_QUOTES, &inside) != QUOTED_WHOLE)
    return invalid(file->job, where, "this quote is not closed on its line");
  TRY(buffer_status(&inside));
  if (inside.size == 0)
    return invalid(file->job, where, "these quotes hold nothing; put a name between them");
  *name = (slice){inside.bytes, inside.size};
  return CM_OK;
}

cm_status read_name(spec_draft *file, scanner *text, const char *what, slice *name) {
  short_text numbered;
  if (scan_peek(text) == '"')
    return read_quoted(file, text, name);
  if (scan_numbered(text, "CEN", &numbered)) {
    const char *copy = text_copy(file->scratch, slice_of(numbered.text));
    NEED(copy);
    *name = slice_of(copy);
    return CM_OK;
  }
  if (ceg_reserved_word_follows(*text) || !scan_word(text, name))
    return expected(file->job, text, what);
  return CM_OK;
}

static bool value_goes_on(scanner text) {
  const char *start = text.rest.start;
  int32_t next = scan_peek(&text);
  bool ends = next == 0 || (next < 0x80 && strchr(",;()\"=", next));
  if (ends || text.rest.start != start)
    return false;
  bool full_stop = scanner_take(&text) == '.' && scan_end(&text);
  return !full_stop;
}

cm_status read_value(spec_draft *file, scanner *text, const char *what, slice *value) {
  int32_t first = scan_peek(text);
  if (first == '"')
    return read_quoted(file, text, value);
  if (first == '#' || !value_goes_on(*text))
    return expected(file->job, text, what);
  scanner start = *text;
  while (value_goes_on(*text))
    scanner_take(text);
  *value = scanner_between(&start, text);
  return CM_OK;
}

bool at_line_end(scanner text) {
  if (!scan_symbol(&text, ";"))
    scan_symbol(&text, ".");
  return scan_end(&text) || scan_peek(&text) == '#';
}

cm_status read_line_end(spec_draft *file, scanner *text, const char *what) {
  return at_line_end(*text) ? CM_OK : expected(file->job, text, what);
}
