#include "io/syntax/pict_words.h"

quoting pict_quoting(char open, char close) {
  return (quoting){open, close, '\\', "\\\"]", .strict = true};
}

bool pict_skip(scanner *text) {
  for (scanner comment; comment_follows(text);)
    scanner_line(text, &comment);
  return scan_end(text);
}

location pict_here(scanner *text) {
  pict_skip(text);
  return scan_location(text);
}

bool pict_take(scanner *text, const char *word) {
  scanner after = *text;
  pict_skip(&after);
  scanner start = after;
  bool is_keyword = *word >= 'a' && *word <= 'z';
  for (; *word; word++) {
    if (*word == ' ') {
      pict_skip(&after);
      continue;
    }
    int32_t taken = scanner_take(&after);
    if ((taken >= 'A' && taken <= 'Z' ? taken | 0x20 : taken) != *word)
      return false;
  }
  scanner_mark(&start, &after, is_keyword ? WORD_KEYWORD : WORD_PLAIN);
  *text = after;
  return true;
}

static bool take_openers(scanner *text) {
  bool taken = false;
  while (pict_take(text, "not") || pict_take(text, "("))
    taken = true;
  return taken;
}

bool pict_take_function(scanner *text, term_op *function) {
  static const char *const calls[] = {"min (", "max (", "abs (", "floor ("};
  for (size_t i = 0; i < COUNT_OF(calls); i++)
    if (pict_take(text, calls[i])) {
      *function = (term_op)(TERM_MIN + i);
      return true;
    }
  return false;
}

/* Takes what may stand in arithmetic before its first parameter. */
static void take_calculation(scanner *text) {
  term_op function;
  slice number;
  for (scanner ahead = *text;; *text = ahead) {
    if (pict_take(&ahead, "(") || pict_take(&ahead, "-") || pict_take_function(&ahead, &function))
      continue;
    if (!scan_number(&ahead, &number))
      return;
    while (pict_take(&ahead, ")")) {
    }
    int32_t next = scan_peek(&ahead);
    if (next <= 0 || next >= 0x80 || !strchr("+-*/,", next))
      return;
    scanner_take(&ahead);
  }
}

static bool starts_condition(scanner text) {
  take_openers(&text);
  if (pict_take(&text, "isnegative") || pict_take(&text, "ispositive"))
    return pict_take(&text, "(");
  take_calculation(&text);
  return pict_take(&text, "[");
}

bool pict_take_condition(slice *values, scanner *line) {
  for (int32_t before = 0, taken = 1; taken; before = taken) {
    scanner after = *line;
    if (line->rest.start > values->start && (before == ' ' || before == '\t') &&
        (*line->rest.start | 0x20) == 'w' && scan_keyword(&after, "when") &&
        starts_condition(after)) {
      values->size = (size_t)(line->rest.start - values->start);
      *line = after;
      return true;
    }
    taken = scanner_take(line);
  }
  return false;
}

bool pict_starts_constraint(scanner line) {
  scanner after_word = line;
  bool opened = pict_take(&line, "if");
  opened |= take_openers(&line);
  if (starts_condition(line) || (opened && pict_skip(&line)))
    return true;
  /* A faulty one, such as `IF A = 1 THEN ...`, rather than a parameter such as `If set: a, b`. */
  scanner rest;
  if (!scan_keyword(&after_word, "if") || scan_peek(&after_word) == ',' ||
      !scanner_line(&after_word, &rest))
    return false;
  slice text = scan_rest(&rest);
  return !memchr(text.start, ':', text.size) || text.start[text.size - 1] == ';';
}

void pict_skip_constraint(scanner *text) {
  for (scanner line; scanner_line(text, &line);) {
    scanner next = *text;
    if (memchr(line.rest.start, ';', line.rest.size) || pict_take(&next, "if"))
      return;
  }
}
