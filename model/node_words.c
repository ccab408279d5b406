#include "model/node_words.h"

#include "base/limits.h"
#include "model/test_values.h"

typedef struct formula_writer {
  buffer *out;
  const dataflow *flow;
  const rational *values;
  size_t depth;
  bool varies; /* with an input */
} formula_writer;

static void put_node(formula_writer *to, uint32_t node);

static const char *infix_of(term_op op) {
  static const char *const signs[TERM_SELECT + 1] = {
      [TERM_AND] = "and",    [TERM_OR] = "or",      [TERM_XOR] = "xor", [TERM_ADD] = "+",
      [TERM_SUBTRACT] = "-", [TERM_MULTIPLY] = "*", [TERM_DIVIDE] = "/"};
  return is_comparison(op) ? comparison_symbol(op) : signs[op];
}

static void put_call(formula_writer *to, const char *name, uint32_t node, size_t first) {
  buffer_format(to->out, "%s(", name);
  for (size_t i = first; i < to->flow->nodes.items[node].count; i++) {
    buffer_text(to->out, i > first ? ", " : "");
    put_node(to, node_operands(to->flow, node)[i]);
  }
  buffer_char(to->out, ')');
}

static void put_infix(formula_writer *to, uint32_t node, term_op op) {
  for (size_t i = 0; i < to->flow->nodes.items[node].count; i++) {
    uint32_t operand = node_operands(to->flow, node)[i];
    term_op inner = to->flow->nodes.items[operand].op;
    bool bare = !infix_of(inner) || (is_arithmetic(inner) && is_comparison(op)) ||
                (inner == op && (!i || op == TERM_ADD));
    buffer_format(to->out, i ? " %s %s" : "%.0s%s", infix_of(op), bare ? "" : "(");
    put_node(to, operand);
    buffer_text(to->out, bare ? "" : ")");
  }
}

static void put_cases(formula_writer *to, uint32_t node) {
  bool is_list = to->flow->nodes.items[node].op == TERM_LIST;
  const uint32_t *pairs = node_operands(to->flow, node);
  size_t shown = 0;
  buffer_text(to->out, is_list ? "[" : "");
  for (size_t i = 0; i < to->flow->nodes.items[node].count && (is_list || !shown); i += 2)
    if (value_holds(to->values[pairs[i]])) {
      buffer_text(to->out, shown++ ? ", " : "");
      put_node(to, pairs[i + 1]);
    }
  buffer_text(to->out, is_list ? "]" : shown ? "" : "null");
}

static void put_untyped(formula_writer *to, uint32_t node) {
  static const char *const names[TERM_SELECT + 1] = {[TERM_NOT] = "not ",
                                                     [TERM_MIN] = "min",
                                                     [TERM_MAX] = "max",
                                                     [TERM_ABS] = "abs",
                                                     [TERM_FLOOR] = "floor"};
  const operation *each = &to->flow->nodes.items[node];
  if (each->op == TERM_NAME || each->op == TERM_HOLDS || each->op == TERM_ROUND) {
    put_node(to, node_operands(to->flow, node)[0]);
  } else if (each->op == TERM_IN) {
    put_node(to, node_operands(to->flow, node)[0]);
    put_call(to, " in ", node, 1);
  } else if (infix_of(each->op)) {
    put_infix(to, node, each->op);
  } else if (names[each->op]) {
    put_call(to, names[each->op], node, 0);
  } else if (each->op != TERM_CALL && to->values) {
    put_cases(to, node);
  } else {
    to->varies = true;
    buffer_text(to->out, each->text ? each->text : "...");
  }
}

static void put_node(formula_writer *to, uint32_t node) {
  const operation *each = &to->flow->nodes.items[node];
  bool is_word = each->op == TERM_NAME || each->op == TERM_VARIABLE;
  if (each->op == TERM_DECIMAL && (each->origin != FROM_FORMULA || each->type == TYPE_TEXT)) {
    put_value(to->out, to->flow, each->type, NULL, each->constant);
  } else if (each->text && (is_word || each->origin == FROM_FORMULA)) {
    to->varies |= to->flow->nodes.items[each->canonical].op != TERM_DECIMAL;
    buffer_text(to->out, each->text);
  } else if (to->depth == LIMIT_NESTING) {
    to->varies = true;
    buffer_text(to->out, "...");
  } else {
    to->depth++;
    put_untyped(to, node);
    to->depth--;
  }
}

bool put_expression(buffer *out, const dataflow *flow, uint32_t node, const rational *values) {
  formula_writer to = {out, flow, values, .depth = 0};
  put_node(&to, node);
  return !to.varies;
}

void put_compared(buffer *out, const dataflow *flow, uint32_t node, term_op compare) {
  put_infix(&(formula_writer){out, flow, .depth = 0}, node, compare);
}
