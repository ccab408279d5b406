#include "model/term.h"

#include "base/bits.h"

static datum whole(int64_t number) { return (datum){number, NULL}; }

datum datum_of(const char *text) {
  slice typed = slice_of(text);
  if (slice_is_word(typed, "true") || slice_is_word(typed, "false"))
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
  int64_t sum, end = left.number < 0 ? INT64_MIN : INT64_MAX;
  switch (op) {
  case TERM_NOT:
    return whole(!left.number);
  case TERM_AND:
    return whole(left.number && right.number);
  case TERM_OR:
    return whole(left.number || right.number);
  case TERM_ADD:
    return whole(__builtin_add_overflow(left.number, right.number, &sum) ? end : sum);
  case TERM_SUBTRACT:
    return whole(__builtin_sub_overflow(left.number, right.number, &sum) ? end : sum);
  case TERM_EQUAL:
    return whole(equal(left, right));
  case TERM_UNEQUAL:
    return whole(!equal(left, right));
  case TERM_LESS:
    return whole(order_of(left, right) < 0);
  case TERM_AT_MOST:
    return whole(order_of(left, right) <= 0);
  case TERM_GREATER:
    return whole(order_of(left, right) > 0);
  default:
    return whole(order_of(left, right) >= 0);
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

void valuation_reset(valuation *now) {
  for (size_t i = 0; i < now->machine->counters.count; i++)
    now->counters[i] = now->machine->counters.items[i].initial;
}

static bool evaluate_leaf(valuation *now, const term *leaf, datum *result) {
  if (leaf->op == TERM_VARIABLE) {
    cell value = now->values[leaf->number];
    if (value == CELL_NONE) {
      now->wanted = (uint32_t)leaf->number;
      return false;
    }
    *result = datum_of(now->machine->variables.items[leaf->number].values.items[value]);
  } else if (leaf->op == TERM_TEXT) {
    *result = datum_of(leaf->text);
  } else {
    *result = whole(leaf->op == TERM_COUNTER ? now->counters[leaf->number] : leaf->number);
  }
  return true;
}

/* One operand can settle AND and OR while the other is open. */
static bool evaluate_junction(valuation *now, const term *tree, datum *result) {
  truth settles = tree->op == TERM_OR ? TRUTH_YES : TRUTH_NO;
  truth left = term_truth(now, tree->left);
  truth right = left == settles ? settles : term_truth(now, tree->right);
  *result = whole(right == TRUTH_YES);
  return right == settles || (left != TRUTH_OPEN && right != TRUTH_OPEN);
}

bool term_evaluate(valuation *now, const term *tree, datum *result) {
  if (term_is_leaf(tree))
    return evaluate_leaf(now, tree, result);
  uint32_t wanted = now->wanted;
  bool known;
  if (tree->op == TERM_AND || tree->op == TERM_OR) {
    known = evaluate_junction(now, tree, result);
  } else {
    datum left = {0}, right = {0};
    known = term_evaluate(now, tree->left, &left) &&
            (!tree->right || term_evaluate(now, tree->right, &right));
    *result = datum_apply(tree->op, left, right);
  }
  if (known)
    now->wanted = wanted;
  return known;
}

truth term_truth(valuation *now, const term *condition) {
  datum result = whole(1);
  if (condition && !term_evaluate(now, condition, &result))
    return TRUTH_OPEN;
  return result.number ? TRUTH_YES : TRUTH_NO;
}

bool valuation_update(valuation *now, const transition *taken) {
  for (size_t i = 0; i < taken->commands.count; i++) {
    const command *update = &taken->commands.items[i];
    datum result;
    if (!update->value)
      continue;
    if (!term_evaluate(now, update->value, &result))
      return false;
    now->counters[update->counter] = result.number;
  }
  return true;
}
