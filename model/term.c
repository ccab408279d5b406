#include "model/term.h"

#include <assert.h>

#include "base/bits.h"

enum { ACCEPTS_LESS = 1, ACCEPTS_EQUAL = 2, ACCEPTS_GREATER = 4 };

bool comparison_accepts(term_op compare, int order) {
  assert(is_comparison(compare));
  unsigned accepted = compare - TERM_LESS + 1;
  return accepted & (order < 0 ? ACCEPTS_LESS : order > 0 ? ACCEPTS_GREATER : ACCEPTS_EQUAL);
}

term_op comparison_mirror(term_op compare) {
  int shift = comparison_accepts(compare, -1) - comparison_accepts(compare, 1);
  return (term_op)((int)compare + shift * (ACCEPTS_GREATER - ACCEPTS_LESS));
}

term_op comparison_negation(term_op compare) { return TERM_LESS + TERM_AT_LEAST - compare; }

const char *comparison_symbol(term_op compare) {
  static const char *const symbols[] = {"<", "=", "<=", ">", "!=", ">="};
  assert(is_comparison(compare));
  return symbols[compare - TERM_LESS];
}

static bool is_truth_value(const char *text) {
  return slice_is_word(slice_of(text), "true") || slice_is_word(slice_of(text), "false");
}

term_type term_type_of(const term *tree) {
  if (tree->op == TERM_INTEGER)
    return tree->text && is_truth_value(tree->text) ? TYPE_BOOLEAN : TYPE_NUMBER;
  if (term_is_leaf(tree))
    return tree->op == TERM_TEXT ? TYPE_TEXT : TYPE_UNKNOWN;
  return is_arithmetic(tree->op) ? TYPE_NUMBER : TYPE_BOOLEAN;
}

static datum whole(int64_t number) { return (datum){number, NULL}; }

datum datum_of(const char *text) {
  slice typed = slice_of(text);
  if (is_truth_value(text))
    return whole(slice_is_word(typed, "true"));
  char first = text[text[0] == '-'];
  bool plain = (first >= '1' && first <= '9') || slice_is(typed, "0");
  int64_t number;
  return plain && slice_to_integer(typed, &number) ? whole(number) : (datum){0, text};
}

static double as_real(datum value) {
  double real = (double)value.number;
  return !value.text || slice_to_real(slice_of(value.text), &real) ? real : 0;
}

static int order_of(datum left, datum right) {
  if (!left.text && !right.text)
    return (left.number > right.number) - (left.number < right.number);
  double a = as_real(left), b = as_real(right);
  return (a > b) - (a < b);
}

static bool equal(datum left, datum right) {
  if (left.text && right.text)
    return strcmp(left.text, right.text) == 0;
  return !left.text && !right.text && left.number == right.number;
}

datum datum_apply(term_op op, datum left, datum right) {
  int64_t exact, end = left.number < 0 ? INT64_MIN : INT64_MAX;
  switch (op) {
  case TERM_NOT:
    return whole(!left.number);
  case TERM_AND:
    return whole(left.number && right.number);
  case TERM_OR:
    return whole(left.number || right.number);
  case TERM_ADD:
    return whole(__builtin_add_overflow(left.number, right.number, &exact) ? end : exact);
  case TERM_SUBTRACT:
    return whole(__builtin_sub_overflow(left.number, right.number, &exact) ? end : exact);
  case TERM_MULTIPLY:
    end = (left.number < 0) != (right.number < 0) ? INT64_MIN : INT64_MAX;
    return whole(__builtin_mul_overflow(left.number, right.number, &exact) ? end : exact);
  case TERM_DIVIDE:
    return right.number == -1 ? datum_apply(TERM_MULTIPLY, left, right)
                              : whole(left.number / right.number);
  case TERM_REMAINDER:
    return whole(right.number == -1 ? 0 : left.number % right.number);
  default:
    return whole(
        comparison_accepts(op, is_equality(op) ? !equal(left, right) : order_of(left, right)));
  }
}

bool term_reads(const term *tree, term_op leaf) {
  return tree &&
         (tree->op == leaf || term_reads(tree->left, leaf) || term_reads(tree->right, leaf));
}

void term_mark(const term *tree, term_op leaf, uint64_t *bits) {
  if (!tree)
    return;
  if (tree->op == leaf)
    bit_set(bits, (size_t)tree->number);
  term_mark(tree->left, leaf, bits);
  term_mark(tree->right, leaf, bits);
}
