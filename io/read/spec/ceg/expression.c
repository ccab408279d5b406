/* The operators and the operands of the .ceg language. */
#include "io/read/spec/ceg/draft.h"

enum { OR = 1, XOR, AND, NOT, COMPARISON, SUM, PRODUCT, SIGN };

static operand_reader read_compared, read_members, read_operand;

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
    {"in", TERM_IN, COMPARISON, .read_right = read_members},
    {"not in", TERM_IN, COMPARISON, .negated = true, .read_right = read_members},
    {"+", TERM_ADD, .precedence = SUM},
    {"-", TERM_SUBTRACT, .precedence = SUM},
    {"*", TERM_MULTIPLY, .precedence = PRODUCT},
    {"/", TERM_DIVIDE, .precedence = PRODUCT},
    {"-", TERM_SUBTRACT, SIGN, .prefix = true},
    {0}};

enum { ARITHMETIC_ROWS = 6 };

static bool is_value(const expression *typed) {
  return typed->op == TERM_VARIABLE || typed->op == TERM_DECIMAL || is_arithmetic(typed->op) ||
         (typed->op >= TERM_MIN && typed->op <= TERM_FLOOR);
}

/* Only values are compared, so that in "a = x" and "age > 5 = x" the sign ends the expression. One
   may stand between two others: "18 <= age < 65". */
static bool admits(const operator_row *infix, const expression *left) {
  if (infix->precedence != COMPARISON)
    return true;
  return is_value(left) && (!left->infix || (infix->op != TERM_EQUAL && infix->op != TERM_IN));
}

static const grammar CONDITIONS = {OPERATORS, read_operand, "')'", .admits = admits};
static const grammar VALUES = {OPERATORS + COUNT_OF(OPERATORS) - ARITHMETIC_ROWS, read_operand,
                               .after_operand = "an operator or ')'"};

static cm_status report_unknown(spec_draft *file, location where, slice name) {
  const char *hint = name_hint(&file->names, name);
  return invalid(file->job, where, "'%.*s' is not declared%s", SLICE_ARGS(name),
                 *hint ? hint
                       : "; declare it as a cause, an input, a node, an effect or an output");
}

/* The name has just been taken from `text`. */
static cm_status find_symbol(spec_draft *file, const scanner *text, location where, slice name,
                             uint32_t *index) {
  TRY(name_find(&file->names, name, index));
  if (*index != NO_INDEX && where.column)
    PUSH(file->kept, file->spec->uses,
         use_between(file->symbols.items[*index].name, where, text->where));
  return CM_OK;
}

cm_status read_symbol(spec_draft *file, scanner *text, const char *what, uint32_t *index) {
  location where = scan_location(text);
  slice name;
  TRY(read_name(file, text, what, &name));
  TRY(find_symbol(file, text, where, name, index));
  return *index == NO_INDEX ? report_unknown(file, where, name) : CM_OK;
}

/* Takes one of these words with its opening bracket. */
static bool scan_callee(scanner *text, const char *const *names, size_t count, uint32_t *index) {
  for (*index = 0; *index < count; ++*index)
    if (scan_keyword(text, names[*index]))
      return scan_symbol(text, "(");
  return false;
}

/* Leaves `read` as it is, with no operand, unless a connective or a function comes next. */
static cm_status read_call(parser *in, expression *read) {
  static const char *const connectives[CONNECTIVE_CONFLICT + 1] = {
      "and", "or", "xor", "nand", "nor", "e", "i", "o", "r", "m"};
  static const char *const functions[] = {"min", "max", "abs", "floor"};
  location where = scan_location(in->text);
  scanner ahead = *in->text;
  slice word;
  uint32_t index;
  if (!scan_word(&ahead, &word) || !scan_symbol(&ahead, "("))
    return CM_OK;
  parser inner = *in;
  inner.grammar = &CONDITIONS;
  if (scan_callee(in->text, connectives, COUNT_OF(connectives), &index)) {
    *read = (expression){TERM_CALL, .index = index};
  } else if (scan_callee(in->text, functions, COUNT_OF(functions), &index)) {
    read->op = TERM_MIN + index;
    inner.grammar = &VALUES;
  } else {
    return CM_OK;
  }
  TRY(parse_list(&inner, NULL, ')', read));
  const expression *second = read->first->next;
  if (read->op == TERM_CALL && index == CONNECTIVE_REQUIRES && (!second || second->next))
    return invalid(in->job, where, "R takes two operands: write R(a, b) for 'a requires b'");
  if (read->op != TERM_CALL && (read->op >= TERM_ABS) == (second != NULL))
    return invalid(in->job, where, "%s takes %s", functions[index],
                   second ? "one value" : "two values or more");
  return CM_OK;
}

static cm_status read_reference(parser *in, expression *read) {
  spec_draft *file = in->reader;
  location where = scan_location(in->text);
  slice name;
  TRY(read_name(file, in->text, in->grammar == &VALUES ? "a number, a date or a name" : "a name",
                &name));
  TRY(find_symbol(file, in->text, where, name, &read->index));
  if (read->index != NO_INDEX) {
    const symbol *named = &file->symbols.items[read->index];
    read->op = named->kind == SYMBOL_CAUSE || is_target(named) ? TERM_NAME : TERM_VARIABLE;
    return named->broken ? CM_INVALID : CM_OK;
  }
  if (scan_peek(in->text) == '(')
    return invalid(file->job, where,
                   "'%.*s' is no operator; use min, max, abs or floor, or AND, OR, XOR, NAND, NOR, "
                   "NEG, E, I, O, R or M",
                   SLICE_ARGS(name));
  cm_status unknown = report_unknown(file, where, name);
  /* Reading on finds the line's other misspelt names, unless this one may be of a value. */
  *read = (expression){.op = TERM_INTEGER};
  const operator_row *next = peek_infix(in);
  return draft_gives_up(file) || (next && next->precedence >= COMPARISON) ? unknown : CM_OK;
}

static cm_status read_operand(parser *in, const expression *left, expression *read) {
  (void)left;
  spec_draft *file = in->reader;
  TRY(read_call(in, read));
  if (read->first)
    return CM_OK;
  bool holds = scan_keyword(in->text, "true");
  if (holds || scan_keyword(in->text, "false")) {
    *read = (expression){TERM_INTEGER, .index = holds};
    return CM_OK;
  }
  scanner ahead = *in->text;
  short_text date;
  slice number;
  if (scan_date(&ahead, &date))
    number = slice_of(date.text);
  else if (!scan_number(&ahead, &number))
    return read_reference(in, read);
  /* A number may be a name too, but not where only a value can stand. */
  if (in->grammar == &CONDITIONS && map_find(&file->names.exact, number) != NO_INDEX)
    return read_reference(in, read);
  warn_of_thousands(file, scan_location(in->text), number, ahead);
  *in->text = ahead;
  *read = (expression){TERM_DECIMAL, .text = syntax_copy(in->arena, number)};
  return read->text ? CM_OK : CM_NO_MEMORY;
}

/* One of the choices, whose place is then its index; or the name of what has choices too. */
static cm_status read_choice(parser *in, const symbol *named, expression *read) {
  spec_draft *file = in->reader;
  location where = scan_location(in->text);
  slice typed;
  TRY(read_value(file, in->text, "a value", &typed));
  TRY(name_find(named->choices, typed, &read->index));
  if (read->index != NO_INDEX) {
    read->op = TERM_TEXT;
    read->text = named->choices->names.items[read->index];
    name_use use = use_between(named->name, where, in->text->where);
    use.value = read->text;
    if (where.column)
      PUSH(file->kept, file->spec->uses, use);
    return CM_OK;
  }
  read->op = TERM_VARIABLE;
  TRY(find_symbol(file, in->text, where, typed, &read->index));
  if (read->index != NO_INDEX && file->symbols.items[read->index].choices)
    return CM_OK;
  return invalid(file->job, where, "'%.*s' is not among the values of '%s' on line %u%s",
                 SLICE_ARGS(typed), named->name, named->where.line,
                 name_hint(named->choices, typed));
}

/* What is compared with `named` or given to it; that is NULL for anything but a name. */
static cm_status read_value_for(parser *in, const symbol *named, expression *read) {
  if (named && named->choices)
    return read_choice(in, named, read);
  parser values = *in;
  expression *value;
  values.grammar = &VALUES;
  TRY(parse_expression(&values, &value));
  *read = *value;
  return CM_OK;
}

static const symbol *symbol_in(const parser *in, const expression *typed) {
  const spec_draft *file = in->reader;
  return typed->op == TERM_VARIABLE ? &file->symbols.items[typed->index] : NULL;
}

static cm_status read_compared(parser *in, const expression *left, expression *read) {
  const spec_draft *file = in->reader;
  scanner ahead = *in->text;
  slice number;
  /* After a constant, an input's name comes before the number that it looks like. */
  uint32_t named = left->op == TERM_DECIMAL && scan_number(&ahead, &number)
                       ? map_find(&file->names.exact, number)
                       : NO_INDEX;
  if (named != NO_INDEX && file->symbols.items[named].kind == SYMBOL_INPUT)
    return read_reference(in, read);
  return read_value_for(in, symbol_in(in, left), read);
}

static cm_status read_members(parser *in, const expression *left, expression *read) {
  if (!scan_symbol(in->text, "("))
    return expected(in->job, in->text, "'(' and a list of values");
  read->op = TERM_LIST;
  expression **item = &read->first;
  do {
    location where = scan_location(in->text);
    scanner start = *in->text;
    ALLOC(in->arena, *item, 1);
    TRY(read_compared(in, left, *item));
    (*item)->where = where;
    (*item)->span = scanner_between(&start, in->text);
    item = &(*item)->next;
  } while (scan_symbol(in->text, ","));
  return scan_symbol(in->text, ")") ? CM_OK : expected(in->job, in->text, "',' or ')'");
}

static parser parser_of(spec_draft *file, scanner *text) {
  return (parser){&CONDITIONS, file->job, file->scratch,
                  text,        file,      .remedy = "give a part of it a node or a let"};
}

static cm_status add_reference(spec_draft *file, const expression *typed) {
  if (file->references.count == LIMIT_GATES)
    return refuse(file->job, typed->where, "this is past the limit of %s operands; split the spec",
                  grouped(LIMIT_GATES).text);
  PUSH(file->scratch, file->references, typed);
  return CM_OK;
}

static cm_status resolve(spec_draft *file, expression *typed);

static cm_status resolve_sides(spec_draft *file, expression *comparison) {
  bool plain;
  TRY(resolve_comparison(file, comparison, &plain));
  if (plain)
    return add_reference(file, comparison);
  file->computes = true;
  TRY(resolve(file, comparison->first));
  return resolve(file, comparison->first->next);
}

/* "18 <= age < 65" becomes the AND of two comparisons, which share the middle. */
static cm_status split_between(spec_draft *file, expression *typed) {
  expression *left = typed->first, **link = &typed->first;
  const char *start = typed->span.start;
  typed->op = TERM_AND;
  typed->index = CONNECTIVE_AND;
  for (; left->next; left = left->next, start = left->span.start) {
    const expression *right = left->next;
    slice span = {start, (size_t)(right->span.start - start) + right->span.size};
    ALLOC(file->scratch, *link, 1);
    **link = (expression){right->infix->op, .first = left, .span = span,
                          .where = link == &typed->first ? typed->where : left->where};
    TRY(resolve_sides(file, *link));
    link = &(*link)->next;
  }
  return CM_OK;
}

/* Gives comparisons and infix connectives their indexes, and lists the references. */
static cm_status resolve(spec_draft *file, expression *typed) {
  if (is_comparison(typed->op))
    return typed->first->next->next ? split_between(file, typed) : resolve_sides(file, typed);
  file->computes |= is_value(typed) || typed->op == TERM_IN;
  if (is_leaf(typed->op))
    return add_reference(file, typed);
  if (is_connective(typed->op))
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

cm_status read_assigned(spec_draft *file, scanner *text, const symbol *named, expression **read) {
  if (named->kind == SYMBOL_LET)
    return read_expression(file, text, read);
  parser in = parser_of(file, text);
  location where = scan_location(text);
  scanner start = *text;
  ALLOC(file->scratch, *read, 1);
  TRY(read_value_for(&in, named, *read));
  (*read)->where = where;
  (*read)->span = scanner_between(&start, text);
  return resolve(file, *read);
}

cm_status read_operands(spec_draft *file, scanner *text, expression *call) {
  parser in = parser_of(file, text);
  TRY(parse_list(&in, NULL, ')', call));
  return resolve(file, call);
}
