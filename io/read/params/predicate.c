#include "io/read/params/predicate.h"

#include <assert.h>

#include "io/read/params/calculation.h"
#include "io/read/params/compare.h"

parser predicate_parser(declarations *declared, const grammar *language, scanner *text) {
  arena_clear(declared->trees);
  return (parser){language, declared->job, declared->trees,
                  text,     declared,      .remedy = "split the constraint"};
}

static bool is_constant(const expression *typed) {
  return is_leaf(typed->op) && typed->op != TERM_VARIABLE;
}

static constant constant_of(const expression *leaf, bool numeric) {
  constant given = {.text = leaf->text, .where = leaf->where};
  given.numeric = numeric && slice_to_real(slice_of(leaf->text), &given.number);
  return given;
}

/* ---- Comparisons --------------------------------------------------------------------------- */

static bool truth_of(const char *text, bool *truth) {
  *truth = slice_is_word(slice_of(text), "true");
  return *truth || slice_is_word(slice_of(text), "false");
}

/* Whether the leaf is true or false, or a parameter with no other values. */
static bool is_flag(const declarations *declared, const expression *leaf, wire *holds) {
  bool truth, other;
  if (leaf->op == TERM_NAME && truth_of(leaf->text, &truth)) {
    *holds = wire_is(WIRE_TRUE, truth);
    return true;
  }
  if (leaf->op != TERM_VARIABLE || !declared->untyped)
    return false;
  const parameter *flag = &declared->model->parameters.items[leaf->index];
  const value *values = flag->values.items;
  if (flag->values.count > 2 || !truth_of(values[0].names.items[0], &truth))
    return false;
  *holds = wire_is(values[0].holds, truth);
  return flag->values.count == 1 || (truth_of(values[1].names.items[0], &other) && other != truth);
}

static bool is_condition(const declarations *declared, const expression *typed) {
  wire holds;
  return is_leaf(typed->op) ? is_flag(declared, typed, &holds) : !is_calculation(typed);
}

static cm_status compare_with_leaf(declarations *declared, uint32_t index, term_op wanted,
                                   const expression *leaf, wire *holds) {
  domain *values;
  TRY(domain_of(declared, index, &values));
  constant with = constant_of(leaf, declared->untyped ? values->numeric : leaf->op == TERM_DECIMAL);
  if (leaf->op == TERM_NAME) {
    stretch same = scale_find(&values->texts, &(scale_point){.key = leaf->text});
    if (same.first == same.end)
      return bad_constraint(declared->job, leaf->where,
                            "'%s' is neither a parameter nor a value of '%s'", leaf->text,
                            declared->model->parameters.items[index].name);
  }
  return compare_with_constant(declared, index, wanted, &with, holds);
}

static cm_status compare_sides(declarations *declared, const expression *left, term_op wanted,
                               const expression *right, wire *holds) {
  assert(!right->next);
  if (is_equality(wanted) && is_condition(declared, left) && is_condition(declared, right)) {
    wire a, b;
    TRY(predicate_wire(declared, left, &a));
    TRY(predicate_wire(declared, right, &b));
    *holds = wire_is(circuit_xor(&declared->model->logic, a, b), wanted == TERM_UNEQUAL);
    return CM_OK;
  }
  if (left->op == TERM_VARIABLE && right->op == TERM_VARIABLE)
    return compare_parameters(declared, left->index, wanted, right->index, right->where, holds);
  if (left->op == TERM_VARIABLE && is_constant(right))
    return compare_with_leaf(declared, left->index, wanted, right, holds);
  if (right->op == TERM_VARIABLE && is_constant(left))
    return compare_with_leaf(declared, right->index, comparison_mirror(wanted), left, holds);
  return compare_calculations(declared, left, wanted, right, holds);
}

/* IN or LIKE. */
static cm_status match(declarations *declared, const expression *subject, wire *holds) {
  const expression *with = subject->next;
  assert(subject->op == TERM_VARIABLE || with->op == TERM_LIST);
  if (with->op == TERM_LIST) {
    wire_list members = {0};
    for (const expression *member = with->first; member; member = member->next) {
      TRY(subject->op == TERM_VARIABLE
              ? compare_with_leaf(declared, subject->index, TERM_EQUAL, member, holds)
              : compare_calculations(declared, subject, TERM_EQUAL, member, holds));
      PUSH(declared->trees, members, *holds);
    }
    *holds = circuit_fold(&declared->model->logic, GATE_OR, members.items, members.count);
  } else {
    constant pattern = constant_of(with, with->op == TERM_DECIMAL);
    TRY(compare_with_pattern(declared, subject->index, &pattern, holds));
  }
  *holds = wire_is(*holds, !with->infix->negated);
  return CM_OK;
}

/* ---- Predicates ---------------------------------------------------------------------------- */

static cm_status ask_negativity(declarations *declared, const expression *call, wire *holds) {
  params *model = declared->model;
  const expression *named = call->first;
  size_t first = named ? named->index : 0, end = named ? first + 1 : model->parameters.count;
  wire_list values = {0};
  for (const parameter *each = &model->parameters.items[first]; first < end; first++, each++)
    for (size_t v = 0; v < each->values.count; v++)
      if (each->values.items[v].negative && (named || !each->result))
        PUSH(declared->trees, values, each->values.items[v].holds);
  *holds = wire_is(circuit_fold(&model->logic, GATE_OR, values.items, values.count),
                   call->index == CALL_IS_NEGATIVE);
  return CM_OK;
}

/* `a => b => c` is `!a || !b || c`. */
static cm_status join_operands(declarations *declared, const expression *typed, wire *holds) {
  wire_list operands = {0};
  for (const expression *operand = typed->first; operand; operand = operand->next) {
    TRY(predicate_wire(declared, operand, holds));
    bool negated = typed->op == TERM_NOT || (typed->op == TERM_IMPLIES && operand->next);
    PUSH(declared->trees, operands, wire_is(*holds, !negated));
  }
  *holds = circuit_fold(&declared->model->logic, typed->op == TERM_AND ? GATE_AND : GATE_OR,
                        operands.items, operands.count);
  return CM_OK;
}

cm_status predicate_wire(declarations *declared, const expression *typed, wire *holds) {
  if (is_connective(typed->op))
    return join_operands(declared, typed, holds);
  if (is_comparison(typed->op))
    return compare_sides(declared, typed->first, typed->op, typed->first->next, holds);
  if (typed->op == TERM_IN || typed->op == TERM_LIKE)
    return match(declared, typed->first, holds);
  if (typed->op == TERM_CALL)
    return ask_negativity(declared, typed, holds);
  return is_flag(declared, typed, holds) ? CM_OK : report_mismatch(declared, typed, "a condition");
}
