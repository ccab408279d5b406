#include "io/read/machine/term.h"

#include "base/limits.h"

static cm_status read_quoted(job *job, arena *arena, scanner *text, const char **atom) {
  location where = scan_location(text);
  size_t before = text->rest.size;
  int32_t quote = scanner_take(text);
  bool plain = before - text->rest.size == 1; /* then curly quotes inside are text */
  buffer inside = {.arena = arena};
  for (;;) {
    slice rest = text->rest;
    int32_t next = scanner_take(text);
    size_t size = rest.size - text->rest.size;
    if (next == 0)
      return invalid(job, where, "this quote is never closed; add a %c after the text", quote);
    if (next == quote && (size == 1 || !plain))
      break;
    if (*rest.start == '\\' && rest.size > 1 && (rest.start[1] == '\\' || rest.start[1] == quote))
      buffer_char(&inside, (char)scanner_take(text));
    else
      buffer_add(&inside, rest.start, size);
  }
  NEED(*atom = buffer_string(&inside));
  return CM_OK;
}

/* Digits may be typed full-width, like any other syntax. */
static const char *plain_number(arena *arena, slice typed) {
  char *number = arena_alloc(arena, typed.size + 1, 1);
  scanner digits = {.rest = typed};
  for (size_t i = 0; number && digits.rest.size; i++)
    number[i] = (char)scanner_take(&digits);
  return number;
}

cm_status read_atom(job *job, arena *arena, scanner *text, const char *what, const char **atom) {
  slice typed;
  if (at_quote(text))
    return read_quoted(job, arena, text, atom);
  if (scan_number(text, &typed))
    NEED(*atom = plain_number(arena, typed));
  else if (scan_word(text, &typed))
    NEED(*atom = text_copy(arena, typed));
  else
    return expected(job, text, what);
  return CM_OK;
}

typedef enum level {
  LEVEL_OR,
  LEVEL_AND,
  LEVEL_NOT,
  LEVEL_EQUAL,
  LEVEL_ORDER,
  LEVEL_SUM,
  LEVEL_SIGN
} level;

/* A symbol comes before any that it starts with. */
static const struct infix {
  const char *text;
  level level;
  term_op op;
} INFIXES[] = {
    {"or", LEVEL_OR, TERM_OR},         {"||", LEVEL_OR, TERM_OR},
    {"and", LEVEL_AND, TERM_AND},      {"&&", LEVEL_AND, TERM_AND},
    {"==", LEVEL_EQUAL, TERM_EQUAL},   {"!=", LEVEL_EQUAL, TERM_UNEQUAL},
    {"<>", LEVEL_EQUAL, TERM_UNEQUAL}, {"=", LEVEL_EQUAL, TERM_EQUAL},
    {"<=", LEVEL_ORDER, TERM_AT_MOST}, {">=", LEVEL_ORDER, TERM_AT_LEAST},
    {"<", LEVEL_ORDER, TERM_LESS},     {">", LEVEL_ORDER, TERM_GREATER},
    {"+", LEVEL_SUM, TERM_ADD},        {"-", LEVEL_SUM, TERM_SUBTRACT},
};

typedef struct parser {
  const term_reader *reader;
  scanner *text;
  size_t nesting;
} parser;

typedef struct operand {
  const term *tree;
  location where;
  size_t depth;
} operand;

static cm_status parse_from(parser *in, level lowest, operand *result);

static cm_status too_deep(const parser *in, location where) {
  return refuse(in->reader->job, where,
                "this expression is nested more than %d deep; split it, or group its parts with "
                "brackets",
                LIMIT_NESTING);
}

/* Replaces `left` with the operator's result. */
static cm_status combine(const parser *in, term_op op, operand *left, operand right) {
  const term_reader *reader = in->reader;
  term *tree;
  ALLOC(reader->arena, tree, 1);
  *tree = (term){.op = op, .left = left->tree, .right = right.tree};
  left->tree = tree;
  left->depth = MAX(left->depth, right.depth) + 1;
  if (left->depth >= LIMIT_NESTING)
    return too_deep(in, left->where);
  return reader->vet(reader->context, tree, left->where, right.where);
}

static cm_status parse_leaf(const parser *in, operand *result) {
  const term_reader *reader = in->reader;
  term *leaf;
  ALLOC(reader->arena, leaf, 1);
  result->tree = leaf;
  bool quoted = at_quote(in->text);
  TRY(read_atom(reader->job, reader->arena, in->text, "a name, a number or '('", &leaf->text));
  slice typed = slice_of(leaf->text);
  if (!quoted && (slice_is_word(typed, "true") || slice_is_word(typed, "false"))) {
    leaf->number = slice_is_word(typed, "true");
    return CM_OK;
  }
  bool padded = typed.size > 1 && typed.start[0] == '0';
  if (!quoted && !padded && slice_to_integer(typed, &leaf->number))
    return CM_OK;
  leaf->op = TERM_TEXT;
  reader->resolve(reader->context, leaf, quoted);
  return CM_OK;
}

static cm_status parse_operand(parser *in, operand *result) {
  static const term ZERO = {.op = TERM_INTEGER, .text = "0"};
  scanner *text = in->text, ahead = *text;
  *result = (operand){.where = scan_location(text)};
  slice number;
  if (scan_symbol(text, "(")) {
    TRY(parse_from(in, LEVEL_OR, result));
    return scan_symbol(text, ")") ? CM_OK : expected(in->reader->job, text, "an operator or ')'");
  }
  bool loose = scan_keyword(text, "not");
  if (loose || scan_symbol(text, "!")) {
    TRY(parse_from(in, loose ? LEVEL_NOT : LEVEL_SIGN, result));
    return combine(in, TERM_NOT, result, (operand){0});
  }
  if (!scan_number(&ahead, &number) && scan_symbol(text, "-")) {
    operand negated;
    TRY(parse_from(in, LEVEL_SIGN, &negated));
    result->tree = &ZERO;
    return combine(in, TERM_SUBTRACT, result, negated);
  }
  return parse_leaf(in, result);
}

static const struct infix *take_infix(const parser *in, level lowest) {
  for (const struct infix *op = INFIXES; op < INFIXES + COUNT_OF(INFIXES); op++) {
    scanner ahead = *in->text;
    bool word = op->text[0] >= 'a' && op->text[0] <= 'z';
    if (!(word ? scan_keyword : scan_symbol)(&ahead, op->text))
      continue;
    if (op->level < lowest)
      return NULL;
    *in->text = ahead;
    return op;
  }
  return NULL;
}

/* Precedence climbing. */
static cm_status parse_from(parser *in, level lowest, operand *result) {
  if (++in->nesting > LIMIT_NESTING)
    return too_deep(in, scan_location(in->text));
  TRY(parse_operand(in, result));
  for (const struct infix *op; (op = take_infix(in, lowest));) {
    operand right;
    TRY(parse_from(in, op->level + 1, &right));
    TRY(combine(in, op->op, result, right));
  }
  in->nesting--;
  return CM_OK;
}

cm_status read_term(const term_reader *reader, scanner *text, const term **tree) {
  operand result;
  TRY(parse_from(&(parser){reader, text, 0}, LEVEL_OR, &result));
  *tree = result.tree;
  return CM_OK;
}
