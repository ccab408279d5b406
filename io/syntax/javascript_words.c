#include "io/syntax/javascript_words.h"

#include <ctype.h>

enum { OR = 1, AND, NOT, EQUALITY, ORDER, SUM, SIGN };

#define SYMBOL_ROWS                                                                                \
  {"||", TERM_OR, .precedence = OR}, {"&&", TERM_AND, .precedence = AND},                          \
      {"==", TERM_EQUAL, .precedence = EQUALITY}, {"===", TERM_EQUAL, .precedence = EQUALITY},     \
      {"!=", TERM_UNEQUAL, .precedence = EQUALITY}, {"!==", TERM_UNEQUAL, .precedence = EQUALITY}, \
      {"<", TERM_LESS, .precedence = ORDER}, {"<=", TERM_AT_MOST, .precedence = ORDER},            \
      {">", TERM_GREATER, .precedence = ORDER}, {">=", TERM_AT_LEAST, .precedence = ORDER},        \
      {"+", TERM_ADD, .precedence = SUM}, {"-", TERM_SUBTRACT, .precedence = SUM},                 \
      {"-", TERM_SUBTRACT, SIGN, .prefix = true}, {                                                \
    "!", TERM_NOT, SIGN, .prefix = true                                                            \
  }

const operator_row JAVASCRIPT_OPERATORS[] = {SYMBOL_ROWS, {0}};

const operator_row SCRIPT_OPERATORS[] = {SYMBOL_ROWS,
                                         {"or", TERM_OR, .precedence = OR},
                                         {"and", TERM_AND, .precedence = AND},
                                         {"not", TERM_NOT, NOT, .prefix = true},
                                         {"~=", TERM_UNEQUAL, .precedence = EQUALITY},
                                         {0}};

bool in_javascript_word(char byte) {
  return isalnum((unsigned char)byte) || byte == '_' || byte == '$' || (unsigned char)byte >= 0x80;
}

static void skip_bytes(scanner *text, size_t count) {
  text->rest = (slice){text->rest.start + count, text->rest.size - count};
}

bool javascript_skip(scanner *text) {
  for (;;) {
    slice rest = text->rest;
    const char *at = rest.start, *close = strncmp(at, "/*", 2) == 0 ? strstr(at + 2, "*/") : NULL;
    if (close)
      skip_bytes(text, (size_t)(close + 2 - at));
    else if (strncmp(at, "//", 2) == 0)
      skip_bytes(text, strcspn(at, "\n"));
    else if (is_blank(slice_next(&rest)))
      text->rest = rest;
    else
      return !text->rest.size;
  }
}

static size_t token_size(const char *at) {
  static const char *const symbols[] = {"===", "!==", "==", "!=", "<=", ">=", "&&",
                                        "||",  "++",  "--", "+=", "-=", "<<", ">>"};
  size_t size = 0;
  while (in_javascript_word(at[size]) || (at[size] == '.' && isdigit((unsigned char)*at)))
    size++;
  for (size_t i = 0; i < COUNT_OF(symbols) && size == 0; i++)
    if (strncmp(at, symbols[i], strlen(symbols[i])) == 0)
      size = strlen(symbols[i]);
  return size ? size : *at != '\0';
}

slice javascript_peek(scanner text) {
  javascript_skip(&text);
  return (slice){text.rest.start, token_size(text.rest.start)};
}

bool javascript_take(scanner *text, const char *token) {
  slice next = javascript_peek(*text);
  bool found = slice_is(next, token);
  if (found)
    skip_bytes(text, (size_t)(next.start + next.size - text->rest.start));
  return found;
}

bool is_javascript_name(const char *name) {
  static const char *const reserved[] = {
      "break",  "case",     "catch",     "class", "const",  "continue", "debugger",   "default",
      "delete", "do",       "else",      "enum",  "export", "extends",  "false",      "finally",
      "for",    "function", "global",    "if",    "import", "in",       "instanceof", "let",
      "new",    "null",     "return",    "super", "switch", "this",     "throw",      "true",
      "try",    "typeof",   "undefined", "var",   "void",   "while",    "with"};
  for (size_t i = 0; i < COUNT_OF(reserved); i++)
    if (strcmp(name, reserved[i]) == 0)
      return false;
  for (const char *at = name; *at; at++)
    if (!in_javascript_word(*at))
      return false;
  return *name && !isdigit((unsigned char)*name);
}
