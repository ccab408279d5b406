/* The operators and the operands of the .ceg language. */
#include "io/read/spec/ceg/draft.h"

enum { OR = 1, XOR, AND, NOT, COMPARISON };

static const operator_row OPERATORS[] = {
    {"or", TERM_OR, .precedence = OR},
    {"xor", TERM_XOR, .precedence = XOR},
    {"and", TERM_AND, .precedence = AND},
    {"not", TERM_NOT, NOT, .prefix = true},
    {"neg", TERM_NOT, NOT, .prefix = true},
    {"=", TERM_EQUAL, COMPARISON, .read_right = read_compared},
    {"==", TERM_EQUAL, COMPARISON, .read_right = read_compared},
    {"!=", TERM_UNEQUAL, COMPARISON, .read_right = read_compared},
    {"<>", TERM_UNEQUAL, COMPARISON, .read_right = read_compared},
    {"≠", TERM_UNEQUAL, COMPARISON, .read_right = read_compared},
    {"<", TERM_LESS, COMPARISON, .read_right = read_compared},
    {"<=", TERM_AT_MOST, COMPARISON, .read_right = read_compared},
    {"≤", TERM_AT_MOST, COMPARISON, .read_right = read_compared},
    {">", TERM_GREATER, COMPARISON, .read_right = read_compared},
    {">=", TERM_AT_LEAST, COMPARISON, .read_right = read_compared},
    {"≥", TERM_AT_LEAST, COMPARISON, .read_right = read_compared},
    {0}};

static cm_status report_unknown(spec_draft *file, location where, slice name) {
  const char *hint = name_hint(&file->names, name);
  return invalid(file->job, where, "'%.*s' is not declared%s", SLICE_ARGS(name),
                 *hint ? hint : "; declare it as a cause, an input, a node or an effect");
}

cm_status read_symbol(spec_draft *file, scanner *text, const char *what, uint32_t *index) {
  location where = scan_location(text);
  slice name;
  TRY(read_name(file, text, what, &name));
  TRY(name_find(&file->names, name, index));
  return *index == NO_INDEX ? report_unknown(file, where, name) : CM_OK;
}

/* Takes a connective with its opening bracket. */
static bool scan_connective(scanner *text, uint32_t *index) {
  static const char *const names[CONNECTIVE_CONFLICT + 1] = {"and", "or", "xor", "nand", "nor",
                                                             "e",   "i",  "o",   "r",    "m"};
  scanner ahead = *text;
  slice word;
  if (!scan_word(&ahead, &word) || !scan_symbol(&ahead, "("))
    return false;
  for (*index = 0; *index < COUNT_OF(names); ++*index)
    if (scan_keyword(text, names[*index]))
      return scan_symbol(text, "(");
  return false;
}

static bool comparison_follows(parser in, scanner text) {
  in.text = &text;
  const operator_row *next = peek_infix(&in);
  return next && is_comparison(next->op);
}

static cm_status read_reference(parser *in, expression *read) {
  spec_draft *file = in->reader;
  location where = scan_location(in->text);
  slice name;
  TRY(read_name(file, in->text, "a name", &name));
  TRY(name_find(&file->names, name, &read->index));
  read->op = TERM_NAME;
  if (read->index != NO_INDEX) {
    const symbol *named = &file->symbols.items[read->index];
    read->op = named->kind == SYMBOL_INPUT ? TERM_VARIABLE : TERM_NAME;
    if (read->op == TERM_NAME || comparison_follows(*in, *in->text))
      return CM_OK;
    return invalid(
        file->job, where,
        "'%s' is an input; compare it with a value, by =, !=, <, <=, > or >=", named->name);
  }
  int32_t next = scan_peek(in->text);
  if (next == '(')
    return invalid(file->job, where,
                   "'%.*s' is no operator; use AND, OR, XOR, NAND, NOR, NEG, E, I, O, R or M",
                   SLICE_ARGS(name));
  cm_status unknown = report_unknown(file, where, name);
  /* Reading on finds the line's other misspelt names, unless a constant is to follow. */
  *read = (expression){.op = TERM_INTEGER};
  return draft_gives_up(file) || comparison_follows(*in, *in->text) ? unknown : CM_OK;
}

static cm_status read_operand(parser *in, const expression *left, expression *read) {
  (void)left;
  spec_draft *file = in->reader;
  location where = scan_location(in->text);
  scanner ahead = *in->text;
  slice number;
  if (scan_connective(in->text, &read->index)) {
    read->op = TERM_CALL;
    TRY(parse_list(in, NULL, ')', read));
    if (read->index == CONNECTIVE_REQUIRES && (!read->first->next || read->first->next->next))
      return invalid(file->job, where, "R takes two operands: write R(a, b) for 'a requires b'");
    return CM_OK;
  }
  bool holds = scan_keyword(in->text, "true");
  if (holds || scan_keyword(in->text, "false")) {
    *read = (expression){TERM_INTEGER, .index = holds};
    return CM_OK;
  }
  if (!scan_number(&ahead, &number) || !comparison_follows(*in, ahead) ||
      map_find(&file->names.exact, number) != NO_INDEX)
    return read_reference(in, read);
  *in->text = ahead;
  *read = (expression){TERM_DECIMAL, .text = syntax_copy(in->arena, number)};
  return read->text ? CM_OK : CM_NO_MEMORY;
}

/* Only inputs and numbers are compared, so that in "a = x" the sign ends the expression. An input
   may stand between two numbers: "18 <= age < 65". */
static bool admits(const operator_row *infix, const expression *left) {
  if (!is_comparison(infix->op))
    return true;
  if (left->op == TERM_VARIABLE)
    return !left->infix || infix->op != TERM_EQUAL;
  return left->op == TERM_DECIMAL && !left->infix;
}

static parser parser_of(spec_draft *file, scanner *text) {
  static const grammar CEG = {OPERATORS, read_operand, "')'", .admits = admits};
  return (parser){&CEG, file->job, file->scratch, text, file, .remedy = "give a part of it a node"};
}

static cm_status add_reference(spec_draft *file, expression *typed) {
  if (is_comparison(typed->op))
    TRY(resolve_comparison(file, typed));
  if (file->references.count == LIMIT_GATES)
    return refuse(file->job, typed->where, "this is past the limit of %s operands; split the spec",
                  grouped(LIMIT_GATES).text);
  PUSH(file->scratch, file->references, typed);
  return CM_OK;
}

/* "18 <= age < 65" becomes the AND of two comparisons, which share the input. */
static cm_status split_between(spec_draft *file, expression *typed) {
  expression *middle = typed->first->next, *halves;
  ALLOC(file->scratch, halves, 2);
  halves[0] =
      (expression){typed->op, .first = typed->first, .next = &halves[1], .where = typed->where};
  halves[1] = (expression){middle->next->infix->op, .first = middle, .where = middle->where};
  *typed = (expression){TERM_AND,
                        CONNECTIVE_AND,
                        .first = halves,
                        .next = typed->next,
                        .infix = typed->infix,
                        .span = typed->span,
                        .where = typed->where};
  TRY(add_reference(file, &halves[0]));
  return add_reference(file, &halves[1]);
}

/* Gives comparisons and infix connectives their indexes, and lists the references. */
static cm_status resolve(spec_draft *file, expression *typed) {
  if (is_comparison(typed->op) && typed->first->next->next)
    return split_between(file, typed);
  if (is_leaf(typed->op) || is_comparison(typed->op))
    return add_reference(file, typed);
  if (typed->op != TERM_CALL)
    typed->index = typed->op == TERM_AND  ? CONNECTIVE_AND
                   : typed->op == TERM_OR ? CONNECTIVE_OR
                                          : CONNECTIVE_XOR;
  for (expression *operand = typed->first; operand; operand = operand->next)
    TRY(resolve(file, operand));
  return CM_OK;
}

cm_status read_expression(spec_draft *file, scanner *text, expression **read) {
  parser in = parser_of(file, text);
  TRY(parse_expression(&in, read));
  return resolve(file, *read);
}

cm_status read_operands(spec_draft *file, scanner *text, expression *call) {
  parser in = parser_of(file, text);
  TRY(parse_list(&in, NULL, ')', call));
  return resolve(file, call);
}
