/* Evaluating a machine's terms while some of its variables are still open. */
#include "model/machine.h"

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
    *result = (datum){leaf->op == TERM_COUNTER ? now->counters[leaf->number] : leaf->number, NULL};
  }
  return true;
}

/* One operand can settle AND and OR while the other is open. */
static bool evaluate_junction(valuation *now, const term *tree, datum *result) {
  tribool settles = tree->op == TERM_OR ? TRUTH_YES : TRUTH_NO;
  tribool left = term_truth(now, tree->left);
  tribool right = left == settles ? settles : term_truth(now, tree->right);
  *result = (datum){right == TRUTH_YES, NULL};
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

tribool term_truth(valuation *now, const term *condition) {
  datum result = {1, NULL};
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
