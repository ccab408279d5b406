/* Expressions, with prefix and infix operators, by recursive descent. */
#include "io/read/spec/ceg/draft.h"

typedef struct operator_name {
  const char *keyword;
  expression_op op;
} operator_name;

/* Loosest first. */
static const operator_name infixes[] = {
    {"or", EXPRESSION_OR}, {"xor", EXPRESSION_XOR}, {"and", EXPRESSION_AND}};

static const operator_name prefixes[] = {{"and", EXPRESSION_AND},     {"or", EXPRESSION_OR},
                                         {"xor", EXPRESSION_XOR},     {"nand", EXPRESSION_NAND},
                                         {"nor", EXPRESSION_NOR},     {"e", EXPRESSION_EXCLUSIVE},
                                         {"i", EXPRESSION_INCLUSIVE}, {"o", EXPRESSION_ONE},
                                         {"r", EXPRESSION_REQUIRES},  {"m", EXPRESSION_CONFLICT}};

static cm_status read_infix(draft *file, scanner *text, size_t level, unsigned depth,
                            uint32_t *root);

cm_status add_expression(draft *file, expression_op op, uint32_t index, scanner start,
                         const scanner *end, uint32_t *added) {
  location where = draft_location(file, &start);
  if (file->expressions.count == LIMIT_GATES)
    return refuse(file->job, where, "this is past the limit of %s operands; split the spec",
                  grouped(LIMIT_GATES).text);
  *added = (uint32_t)file->expressions.count;
  PUSH(file->scratch, file->expressions,
       (expression){op, index, NO_INDEX, scanner_between(&start, end), where});
  return CM_OK;
}

static cm_status report_unknown(draft *file, location where, slice name) {
  const char *hint = name_hint(&file->names, name);
  return invalid(file->job, where, "'%.*s' is not declared%s", SLICE_ARGS(name),
                 *hint ? hint : "; declare it as a cause, an input, a node or an effect");
}

cm_status read_symbol(draft *file, scanner *text, const char *what, uint32_t *index) {
  location where = draft_location(file, text);
  slice name;
  TRY(read_name(file, text, what, &name));
  TRY(name_find(&file->names, name, index));
  return *index == NO_INDEX ? report_unknown(file, where, name) : CM_OK;
}

static cm_status read_list(draft *file, scanner start, scanner *text, expression_op op,
                           unsigned depth, uint32_t *root) {
  uint32_t first = NO_INDEX, last = NO_INDEX;
  size_t count = 0;
  do {
    uint32_t operand;
    TRY(read_infix(file, text, 0, depth, &operand));
    *(count++ == 0 ? &first : &file->expressions.items[last].next) = operand;
    last = operand;
  } while (scan_symbol(text, ","));
  if (!scan_symbol(text, ")"))
    return expected(file->job, text, "',' or ')'");
  if (op == EXPRESSION_REQUIRES && count != 2)
    return invalid(file->job, draft_location(file, &start),
                   "R takes two operands: write R(a, b) for 'a requires b'");
  return add_expression(file, op, first, start, text, root);
}

cm_status read_operands(draft *file, scanner start, scanner *text, expression_op op,
                        uint32_t *root) {
  return read_list(file, start, text, op, 1, root);
}

/* Takes a prefix operator with its opening bracket. */
static bool scan_prefix(scanner *text, expression_op *op) {
  scanner ahead = *text;
  slice word;
  if (!scan_word(&ahead, &word) || !scan_symbol(&ahead, "("))
    return false;
  for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
    if (scan_keyword(text, prefixes[i].keyword)) {
      *op = prefixes[i].op;
      *text = ahead;
      return true;
    }
  }
  return false;
}

static cm_status read_leaf(draft *file, scanner *text, uint32_t *root) {
  scanner start = *text;
  slice name;
  uint32_t index;
  TRY(read_name(file, text, "a name", &name));
  TRY(name_find(&file->names, name, &index));
  if (index != NO_INDEX && file->symbols.items[index].kind == SYMBOL_INPUT)
    return read_comparison(file, start, text, index, root);
  if (index != NO_INDEX)
    return add_expression(file, EXPRESSION_NAME, index, start, text, root);

  location where = draft_location(file, &start);
  int32_t next = scan_peek(text);
  if (next == '(')
    return invalid(file->job, where,
                   "'%.*s' is no operator; use AND, OR, XOR, NAND, NOR, NEG, E, I, O, R or M",
                   SLICE_ARGS(name));
  cm_status unknown = report_unknown(file, where, name);
  /* Reading on finds the line's other misspelt names, unless a constant is to follow. */
  if (draft_gives_up(file) || next == '=' || next == '<' || next == '>' || next == '!')
    return unknown;
  return add_expression(file, EXPRESSION_TRUE, NO_INDEX, start, text, root);
}

static cm_status read_operand(draft *file, scanner *text, unsigned depth, uint32_t *root) {
  if (depth > LIMIT_NESTING)
    return refuse(file->job, draft_location(file, text),
                  "this is nested past the limit of %d levels; give a part of it a node",
                  LIMIT_NESTING);
  scanner start = *text;
  expression_op op;
  if (scan_keyword(text, "not") || scan_keyword(text, "neg")) {
    TRY(read_operand(file, text, depth + 1, root));
    return add_expression(file, EXPRESSION_NOT, *root, start, text, root);
  }
  if (scan_symbol(text, "(")) {
    TRY(read_infix(file, text, 0, depth + 1, root));
    return scan_symbol(text, ")") ? CM_OK : expected(file->job, text, "')'");
  }
  if (scan_prefix(text, &op))
    return read_list(file, start, text, op, depth + 1, root);
  bool is_false = scan_keyword(text, "false");
  if (is_false || scan_keyword(text, "true")) {
    TRY(add_expression(file, EXPRESSION_TRUE, NO_INDEX, start, text, root));
    return is_false ? add_expression(file, EXPRESSION_NOT, *root, start, text, root) : CM_OK;
  }
  if (mirrored_comparison_follows(file, *text))
    return read_mirrored_comparison(file, text, root);
  return read_leaf(file, text, root);
}

/* A run of one infix operator is one expression, as it is one gate. */
static cm_status read_infix(draft *file, scanner *text, size_t level, unsigned depth,
                            uint32_t *root) {
  if (level == COUNT_OF(infixes))
    return read_operand(file, text, depth, root);
  scanner start = *text;
  TRY(read_infix(file, text, level + 1, depth, root));
  uint32_t last = *root;
  while (scan_keyword(text, infixes[level].keyword)) {
    uint32_t operand;
    TRY(read_infix(file, text, level + 1, depth, &operand));
    last = file->expressions.items[last].next = operand;
  }
  return last == *root ? CM_OK : add_expression(file, infixes[level].op, *root, start, text, root);
}

cm_status read_expression(draft *file, scanner *text, uint32_t *root) {
  return read_infix(file, text, 0, 0, root);
}
