/* The syntax of the constraints of ACTS. */
#include "io/read/params/acts.h"
#include "io/read/params/predicate.h"

enum { IMPLICATION = 1, OR, AND, NOT, COMPARISON, SUM, PRODUCT };

static const operator_row OPERATORS[] = {{"=>", TERM_IMPLIES, .precedence = IMPLICATION},
                                         {"||", TERM_OR, .precedence = OR},
                                         {"&&", TERM_AND, .precedence = AND},
                                         {"!", TERM_NOT, NOT, .prefix = true},
                                         {"=", TERM_EQUAL, .precedence = COMPARISON},
                                         {"==", TERM_EQUAL, .precedence = COMPARISON},
                                         {"!=", TERM_UNEQUAL, .precedence = COMPARISON},
                                         {"<", TERM_LESS, .precedence = COMPARISON},
                                         {"<=", TERM_AT_MOST, .precedence = COMPARISON},
                                         {">", TERM_GREATER, .precedence = COMPARISON},
                                         {">=", TERM_AT_LEAST, .precedence = COMPARISON},
                                         {"+", TERM_ADD, .precedence = SUM},
                                         {"-", TERM_SUBTRACT, .precedence = SUM},
                                         {"*", TERM_MULTIPLY, .precedence = PRODUCT},
                                         {"/", TERM_DIVIDE, .precedence = PRODUCT},
                                         {"%", TERM_REMAINDER, .precedence = PRODUCT},
                                         {0}};

/* There are no escapes, and any form of the quote closes it. */
static cm_status read_quoted(parser *in, slice *text) {
  location opened = scan_location(in->text);
  int32_t mark = scanner_take(in->text);
  text->start = in->text->rest.start;
  for (int32_t taken = 0; taken != mark;) {
    text->size = (size_t)(in->text->rest.start - text->start);
    if (!(taken = scanner_take(in->text)))
      return bad_constraint(in->job, opened, "this is not closed by a %c", mark);
  }
  return CM_OK;
}

static cm_status read_operand(parser *in, const expression *left, expression *read) {
  (void)left;
  slice text = {0};
  double number;
  if (scan_peek(in->text) == '"' || scan_peek(in->text) == '\'') {
    read->op = TERM_TEXT;
    TRY(read_quoted(in, &text));
  } else if (scan_number(in->text, &text)) {
    read->op = slice_to_real(text, &number) ? TERM_DECIMAL : TERM_TEXT;
  } else if (scan_word(in->text, &text)) {
    TRY(find_parameter(in->reader, text, &read->index));
    read->op = read->index == NO_INDEX ? TERM_NAME : TERM_VARIABLE;
  } else {
    return expected(in->job, in->text, "a parameter or a value");
  }
  NEED(read->text = text_copy(in->arena, text));
  return CM_OK;
}

/* Comparisons do not chain. */
static bool admits(const operator_row *infix, const expression *left) {
  return infix->precedence != COMPARISON || !left->infix;
}

cm_status acts_read_constraint(declarations *declared, scanner text, location where) {
  static const grammar ACTS = {OPERATORS, read_operand, "')'", .admits = admits};
  parser in = predicate_parser(declared, &ACTS, &text);
  expression *typed;
  wire holds;
  TRY(parse_expression(&in, &typed));
  scan_symbol(&text, ";");
  if (!scan_end(&text))
    return expected(declared->job, &text, "'&&', '||', '=>' or the end of the constraint");
  TRY(predicate_wire(declared, typed, &holds));
  return declare_constraint(declared, holds, (slice){0}, where);
}
