#include "io/syntax/scanner.h"

#include <utf8proc.h>

void mark_characters(location start, location end, word_class class) {
  const source *file = start.source;
  if (!start.column || start.line != end.line || start.line - 1 >= file->line_starts.count)
    return;
  size_t first = file->line_starts.items[start.line - 1] + start.column - 1;
  if (first + end.column - start.column <= file->size)
    memset(file->word_classes + first, (int)class, end.column - start.column);
}

bool scanner_line(scanner *file, scanner *line) {
  if (!file->rest.size)
    return false;
  const char *end = memchr(file->rest.start, '\n', file->rest.size);
  size_t size = end ? (size_t)(end - file->rest.start) : file->rest.size;
  *line = (scanner){{file->rest.start, size}, file->where};
  size += end != NULL;
  file->rest = (slice){file->rest.start + size, file->rest.size - size};
  file->where.line++;
  file->where.column = 1;
  return true;
}

/* NFKC, and the marks that input methods and word processors put in place of ASCII ones. */
static int32_t as_syntax(int32_t character) {
  static const int32_t twins[][2] = {{0x3002, '.'}, {0x3001, ','}, {0x3010, '['},  {0x3011, ']'},
                                     {0x201C, '"'}, {0x201D, '"'}, {0x2018, '\''}, {0x2019, '\''},
                                     {0x201E, '"'}, {0x2212, '-'}, {0x2013, '-'}};
  if (character < 0x80)
    return character;
  for (size_t i = 0; i < COUNT_OF(twins); i++)
    if (twins[i][0] == character)
      return twins[i][1];
  int32_t folded[1];
  int boundary = 0;
  utf8proc_ssize_t count = utf8proc_decompose_char(character, folded, 1,
                                                   UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT, &boundary);
  return count == 1 && folded[0] < 0x80 ? folded[0] : character;
}

/* Nearly all syntax is ASCII, which needs no decoding. */
static int32_t next_character(slice *text) {
  if (!text->size || *text->start & 0x80)
    return slice_next(text);
  text->size--;
  return *text->start++;
}

int32_t scanner_take(scanner *text) {
  int32_t character = next_character(&text->rest);
  if (character == '\n') {
    text->where.line++;
    text->where.column = 1;
  } else if (character && text->where.column) {
    text->where.column++;
  }
  return as_syntax(character);
}

slice scanner_between(const scanner *start, const scanner *later) {
  return slice_trim((slice){start->rest.start, start->rest.size - later->rest.size});
}

static int32_t peek(scanner text) { return scanner_take(&text); }

static size_t take_while(scanner *text, bool (*belongs)(int32_t)) {
  size_t count = 0;
  for (scanner next = *text; belongs(scanner_take(&next)); count++)
    *text = next;
  return count;
}

/* Parsers try many words at one place, and after the first there is nothing left to skip. */
static void skip_blanks(scanner *text) {
  if (text->rest.size && (*text->rest.start <= ' ' || *text->rest.start & 0x80))
    take_while(text, is_blank);
}

static bool is_digit(int32_t character) { return character >= '0' && character <= '9'; }

static bool is_in_word(int32_t character) {
  if (character < 0x80)
    return is_digit(character) || character == '_' ||
           ((character | 32) >= 'a' && (character | 32) <= 'z');
  utf8proc_category_t category = utf8proc_category(character);
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO;
}

location scan_location(scanner *text) {
  skip_blanks(text);
  return text->where;
}

int32_t scan_peek(scanner *text) {
  skip_blanks(text);
  return peek(*text);
}

bool scan_end(scanner *text) { return !scan_peek(text); }

bool comment_follows(scanner *text) {
  if (scan_peek(text) != '#')
    return false;
  if (text->where.source && text->where.source->word_classes) {
    scanner end = *text;
    while (end.rest.size && *end.rest.start != '\n')
      scanner_take(&end);
    scanner_mark(text, &end, WORD_COMMENT);
  }
  return true;
}

bool scan_symbol(scanner *text, const char *symbol) {
  skip_blanks(text);
  scanner next = *text;
  for (slice wanted = slice_of(symbol); wanted.size;)
    if (scanner_take(&next) != next_character(&wanted))
      return false;
  *text = next;
  return true;
}

bool scan_keyword(scanner *text, const char *keyword) {
  skip_blanks(text);
  scanner next = *text;
  for (; *keyword; keyword++) {
    int32_t character = scanner_take(&next);
    if ((character >= 'A' && character <= 'Z' ? character + 32 : character) != *keyword)
      return false;
  }
  if (is_in_word(peek(next)))
    return false;
  scanner_mark(text, &next, WORD_KEYWORD);
  *text = next;
  return true;
}

bool scan_word(scanner *text, slice *word) {
  skip_blanks(text);
  scanner start = *text;
  if (!take_while(text, is_in_word))
    return false;
  scanner_mark(&start, text, WORD_PLAIN);
  *word = scanner_between(&start, text);
  return true;
}

bool scan_number(scanner *text, slice *number) {
  skip_blanks(text);
  scanner next = *text;
  if (peek(next) == '-')
    scanner_take(&next);
  if (!take_while(&next, is_digit))
    return false;
  scanner fraction = next;
  if (scanner_take(&fraction) == '.' && take_while(&fraction, is_digit))
    next = fraction;
  if (is_in_word(peek(next)))
    return false;
  scanner_mark(text, &next, WORD_NUMBER);
  *number = scanner_between(text, &next);
  *text = next;
  return true;
}

bool scan_loose_range(scanner *text, slice *low, slice *high) {
  static const char *const marks[] = {"...", "..", "…", "-", "—", "~", "〜", "to"};
  scanner next = *text;
  bool bracketed = scan_symbol(&next, "[");
  if (!scan_number(&next, low))
    return false;
  bool joined = bracketed && scan_symbol(&next, ",");
  for (size_t i = 0; i < COUNT_OF(marks) && !joined; i++)
    joined = scan_symbol(&next, marks[i]);
  if (!joined || !scan_number(&next, high) || (bracketed && !scan_symbol(&next, "]")))
    return false;
  *text = next;
  return true;
}

static bool is_one(bool (*scan)(scanner *, slice *), const char *text) {
  scanner rest = scanner_on(text);
  slice taken;
  return scan(&rest, &taken) && taken.size == strlen(text);
}

bool is_one_word(const char *text) { return is_one(scan_word, text); }
bool is_one_number(const char *text) { return is_one(scan_number, text); }

slice scan_rest(scanner *text) {
  scanner start = *text;
  while (scanner_take(text)) {
  }
  scanner_mark(&start, text, WORD_PLAIN);
  return scanner_between(&start, text);
}

char *syntax_copy(arena *arena, slice text) {
  char *copy = arena_alloc(arena, text.size + 1, 1), *end = copy;
  while (copy && text.size)
    end += utf8proc_encode_char(as_syntax(slice_next(&text)), (uint8_t *)end);
  return copy;
}

void report_expected(job *job, scanner *text, const char *what) {
  location where = scan_location(text);
  scanner next = *text;
  slice found;
  if (scan_end(&next)) {
    send_error(job, where, "expected %s, found nothing more", what);
    return;
  }
  if (!scan_word(&next, &found)) {
    scanner_take(&next);
    found = scanner_between(text, &next);
  }
  send_error(job, where, "expected %s, found '%.*s'", what, SLICE_ARGS(found));
}
