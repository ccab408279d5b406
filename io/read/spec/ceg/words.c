/* The names, values and numbers of the .ceg language. */
#include "io/read/numeral.h"
#include "io/read/spec/ceg/draft.h"
#include "io/syntax/ceg_words.h"
#include "model/date.h"

static bool is_digit(int32_t character) { return character >= '0' && character <= '9'; }

bool infix_follows(scanner text) {
  return scan_keyword(&text, "and") || scan_keyword(&text, "or") || scan_keyword(&text, "xor");
}

bool name_follows(scanner text) {
  slice word;
  if (scan_peek(&text) == '"')
    return true;
  if (ceg_reserved_word_follows(text))
    return false;
  return scan_keyword(&text, "in") ? scan_peek(&text) != '(' : scan_word(&text, &word);
}

bool scan_label(scanner *text, slice *label) {
  scanner ahead = *text;
  slice word;
  if (!scan_word(&ahead, &word))
    return false;
  for (scanner next = ahead;; ahead = next) {
    const char *end = ahead.rest.start;
    int32_t mark = scanner_take(&next);
    if (mark == '-' || mark == '.')
      continue;
    next = ahead;
    if (!scan_word(&next, &word) || word.start != end)
      break;
  }
  *label = scanner_between(text, &ahead);
  if (!scan_symbol(&ahead, ":"))
    return false;
  scan_location(text);
  scanner_mark(text, &ahead, WORD_LABEL);
  *text = ahead;
  return true;
}

bool scan_date(scanner *text, short_text *date) {
  static const char form[] = "0000-00-00";
  scanner ahead = *text;
  *date = (short_text){0};
  scan_peek(&ahead);
  for (size_t i = 0; form[i]; i++) {
    int32_t character = scanner_take(&ahead);
    if (form[i] == '-' ? character != '-' : !is_digit(character))
      return false;
    date->text[i] = (char)character;
  }
  scanner after = ahead;
  slice word;
  if (scan_word(&after, &word) && word.start == ahead.rest.start)
    return false;
  scan_location(text);
  scanner_mark(text, &ahead, WORD_NUMBER);
  *text = ahead;
  return true;
}

cm_status day_of_date(spec_draft *file, const char *date, location where, int64_t *day) {
  if (date_from_text(slice_of(date), day))
    return CM_OK;
  return invalid(file->job, where, "there is no day %s; write a date as year-month-day", date);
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
  scan_location(text);
  scanner_mark(text, &ahead, WORD_LABEL);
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

bool scan_value(scanner *text, slice *value) {
  if (scan_peek(text) == '#' || !value_goes_on(*text))
    return false;
  scanner start = *text;
  while (value_goes_on(*text))
    scanner_take(text);
  scanner_mark(&start, text, WORD_PLAIN);
  *value = scanner_between(&start, text);
  return true;
}

cm_status read_value(spec_draft *file, scanner *text, const char *what, slice *value) {
  if (scan_peek(text) == '"')
    return read_quoted(file, text, value);
  return scan_value(text, value) ? CM_OK : expected(file->job, text, what);
}

bool at_line_end(scanner text) {
  if (!scan_symbol(&text, ";"))
    scan_symbol(&text, ".");
  return scan_end(&text) || comment_follows(&text);
}

cm_status read_line_end(spec_draft *file, scanner *text, const char *what) {
  return at_line_end(*text) ? CM_OK : expected(file->job, text, what);
}

/* A comma and three digits, with no space. */
static bool thousands_follow(scanner text) {
  size_t digits = 0;
  if (scanner_take(&text) != ',')
    return false;
  while (digits <= 3 && is_ascii_digit(scanner_take(&text)))
    digits++;
  return digits == 3;
}

void warn_of_thousands(spec_draft *file, location where, slice value, scanner after) {
  int64_t number;
  if (thousands_follow(after) && slice_to_integer(value, &number) && number > -1000 &&
      number < 1000)
    warn(file->job, "doubtful-value", where,
         "a comma within a number splits it into two values; write 1,000 as 1000, or put a space "
         "after the comma");
}
