/* FEEL's comparisons and arithmetic, by the kinds of their operands. */
#include "io/read/spec/dmn/builtins.h"
#include "model/feel_functions.h"

static feel_value binary(dmn_lowering *in, feel_kind kind, term_op op, uint32_t a, uint32_t b) {
  operation added = {.op = op, feel_term_type(kind)};
  return (feel_value){.kind = kind, dmn_written(in, added, (uint32_t[]){a, b}, 2)};
}

feel_value feel_opaque(dmn_lowering *in, feel_kind kind, opaque_function *function,
                       const uint32_t *operands, size_t count) {
  rational constants[MOST_CALL_OPERANDS];
  size_t known = 0;
  while (known < count &&
         feel_as_constant(in, feel_scalar(FEEL_NUMBER, operands[known]), &constants[known]))
    known++;
  /* A solver can see a constant. */
  if (known == count && !rational_overflowed(function(constants, count)))
    return feel_constant(in, kind, function(constants, count));
  operation call = {.op = TERM_CALL, feel_term_type(kind), .function = function};
  return feel_scalar(kind, dmn_written(in, call, operands, count));
}

/* ---- Comparisons ---- */

/* A test leaves out a structured input by leaving out all of its members. */
uint32_t feel_is_null(dmn_lowering *in, feel_value value) {
  value = feel_settle(in, value, FEEL_NULL);
  if (feel_is_scalar(value.kind))
    return binary(in, FEEL_BOOLEAN, TERM_EQUAL, value.node, NODE_NULL).node;
  if (!value.input)
    return value.kind == FEEL_FUNCTION ? NODE_FALSE : dmn_unless(in, value.node);
  uint32_t all = NODE_TRUE;
  for (size_t i = 0; i < value.count; i++)
    all = dmn_both(in, all, feel_is_null(in, value.members[i].value));
  return all;
}

uint32_t feel_is_present(dmn_lowering *in, feel_value value) {
  value = feel_settle(in, value, FEEL_NULL);
  return feel_is_scalar(value.kind) ? dataflow_join(in->flow, TERM_UNEQUAL, value.node, NODE_NULL)
                                    : MAX(value.node, NODE_FALSE);
}

static feel_value compare_with_null(dmn_lowering *in, term_op op, feel_value value) {
  if (!is_equality(op))
    return NULL_VALUE;
  if (feel_is_scalar(value.kind))
    return binary(in, FEEL_BOOLEAN, op, value.node, NODE_NULL);
  uint32_t is_null = feel_is_null(in, value);
  return feel_scalar(FEEL_BOOLEAN, op == TERM_EQUAL ? is_null : dmn_unless(in, is_null));
}

/* Values of different kinds are neither equal nor unequal, unless one is null. */
static feel_value compare_unlike(dmn_lowering *in, term_op op, feel_value a, feel_value b) {
  feel_mismatch(in, b.kind, a.kind);
  if (!is_equality(op))
    return NULL_VALUE;
  uint32_t has_a = feel_is_present(in, a), has_b = feel_is_present(in, b);
  uint32_t by_presence = dataflow_join(in->flow, op, has_a, has_b);
  return feel_scalar(FEEL_BOOLEAN, dmn_choose(in, dmn_unless(in, dmn_both(in, has_a, has_b)),
                                              by_presence, NODE_NULL));
}

feel_value feel_compare(dmn_lowering *in, term_op op, feel_value a, feel_value b) {
  feel_kind hint = feel_kind_of(b) || is_equality(op) ? feel_kind_of(b) : FEEL_NUMBER;
  a = feel_settle(in, a, hint);
  b = feel_settle(in, b, a.kind);
  if (a.kind == FEEL_NULL || b.kind == FEEL_NULL)
    return compare_with_null(in, op, a.kind == FEEL_NULL ? b : a);
  if (a.kind != b.kind)
    return compare_unlike(in, op, a, b);
  if (!is_equality(op) && a.kind == FEEL_TEXT)
    return dmn_unsupported(in, "the order of strings");
  if (!is_equality(op) && (a.kind == FEEL_BOOLEAN || !feel_is_scalar(a.kind)))
    return feel_mismatch(in, a.kind, FEEL_NUMBER);
  if (!feel_is_scalar(a.kind))
    return dmn_unsupported(in, "a comparison of lists, structures or functions");
  if (a.joined || b.joined)
    return dmn_unsupported(in, "a comparison of a string that is joined from parts");
  return binary(in, FEEL_BOOLEAN, op, a.node, b.node);
}

/* ---- Arithmetic ---- */

void feel_guard_division(dmn_lowering *in, uint32_t divisor) {
  rational constant;
  if (!feel_as_constant(in, feel_scalar(FEEL_NUMBER, divisor), &constant) || !constant.numerator)
    dmn_hazard(in, HAZARD_DIVISION, NULL,
               dataflow_join(in->flow, TERM_EQUAL, divisor, dmn_number(in, 0)));
}

static bool is_duration(feel_kind kind) { return kind == FEEL_DAYS || kind == FEEL_MONTHS; }

/* A part of a day moves a date as it would move its midnight. */
static feel_value move_date(dmn_lowering *in, term_op op, feel_value date, feel_value by) {
  if (by.kind == FEEL_MONTHS) {
    uint32_t months = op == TERM_ADD ? by.node : feel_negate(in, by).node;
    return feel_opaque(in, FEEL_DATE, feel_add_months, (uint32_t[]){date.node, months}, 2);
  }
  rational days;
  feel_value moved = binary(in, FEEL_DATE, op, date.node, by.node);
  if (!feel_as_constant(in, by, &days))
    moved.node = dataflow_join(in->flow, TERM_FLOOR, moved.node, NO_INDEX);
  return moved;
}

static feel_value add_or_subtract(dmn_lowering *in, term_op op, feel_value a, feel_value b) {
  if (a.kind == FEEL_DATE && is_duration(b.kind))
    return move_date(in, op, a, b);
  if (op == TERM_ADD && is_duration(a.kind) && b.kind == FEEL_DATE)
    return move_date(in, op, b, a);
  if (op == TERM_ADD && a.kind == FEEL_TEXT && b.kind == FEEL_TEXT)
    return feel_join_texts(in, (feel_value[]){a, b}, 2);
  if (a.kind == FEEL_DATE)
    return op == TERM_SUBTRACT && b.kind == FEEL_DATE ? binary(in, FEEL_DAYS, op, a.node, b.node)
                                                      : feel_mismatch(in, b.kind, FEEL_DAYS);
  if (a.kind != FEEL_NUMBER && !is_duration(a.kind))
    return a.kind == FEEL_TEXT && op == TERM_ADD ? feel_mismatch(in, b.kind, FEEL_TEXT)
                                                 : feel_mismatch(in, a.kind, FEEL_NUMBER);
  return a.kind == b.kind ? binary(in, a.kind, op, a.node, b.node)
                          : feel_mismatch(in, b.kind, a.kind);
}

static feel_value multiply_or_divide(dmn_lowering *in, term_op op, feel_value a, feel_value b) {
  if (a.kind != FEEL_NUMBER && !is_duration(a.kind))
    return feel_mismatch(in, a.kind, FEEL_NUMBER);
  bool fits = b.kind == FEEL_NUMBER ||
              (is_duration(b.kind) && a.kind == (op == TERM_DIVIDE ? b.kind : FEEL_NUMBER));
  if (!fits)
    return feel_mismatch(in, b.kind, FEEL_NUMBER);
  if (op == TERM_DIVIDE)
    feel_guard_division(in, b.node);
  feel_kind kind = a.kind == b.kind ? FEEL_NUMBER : MAX(a.kind, b.kind);
  feel_value result = binary(in, kind, op, a.node, b.node);
  if (kind == FEEL_MONTHS)
    result.node = feel_truncate(in, result.node);
  return result;
}

static feel_kind operand_hint(term_op op, feel_value other) {
  feel_kind kind = feel_kind_of(other);
  if (op == TERM_ADD && kind == FEEL_TEXT)
    return FEEL_TEXT;
  bool moves = (op == TERM_ADD || op == TERM_SUBTRACT) && is_duration(kind);
  return moves || (op == TERM_SUBTRACT && kind == FEEL_DATE) ? FEEL_DATE : FEEL_NUMBER;
}

feel_value feel_arithmetic(dmn_lowering *in, term_op op, feel_value a, feel_value b) {
  a = feel_settle(in, a, operand_hint(op, b));
  b = feel_settle(in, b, operand_hint(op, a));
  if (a.kind == FEEL_NULL || b.kind == FEEL_NULL)
    return NULL_VALUE;
  if (op == TERM_ADD || op == TERM_SUBTRACT)
    return add_or_subtract(in, op, a, b);
  if (op != TERM_CALL)
    return multiply_or_divide(in, op, a, b);
  if (a.kind != FEEL_NUMBER || b.kind != FEEL_NUMBER)
    return feel_mismatch(in, a.kind == FEEL_NUMBER ? b.kind : a.kind, FEEL_NUMBER);
  return feel_opaque(in, FEEL_NUMBER, feel_power, (uint32_t[]){a.node, b.node}, 2);
}

feel_value feel_negate(dmn_lowering *in, feel_value value) {
  value = feel_settle(in, value, FEEL_NUMBER);
  if (value.kind != FEEL_NUMBER && !is_duration(value.kind))
    return value.kind == FEEL_NULL ? value : feel_mismatch(in, value.kind, FEEL_NUMBER);
  if (dmn_node(in, value.node)->op == TERM_DECIMAL)
    return feel_constant(in, value.kind, rational_negate(dmn_node(in, value.node)->constant));
  return binary(in, value.kind, TERM_SUBTRACT, dmn_number(in, 0), value.node);
}
