#include "io/syntax/fsm_words.h"

const operator_row FSM_OPERATORS[] = {{"or", TERM_OR, .precedence = FSM_OR},
                                      {"||", TERM_OR, .precedence = FSM_OR},
                                      {"and", TERM_AND, .precedence = FSM_AND},
                                      {"&&", TERM_AND, .precedence = FSM_AND},
                                      {"not", TERM_NOT, FSM_NOT, .prefix = true},
                                      {"=", TERM_EQUAL, .precedence = FSM_EQUALITY},
                                      {"==", TERM_EQUAL, .precedence = FSM_EQUALITY},
                                      {"!=", TERM_UNEQUAL, .precedence = FSM_EQUALITY},
                                      {"<>", TERM_UNEQUAL, .precedence = FSM_EQUALITY},
                                      {"<", TERM_LESS, .precedence = FSM_ORDER},
                                      {"<=", TERM_AT_MOST, .precedence = FSM_ORDER},
                                      {">", TERM_GREATER, .precedence = FSM_ORDER},
                                      {">=", TERM_AT_LEAST, .precedence = FSM_ORDER},
                                      {"+", TERM_ADD, .precedence = FSM_SUM},
                                      {"-", TERM_SUBTRACT, .precedence = FSM_SUM},
                                      {"-", TERM_SUBTRACT, FSM_SIGN, .prefix = true},
                                      {"!", TERM_NOT, FSM_SIGN, .prefix = true},
                                      {0}};

const quoting FSM_QUOTES = {'"', '"', '\\', .escaped = "\\\""};
static const quoting SINGLE_QUOTES = {'\'', '\'', '\\', .escaped = "\\'"};

cm_status read_atom(job *job, arena *arena, scanner *text, const char *what, const char **atom) {
  slice typed;
  if (at_quote(text)) {
    location where = text->where;
    const quoting *quotes = scan_peek(text) == '"' ? &FSM_QUOTES : &SINGLE_QUOTES;
    buffer inside = {.arena = arena};
    if (scan_quoted(text, quotes, &inside) != QUOTED_WHOLE)
      return invalid(job, where, "this quote is never closed; add a %c after the text",
                     quotes->close);
    *atom = buffer_string(&inside);
  } else if (scan_number(text, &typed)) {
    *atom = syntax_copy(arena, typed);
  } else if (scan_word(text, &typed)) {
    *atom = text_copy(arena, typed);
  } else {
    return expected(job, text, what);
  }
  return *atom ? CM_OK : CM_NO_MEMORY;
}

void put_fsm_name(buffer *out, const char *name) {
  if (is_one_number(name) || is_one_word(name))
    buffer_text(out, name);
  else
    put_enclosed(out, &FSM_QUOTES, name);
}
