/* The constraints of ACTS. From the loosest: `=>`, `||`, `&&`, `!`, the comparisons, `+ -` and
   `* / %`. */
#include "base/limits.h"
#include "io/read/params/acts.h"
#include "io/read/params/acts_operand.h"

typedef struct parser {
  declarations *declared;
  scanner text;
  size_t depth;
} parser;

static cm_status read_implication(parser *parse, operand *read);

static cm_status read_quoted(parser *parse, slice *text) {
  location opened = scan_location(&parse->text);
  int32_t mark = scanner_take(&parse->text);
  text->start = parse->text.rest.start;
  for (int32_t taken = 0; taken != mark;) {
    text->size = (size_t)(parse->text.rest.start - text->start);
    if (!(taken = scanner_take(&parse->text)))
      return bad_constraint(parse->declared->job, opened, "this is not closed by a %c", mark);
  }
  return CM_OK;
}

static cm_status read_primary(parser *parse, operand *read) {
  job *job = parse->declared->job;
  *read = (operand){.kind = CONSTANT, .typed.where = scan_location(&parse->text)};
  if (scan_symbol(&parse->text, "(")) {
    if (++parse->depth > LIMIT_NESTING)
      return refuse(job, read->typed.where, "brackets may nest %d deep; split the constraint",
                    LIMIT_NESTING);
    TRY(read_implication(parse, read));
    parse->depth--;
    return scan_symbol(&parse->text, ")") ? CM_OK : expected(job, &parse->text, "')'");
  }
  slice text = {0};
  if (scan_peek(&parse->text) == '"' || scan_peek(&parse->text) == '\'') {
    TRY(read_quoted(parse, &text));
  } else if (scan_number(&parse->text, &text)) {
    read->typed.numeric = slice_to_real(text, &read->typed.number);
  } else if (scan_word(&parse->text, &text)) {
    TRY(find_parameter(parse->declared, text, &read->parameter));
    read->kind = read->parameter == NO_INDEX ? WORD : PARAMETER;
  } else {
    return expected(job, &parse->text, "a parameter or a value");
  }
  NEED(read->typed.text = text_copy(parse->declared->scratch, text));
  return CM_OK;
}

static cm_status read_arithmetic(parser *parse, bool sum, operand *read) {
  TRY(sum ? read_arithmetic(parse, false, read) : read_primary(parse, read));
  for (;;) {
    int32_t symbol = scan_peek(&parse->text);
    if (sum ? symbol != '+' && symbol != '-' : symbol != '*' && symbol != '/' && symbol != '%')
      return CM_OK;
    scanner_take(&parse->text);
    operand right;
    TRY(sum ? read_arithmetic(parse, false, &right) : read_primary(parse, &right));
    TRY(operand_calculate(parse->declared, read, symbol, &right));
  }
}

static cm_status read_comparison(parser *parse, operand *read) {
  static const struct {
    const char *symbol;
    comparator meaning;
  } comparators[] = {{"==", IS_EQUAL},    {"=", IS_EQUAL}, {"!=", IS_UNEQUAL}, {"<=", IS_AT_MOST},
                     {">=", IS_AT_LEAST}, {"<", IS_LESS},  {">", IS_GREATER}};
  TRY(read_arithmetic(parse, true, read));
  scanner ahead = parse->text;
  if (scan_symbol(&ahead, "=>"))
    return CM_OK;
  for (size_t c = 0; c < COUNT_OF(comparators); c++)
    if (scan_symbol(&parse->text, comparators[c].symbol)) {
      operand right;
      TRY(read_arithmetic(parse, true, &right));
      wire holds;
      TRY(operand_compare(parse->declared, read, comparators[c].meaning, &right, &holds));
      *read = (operand){.kind = CONDITION, .holds = holds, .typed.where = read->typed.where};
      break;
    }
  return CM_OK;
}

static cm_status read_negation(parser *parse, operand *read) {
  size_t negations = 0;
  while (scan_symbol(&parse->text, "!"))
    negations++;
  TRY(read_comparison(parse, read));
  if (!negations)
    return CM_OK;
  TRY(operand_condition(parse->declared, read, &read->holds));
  read->holds = wire_is(read->holds, negations % 2 == 0);
  read->kind = CONDITION;
  return CM_OK;
}

typedef cm_status operand_reader(parser *parse, operand *read);

/* `a => b => c` is `!a || !b || c`. */
static cm_status read_chain(parser *parse, operand_reader *read_link, const char *symbol,
                            operand *read) {
  TRY(read_link(parse, read));
  bool more = scan_symbol(&parse->text, symbol);
  if (!more)
    return CM_OK;
  wire_list links = {0};
  wire holds;
  for (; more; more = scan_symbol(&parse->text, symbol)) {
    TRY(operand_condition(parse->declared, read, &holds));
    PUSH(parse->declared->scratch, links, wire_is(holds, strcmp(symbol, "=>") != 0));
    TRY(read_link(parse, read));
  }
  TRY(operand_condition(parse->declared, read, &holds));
  PUSH(parse->declared->scratch, links, holds);
  gate_op op = strcmp(symbol, "&&") == 0 ? GATE_AND : GATE_OR;
  read->kind = CONDITION;
  read->holds = circuit_fold(&parse->declared->model->logic, op, links.items, links.count);
  return CM_OK;
}

static cm_status read_conjunction(parser *parse, operand *read) {
  return read_chain(parse, read_negation, "&&", read);
}

static cm_status read_disjunction(parser *parse, operand *read) {
  return read_chain(parse, read_conjunction, "||", read);
}

static cm_status read_implication(parser *parse, operand *read) {
  return read_chain(parse, read_disjunction, "=>", read);
}

cm_status acts_read_constraint(declarations *declared, scanner text, location where) {
  parser parse = {declared, text, 0};
  operand read;
  wire holds;
  TRY(read_implication(&parse, &read));
  scan_symbol(&parse.text, ";");
  if (!scan_end(&parse.text))
    return expected(declared->job, &parse.text, "'&&', '||', '=>' or the end of the constraint");
  TRY(operand_condition(declared, &read, &holds));
  return declare_constraint(declared, holds, (slice){0}, where);
}
