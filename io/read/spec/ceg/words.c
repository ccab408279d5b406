/* The names, values and numbers of the .ceg language. */
#include "io/read/spec/ceg/ceg.h"
#include "io/read/spec/ceg/draft.h"

static const char *const reserved_words[] = {"and", "or",   "xor",     "not",  "neg",
                                             "if",  "then", "require", "true", "false"};

static bool is_digit(int32_t character) { return character >= '0' && character <= '9'; }

static bool reserved_word_follows(scanner text) {
  for (size_t i = 0; i < COUNT_OF(reserved_words); i++)
    if (scan_keyword(&text, reserved_words[i]))
      return true;
  return false;
}

bool infix_follows(scanner text) {
  return scan_keyword(&text, "and") || scan_keyword(&text, "or") || scan_keyword(&text, "xor");
}

location draft_location(const draft *file, scanner *text) {
  location where = scan_location(text);
  return file->lines ? (location){file->source, file->lines[where.line - 1], 0} : where;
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

bool scan_decimal(scanner *text, short_text *number) {
  scanner typed = *text;
  if (!scan_number(text, &typed.rest))
    return false;
  *number = (short_text){{0}};
  for (size_t size = 0; typed.rest.size > 0; size++) {
    if (size == sizeof number->text - 1) {
      number->text[0] = '\0';
      break;
    }
    number->text[size] = (char)scanner_take(&typed);
  }
  return true;
}

static int32_t next_as_typed(const scanner *text) {
  slice rest = text->rest;
  return slice_next(&rest);
}

/* Between straight quotes, two of them stand for one, and curly ones are plain text. */
static cm_status read_quoted(draft *file, scanner *text, slice *name) {
  location where = draft_location(file, text);
  bool straight = next_as_typed(text) == '"';
  scanner_take(text);
  buffer inside = {.arena = file->scratch};
  for (;;) {
    const char *start = text->rest.start;
    int32_t typed = next_as_typed(text), syntax = scanner_take(text);
    if (syntax == 0)
      return invalid(file->job, where, "this quote is not closed on its line");
    if (straight ? typed == '"' : syntax == '"') {
      if (!straight || next_as_typed(text) != '"')
        break;
      buffer_char(&inside, (char)scanner_take(text));
    } else {
      buffer_add(&inside, start, (size_t)(text->rest.start - start));
    }
  }
  TRY(buffer_status(&inside));
  if (inside.size == 0)
    return invalid(file->job, where, "these quotes hold nothing; put a name between them");
  *name = (slice){inside.bytes, inside.size};
  return CM_OK;
}

cm_status read_name(draft *file, scanner *text, const char *what, slice *name) {
  short_text numbered;
  if (scan_peek(text) == '"')
    return read_quoted(file, text, name);
  if (scan_numbered(text, "CEN", &numbered)) {
    const char *copy = text_copy(file->scratch, slice_of(numbered.text));
    NEED(copy);
    *name = slice_of(copy);
    return CM_OK;
  }
  if (reserved_word_follows(*text) || !scan_word(text, name))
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

cm_status read_value(draft *file, scanner *text, const char *what, slice *value) {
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

cm_status read_line_end(draft *file, scanner *text, const char *what) {
  scanner ahead = *text;
  if (!scan_symbol(&ahead, ";"))
    scan_symbol(&ahead, ".");
  if (scan_end(&ahead) || scan_peek(&ahead) == '#')
    return CM_OK;
  return expected(file->job, text, what);
}
