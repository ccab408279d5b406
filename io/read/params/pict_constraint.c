/* PICT's constraints:

     constraint = [IF predicate THEN] predicate [ELSE predicate] ";"
     predicate  = term, joined by NOT, AND and OR, which bind in that order, or in brackets
     term       = [P] comparator constant | [P] comparator [Q] | [P] [NOT] IN {constant, ...}
                | [P] [NOT] LIKE "pattern" | IsNegative(P) | IsPositive(P) */
#include <ctype.h>
#include <math.h>

#include "base/limits.h"
#include "io/read/params/compare.h"
#include "io/read/params/pict.h"

enum { LONGEST_NUMBER = 400, LONGEST_EXCERPT = 24 };

typedef struct parser {
  declarations *declared;
  scanner *text;
  uint32_t conditional; /* the parameter whose WHEN this is, or NO_INDEX */
  size_t depth;
} parser;

/* ---- Words --------------------------------------------------------------------------------- */

static cm_status unexpected(const parser *parse, const char *what) {
  scanner before = *parse->text, after = before;
  if (pict_skip(&after))
    return bad_constraint(parse->declared->job, before.where, "expected %s here", what);
  location where = scan_location(&after);
  scanner start = after;
  slice found;
  if (!scan_word(&after, &found) || found.size > LONGEST_EXCERPT) {
    after = start;
    scanner_take(&after);
    found = scanner_between(&start, &after);
  }
  return bad_constraint(parse->declared->job, where, "expected %s, found '%.*s'", what,
                        SLICE_ARGS(found));
}

static cm_status expect(const parser *parse, const char *word, const char *what) {
  return pict_take(parse->text, word) ? CM_OK : unexpected(parse, what);
}

/* Reads from the opening mark to `closer`. After an ASCII mark, only an ASCII one closes. */
static cm_status read_enclosed(const parser *parse, char closer, const char **content) {
  scanner *text = parse->text;
  location opened = pict_here(text);
  bool ascii = !(*text->rest.start & 0x80);
  buffer read = {.arena = parse->declared->scratch};
  scanner_take(text);
  for (;;) {
    scanner at = *text;
    int32_t taken = scanner_take(text);
    if (!taken || (taken == '\n' && !parse->declared->as_pict)) {
      *text = at;
      return bad_constraint(parse->declared->job, opened, "this is not closed by a %c", closer);
    }
    if (*at.rest.start == closer || (taken == closer && !ascii))
      break;
    if (*at.rest.start == '\\') {
      location where = at.where;
      at = *text;
      taken = scanner_take(text);
      if (taken != '\\' && taken != '"' && taken != ']')
        return bad_constraint(parse->declared->job, where,
                              "a backslash escapes only \\, \" and ]; write \\\\ for one");
    }
    if (taken != '\n')
      buffer_add(&read, at.rest.start, (size_t)(text->rest.start - at.rest.start));
  }
  NEED(*content = buffer_string(&read));
  return CM_OK;
}

/* The longest start of the next word that is a number, since a keyword may follow at once. */
static cm_status read_number(const parser *parse, constant *read) {
  char typed[LONGEST_NUMBER];
  size_t run = 0;
  for (scanner ahead = *parse->text; run < sizeof typed; run++) {
    int32_t taken = scanner_take(&ahead);
    if (!taken || taken > 'z' || !(isalnum(taken) || strchr("+-.", taken)))
      break;
    typed[run] = (char)taken;
  }
  slice number = {typed, run};
  while (number.size && !slice_to_real(number, &read->number))
    number.size = isalpha(typed[0]) ? 0 : number.size - 1;
  if (!number.size || isnan(read->number) || (number.size < run && typed[number.size] == '.'))
    return unexpected(parse, "a number, or text in double quotes");
  for (size_t i = 0; i < number.size; i++)
    scanner_take(parse->text);
  read->numeric = true;
  NEED(read->text = text_copy(parse->declared->scratch, number));
  return CM_OK;
}

static cm_status read_constant(const parser *parse, constant *read) {
  *read = (constant){.where = pict_here(parse->text)};
  return scan_peek(parse->text) == '"' ? read_enclosed(parse, '"', &read->text)
                                       : read_number(parse, read);
}

/* ---- Terms --------------------------------------------------------------------------------- */

static cm_status look_up(const parser *parse, slice name, location where, uint32_t *index) {
  TRY(require_parameter(parse->declared, name, KIND_CONSTRAINT, where, index));
  if (*index == parse->conditional)
    return bad_constraint(parse->declared->job, where,
                          "whether '%.*s' applies cannot depend on itself", SLICE_ARGS(name));
  return CM_OK;
}

static cm_status read_parameter(const parser *parse, uint32_t *index) {
  location where = pict_here(parse->text);
  if (scan_peek(parse->text) != '[')
    return unexpected(parse, "a parameter in square brackets");
  const char *name;
  TRY(read_enclosed(parse, ']', &name));
  return look_up(parse, slice_of(name), where, index);
}

/* After IsNegative or IsPositive. Without a name it asks about every input. */
static cm_status read_negativity(const parser *parse, wire *negative) {
  params *model = parse->declared->model;
  scanner opening = *parse->text;
  TRY(expect(parse, "(", "'('"));
  *parse->text = opening;
  location where = pict_here(parse->text);
  const char *name;
  TRY(read_enclosed(parse, ')', &name));
  uint32_t first = 0, end = (uint32_t)model->parameters.count;
  bool named = slice_trim(slice_of(name)).size;
  if (named) {
    TRY(look_up(parse, slice_of(name), where, &first));
    end = first + 1;
  }
  wire_list values = {0};
  for (const parameter *each = &model->parameters.items[first]; first < end; first++, each++)
    for (size_t v = 0; v < each->values.count; v++)
      if (each->values.items[v].negative && (named || !each->result))
        PUSH(parse->declared->scratch, values, each->values.items[v].holds);
  *negative = circuit_fold(&model->logic, GATE_OR, values.items, values.count);
  return CM_OK;
}

static cm_status read_set(const parser *parse, uint32_t subject, wire *holds) {
  TRY(expect(parse, "{", "'{' and a list of values"));
  wire_list members = {0};
  do {
    constant member;
    wire equal;
    TRY(read_constant(parse, &member));
    TRY(compare_with_constant(parse->declared, subject, IS_EQUAL, &member, &equal));
    PUSH(parse->declared->scratch, members, equal);
  } while (pict_take(parse->text, ","));
  *holds = circuit_fold(&parse->declared->model->logic, GATE_OR, members.items, members.count);
  return expect(parse, "}", "',' or '}'");
}

static cm_status read_comparison(const parser *parse, uint32_t subject, comparator wanted,
                                 wire *holds) {
  location where = pict_here(parse->text);
  if (scan_peek(parse->text) == '[') {
    uint32_t other;
    TRY(read_parameter(parse, &other));
    return compare_parameters(parse->declared, subject, wanted, other, where, holds);
  }
  constant with;
  TRY(read_constant(parse, &with));
  return compare_with_constant(parse->declared, subject, wanted, &with, holds);
}

static cm_status read_term(const parser *parse, wire *holds) {
  static const struct {
    const char *symbol;
    comparator meaning;
  } comparators[] = {{"=", IS_EQUAL},     {"<>", IS_UNEQUAL}, {"<=", IS_AT_MOST},
                     {">=", IS_AT_LEAST}, {"<", IS_LESS},     {">", IS_GREATER}};
  bool negated = pict_take(parse->text, "ispositive");
  if (negated || pict_take(parse->text, "isnegative")) {
    TRY(read_negativity(parse, holds));
    *holds = wire_is(*holds, !negated);
    return CM_OK;
  }
  uint32_t subject;
  TRY(read_parameter(parse, &subject));
  for (size_t c = 0; c < COUNT_OF(comparators); c++)
    if (pict_take(parse->text, comparators[c].symbol))
      return read_comparison(parse, subject, comparators[c].meaning, holds);
  negated = pict_take(parse->text, "not");
  if (pict_take(parse->text, "like")) {
    constant pattern;
    TRY(read_constant(parse, &pattern));
    TRY(compare_with_pattern(parse->declared, subject, &pattern, holds));
  } else {
    TRY(expect(parse, "in", negated ? "IN or LIKE" : "one of = <> < <= > >= IN LIKE"));
    TRY(read_set(parse, subject, holds));
  }
  *holds = wire_is(*holds, !negated);
  return CM_OK;
}

/* ---- Predicates ---------------------------------------------------------------------------- */

static cm_status read_joined(parser *parse, gate_op op, wire *holds);

static cm_status read_factor(parser *parse, wire *holds) {
  bool negated = false;
  while (pict_take(parse->text, "not"))
    negated = !negated;
  if (pict_take(parse->text, "(")) {
    if (++parse->depth > LIMIT_NESTING)
      return refuse(parse->declared->job, pict_here(parse->text),
                    "brackets may nest %d deep; split the constraint", LIMIT_NESTING);
    TRY(read_joined(parse, GATE_OR, holds));
    TRY(expect(parse, ")", "AND, OR or ')'"));
    parse->depth--;
  } else {
    TRY(read_term(parse, holds));
  }
  *holds = wire_is(*holds, !negated);
  return CM_OK;
}

static cm_status read_joined(parser *parse, gate_op op, wire *holds) {
  wire_list operands = {0};
  do {
    TRY(op == GATE_OR ? read_joined(parse, GATE_AND, holds) : read_factor(parse, holds));
    PUSH(parse->declared->scratch, operands, *holds);
  } while (pict_take(parse->text, op == GATE_OR ? "or" : "and"));
  *holds = circuit_fold(&parse->declared->model->logic, op, operands.items, operands.count);
  return CM_OK;
}

static cm_status read_rule(parser *parse, wire *holds) {
  if (!pict_take(parse->text, "if"))
    return read_joined(parse, GATE_OR, holds);
  circuit *logic = &parse->declared->model->logic;
  wire condition, then, otherwise = WIRE_TRUE;
  TRY(read_joined(parse, GATE_OR, &condition));
  TRY(expect(parse, "then", "AND, OR or THEN"));
  TRY(read_joined(parse, GATE_OR, &then));
  if (pict_take(parse->text, "else"))
    TRY(read_joined(parse, GATE_OR, &otherwise));
  *holds = circuit_and(logic, circuit_or(logic, wire_not(condition), then),
                       circuit_or(logic, condition, otherwise));
  return CM_OK;
}

/* ---- Statements ---------------------------------------------------------------------------- */

cm_status pict_read_constraint(pict_reader *reader, scanner *text) {
  parser parse = {&reader->declared, text, NO_INDEX, 0};
  location where = pict_here(text);
  scanner start = *text;
  wire holds;
  cm_status status = read_rule(&parse, &holds);
  if (status == CM_OK && pict_take(text, ";"))
    return declare_constraint(parse.declared, holds, scanner_between(&start, text), where);
  if (status == CM_OK) {
    scanner next = *text;
    if (pict_here(&next).line > text->where.line && pict_starts_constraint(next))
      return bad_constraint(parse.declared->job, text->where, "end the constraint with ';'");
    status = unexpected(&parse, "';'");
  }
  pict_skip_constraint(text);
  return status;
}

cm_status pict_read_condition(pict_reader *reader, pict_condition condition) {
  params *model = reader->declared.model;
  parameter *conditional = &model->parameters.items[condition.parameter];
  parser parse = {&reader->declared, &condition.text, condition.parameter, 0};
  scanner start = condition.text;
  TRY(read_joined(&parse, GATE_OR, &conditional->applies));
  NEED(conditional->when =
           text_copy(reader->declared.arena, scanner_between(&start, &condition.text)));
  pict_take(&condition.text, ";");
  if (!pict_skip(&condition.text))
    return unexpected(&parse, "AND, OR or the end of the line");
  wire absent = conditional->values.items[conditional->values.count - 1].holds;
  conditional->when_constraint = (uint32_t)model->constraints.count;
  return declare_constraint(parse.declared,
                            circuit_xor(&model->logic, absent, conditional->applies), (slice){0},
                            conditional->where);
}
