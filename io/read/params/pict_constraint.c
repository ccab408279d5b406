/* PICT's constraints:

     constraint = [IF predicate THEN] predicate [ELSE predicate] ";"
     predicate  = term, joined by NOT, AND and OR, which bind in that order, or in brackets
     term       = value comparator value | [P] comparator "text" | value [NOT] IN {constant, ...}
                | [P] [NOT] LIKE "pattern" | IsNegative(P) | IsPositive(P)
     value      = [P] or a number, joined by + - * and /, in brackets, or in min, max, abs or floor

   A comparison does not start with a lone number, as PICT has it. */
#include <ctype.h>
#include <math.h>

#include "io/read/params/calculation.h"
#include "io/read/params/pict.h"
#include "io/read/params/predicate.h"

enum { LONGEST_NUMBER = 400, LONGEST_EXCERPT = 24 };
enum { OR = 1, AND, NOT, RELATION, SUM, PRODUCT, SIGN };

static const grammar VALUES;

/* ---- Words --------------------------------------------------------------------------------- */

static cm_status unexpected(const parser *in, const char *what) {
  scanner before = *in->text, after = before;
  if (pict_skip(&after))
    return bad_constraint(in->job, before.where, "expected %s here", what);
  location where = scan_location(&after);
  scanner start = after;
  slice found;
  if (!scan_word(&after, &found) || found.size > LONGEST_EXCERPT) {
    after = start;
    scanner_take(&after);
    found = scanner_between(&start, &after);
  }
  return bad_constraint(in->job, where, "expected %s, found '%.*s'", what, SLICE_ARGS(found));
}

static cm_status read_enclosed(const parser *in, char open, char close, const char **content) {
  const declarations *declared = in->reader;
  location opened = pict_here(in->text);
  quoting rules = pict_quoting(open, close);
  rules.joins_lines = declared->as_pict;
  buffer inside = {.arena = in->arena};
  quoted_result result = scan_quoted(in->text, &rules, &inside);
  if (result == QUOTED_UNCLOSED)
    return bad_constraint(in->job, opened, "this is not closed by a %c", close);
  if (result == QUOTED_BAD_ESCAPE)
    return bad_constraint(in->job, in->text->where,
                          "a backslash escapes only \\, \" and ]; write \\\\ for one");
  NEED(*content = buffer_string(&inside));
  return CM_OK;
}

/* Takes the longest start of the next word that is a number, since a keyword may follow at once. */
static bool take_number(scanner *text, char typed[static LONGEST_NUMBER], slice *number) {
  double value;
  size_t run = 0;
  pict_skip(text);
  for (scanner ahead = *text; run < LONGEST_NUMBER; run++) {
    int32_t taken = scanner_take(&ahead);
    if (!taken || taken > 'z' || !(isalnum(taken) || strchr("+-.", taken)))
      break;
    typed[run] = (char)taken;
  }
  *number = (slice){typed, run};
  while (number->size && !slice_to_real(*number, &value))
    number->size = isalpha(typed[0]) ? 0 : number->size - 1;
  if (!number->size || isnan(value) || (number->size < run && typed[number->size] == '.'))
    return false;
  for (size_t i = 0; i < number->size; i++)
    scanner_take(text);
  return true;
}

static cm_status read_number(const parser *in, const char *what, expression *read) {
  char typed[LONGEST_NUMBER];
  slice number;
  scanner ahead = *in->text;
  if (!take_number(&ahead, typed, &number))
    return unexpected(in, what);
  *in->text = ahead;
  read->op = TERM_DECIMAL;
  NEED(read->text = text_copy(in->arena, number));
  return CM_OK;
}

/* ---- Uses ---------------------------------------------------------------------------------- */

/* The parameter's name has just been taken, with its brackets. */
static cm_status note_parameter(const parser *in, uint32_t index, location where) {
  const declarations *declared = in->reader;
  params *model = declared->model;
  PUSH(declared->arena, model->uses,
       use_between(model->parameters.items[index].name, where, in->text->where));
  return CM_OK;
}

static cm_status note_value(const declarations *declared, uint32_t index, const expression *leaf) {
  if (leaf->op != TERM_TEXT && leaf->op != TERM_DECIMAL)
    return CM_OK;
  params *model = declared->model;
  name_use use = use_between(model->parameters.items[index].name, leaf->where, leaf->where);
  for (slice rest = leaf->span; rest.size > 0; slice_next(&rest))
    use.end_column++;
  NEED(use.value = text_copy(declared->arena, slice_of(leaf->text)));
  PUSH(declared->arena, model->uses, use);
  return CM_OK;
}

/* In an ordering stands a threshold, which only happens to equal a value. */
static cm_status note_values(const declarations *declared, const expression *typed) {
  if (is_connective(typed->op))
    for (const expression *operand = typed->first; operand; operand = operand->next)
      TRY(note_values(declared, operand));
  if (!(is_equality(typed->op) || typed->op == TERM_IN) || typed->first->op != TERM_VARIABLE)
    return CM_OK;
  const expression *with = typed->first->next;
  for (const expression *each = with->op == TERM_LIST ? with->first : with; each; each = each->next)
    TRY(note_value(declared, typed->first->index, each));
  return CM_OK;
}

/* ---- Operands ------------------------------------------------------------------------------ */

static cm_status read_constant(parser *in, const expression *left, expression *read) {
  (void)left;
  pict_skip(in->text);
  read->op = TERM_TEXT;
  return scan_peek(in->text) == '"' ? read_enclosed(in, '"', '"', &read->text)
                                    : read_number(in, "a number, or text in double quotes", read);
}

static cm_status read_parameter(const parser *in, expression *read) {
  location where = pict_here(in->text);
  read->op = TERM_VARIABLE;
  TRY(read_enclosed(in, '[', ']', &read->text));
  TRY(require_parameter(in->reader, slice_of(read->text), KIND_CONSTRAINT, where, &read->index));
  return note_parameter(in, read->index, where);
}

static cm_status read_function(const parser *in, expression *call) {
  parser values = *in;
  location where = pict_here(in->text);
  values.grammar = &VALUES;
  TRY(parse_list(&values, NULL, ')', call));
  if ((call->op >= TERM_ABS) == (call->first->next != NULL))
    return bad_constraint(in->job, where, "abs and floor take one value, and min and max several");
  return CM_OK;
}

static cm_status read_value(parser *in, const expression *left, expression *read) {
  (void)left;
  scanner ahead = *in->text;
  if (pict_take(&ahead, "["))
    return read_parameter(in, read);
  if (pict_take_function(in->text, &read->op))
    return read_function(in, read);
  return read_number(in,
                     in->grammar == &VALUES ? "a number, or text in double quotes"
                                            : "a parameter in square brackets",
                     read);
}

static cm_status read_compared(parser *in, const expression *left, expression *read) {
  char typed[LONGEST_NUMBER];
  slice number;
  scanner ahead = *in->text;
  parser values = *in;
  values.grammar = &VALUES;
  values.text = &ahead;
  /* A lone number, such as -inf, need not be one that arithmetic takes. */
  if (take_number(&ahead, typed, &number) ? !peek_infix(&values) : pict_take(&ahead, "\""))
    return read_constant(in, left, read);
  expression *value;
  values.text = in->text;
  TRY(parse_expression(&values, &value));
  *read = *value;
  return CM_OK;
}

static cm_status read_set(parser *in, const expression *left, expression *read) {
  (void)left;
  if (!pict_take(in->text, "{"))
    return unexpected(in, "'{' and a list of values");
  read->op = TERM_LIST;
  return parse_list(in, read_constant, '}', read);
}

/* After IsNegative or IsPositive. The name is in no square brackets, and may be left out. */
static cm_status read_argument(const parser *in, expression *call) {
  scanner ahead = *in->text;
  if (!pict_take(&ahead, "("))
    return unexpected(in, "'('");
  expression named = {TERM_VARIABLE, .where = pict_here(in->text)};
  scanner opening = *in->text;
  TRY(read_enclosed(in, '(', ')', &named.text));
  if (!slice_trim(slice_of(named.text)).size)
    return CM_OK;
  named.span = scanner_between(&opening, in->text);
  TRY(require_parameter(in->reader, slice_of(named.text), KIND_CONSTRAINT, named.where,
                        &named.index));
  NEED(call->first = arena_copy(in->arena, &named, 1, sizeof named));
  return note_parameter(in, named.index, named.where);
}

static cm_status read_operand(parser *in, const expression *left, expression *read) {
  (void)left;
  bool positive = pict_take(in->text, "ispositive");
  if (positive || pict_take(in->text, "isnegative")) {
    *read = (expression){TERM_CALL, .index = positive ? CALL_IS_POSITIVE : CALL_IS_NEGATIVE};
    return read_argument(in, read);
  }
  TRY(read_value(in, left, read));
  scanner ahead = *in->text;
  const operator_row *next = peek_infix(in);
  if ((next && next->precedence >= RELATION) || pict_take(&ahead, ")"))
    return CM_OK;
  return unexpected(in,
                    pict_take(in->text, "not") ? "IN or LIKE" : "one of = <> < <= > >= IN LIKE");
}

/* ---- Predicates ---------------------------------------------------------------------------- */

static const operator_row OPERATORS[] = {
    {"or", TERM_OR, .precedence = OR},
    {"and", TERM_AND, .precedence = AND},
    {"not", TERM_NOT, NOT, .prefix = true},
    {"=", TERM_EQUAL, RELATION, .read_right = read_compared},
    {"<>", TERM_UNEQUAL, RELATION, .read_right = read_compared},
    {"<", TERM_LESS, RELATION, .read_right = read_compared},
    {"<=", TERM_AT_MOST, RELATION, .read_right = read_compared},
    {">", TERM_GREATER, RELATION, .read_right = read_compared},
    {">=", TERM_AT_LEAST, RELATION, .read_right = read_compared},
    {"in", TERM_IN, RELATION, .read_right = read_set},
    {"not in", TERM_IN, RELATION, .negated = true, .read_right = read_set},
    {"like", TERM_LIKE, RELATION, .read_right = read_constant},
    {"not like", TERM_LIKE, RELATION, .negated = true, .read_right = read_constant},
    {"+", TERM_ADD, .precedence = SUM},
    {"-", TERM_SUBTRACT, .precedence = SUM},
    {"*", TERM_MULTIPLY, .precedence = PRODUCT},
    {"/", TERM_DIVIDE, .precedence = PRODUCT},
    {"-", TERM_SUBTRACT, SIGN, .prefix = true},
    {0}};

enum { ARITHMETIC_ROWS = 6 };

static const grammar VALUES = {OPERATORS + COUNT_OF(OPERATORS) - ARITHMETIC_ROWS,
                               read_value,
                               "an operator or ')'",
                               NULL,
                               pict_skip,
                               pict_take,
                               unexpected};

static bool admits(const operator_row *infix, const expression *left) {
  bool is_subject = left->op == TERM_VARIABLE || (is_calculation(left) && infix->op != TERM_LIKE);
  return infix->precedence != RELATION || (is_subject && !left->infix);
}

static const grammar PICT = {OPERATORS, read_operand, "AND, OR or ')'", admits,
                             pict_skip, pict_take,    unexpected};

static cm_status read_predicate(parser *in, wire *holds) {
  expression *typed;
  TRY(parse_expression(in, &typed));
  TRY(note_values(in->reader, typed));
  return predicate_wire(in->reader, typed, holds);
}

static cm_status read_rule(parser *in, wire *holds) {
  if (!pict_take(in->text, "if"))
    return read_predicate(in, holds);
  const declarations *declared = in->reader;
  circuit *logic = &declared->model->logic;
  wire condition, then, otherwise = WIRE_TRUE;
  TRY(read_predicate(in, &condition));
  if (!pict_take(in->text, "then"))
    return unexpected(in, "AND, OR or THEN");
  TRY(read_predicate(in, &then));
  if (pict_take(in->text, "else"))
    TRY(read_predicate(in, &otherwise));
  *holds = circuit_and(logic, circuit_or(logic, wire_not(condition), then),
                       circuit_or(logic, condition, otherwise));
  return CM_OK;
}

/* ---- Statements ---------------------------------------------------------------------------- */

cm_status pict_read_constraint(pict_reader *reader, scanner *text) {
  parser in = predicate_parser(&reader->declared, &PICT, text);
  location where = pict_here(text);
  scanner start = *text;
  wire holds;
  cm_status status = read_rule(&in, &holds);
  if (status == CM_OK && pict_take(text, ";"))
    return declare_constraint(&reader->declared, holds, scanner_between(&start, text), where);
  if (status == CM_OK) {
    scanner next = *text;
    if (pict_here(&next).line > text->where.line && pict_starts_constraint(next))
      return bad_constraint(in.job, text->where, "end the constraint with ';'");
    status = unexpected(&in, "';'");
  }
  pict_skip_constraint(text);
  return status;
}

static const expression *find_use(const expression *typed, uint32_t parameter) {
  if (is_leaf(typed->op))
    return typed->op == TERM_VARIABLE && typed->index == parameter ? typed : NULL;
  const expression *use = NULL;
  for (const expression *operand = typed->first; operand && !use; operand = operand->next)
    use = find_use(operand, parameter);
  return use;
}

cm_status pict_read_condition(pict_reader *reader, pict_condition condition) {
  params *model = reader->declared.model;
  parameter *conditional = &model->parameters.items[condition.parameter];
  parser in = predicate_parser(&reader->declared, &PICT, &condition.text);
  scanner start = condition.text;
  expression *typed;
  TRY(parse_expression(&in, &typed));
  const expression *itself = find_use(typed, condition.parameter);
  if (itself)
    return bad_constraint(in.job, itself->where, "whether '%s' applies cannot depend on itself",
                          itself->text);
  TRY(note_values(&reader->declared, typed));
  TRY(predicate_wire(&reader->declared, typed, &conditional->applies));
  NEED(conditional->when =
           text_copy(reader->declared.arena, scanner_between(&start, &condition.text)));
  pict_take(&condition.text, ";");
  if (!pict_skip(&condition.text))
    return unexpected(&in, "AND, OR or the end of the line");
  wire absent = conditional->values.items[conditional->values.count - 1].holds;
  conditional->when_constraint = (uint32_t)model->constraints.count;
  return declare_constraint(&reader->declared,
                            circuit_xor(&model->logic, absent, conditional->applies), (slice){0},
                            conditional->where);
}
