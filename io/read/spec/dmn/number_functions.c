/* FEEL's functions of numbers. All roundings are floors, which a solver can see into. */
#include "io/read/spec/dmn/builtins.h"
#include "model/feel_functions.h"

static uint32_t join(dmn_lowering *in, term_op op, uint32_t a, uint32_t b) {
  return dataflow_join(in->flow, op, a, b);
}

static uint32_t floor_of(dmn_lowering *in, uint32_t node) {
  return join(in, TERM_FLOOR, node, NO_INDEX);
}

static uint32_t negated(dmn_lowering *in, uint32_t node) {
  return join(in, TERM_SUBTRACT, dmn_number(in, 0), node);
}

static uint32_t ceiling_of(dmn_lowering *in, uint32_t node) {
  return negated(in, floor_of(in, negated(in, node)));
}

static uint32_t half(dmn_lowering *in) {
  return dataflow_constant(in->flow, TYPE_NUMBER, rational_from_steps(5, 1));
}

uint32_t feel_modulo(dmn_lowering *in, uint32_t dividend, uint32_t divisor) {
  uint32_t quotient = floor_of(in, join(in, TERM_DIVIDE, dividend, divisor));
  return join(in, TERM_SUBTRACT, dividend, join(in, TERM_MULTIPLY, divisor, quotient));
}

/* ---- Rounding ---- */

/* Each rounds to a whole number. */
typedef uint32_t feel_rounding(dmn_lowering *in, uint32_t node);

static uint32_t by_sign(dmn_lowering *in, uint32_t node, uint32_t positive, uint32_t negative) {
  return dmn_choose(in, join(in, TERM_LESS, node, dmn_number(in, 0)), negative, positive);
}

uint32_t feel_truncate(dmn_lowering *in, uint32_t number) {
  uint32_t below = floor_of(in, number);
  return by_sign(in, number, below, ceiling_of(in, number));
}

static uint32_t away_from_zero(dmn_lowering *in, uint32_t node) {
  uint32_t above = ceiling_of(in, node);
  return by_sign(in, node, above, floor_of(in, node));
}

static uint32_t half_up(dmn_lowering *in, uint32_t node) {
  return join(in, TERM_ROUND, node, NO_INDEX);
}

static uint32_t half_down(dmn_lowering *in, uint32_t node) {
  uint32_t positive = ceiling_of(in, join(in, TERM_SUBTRACT, node, half(in)));
  return by_sign(in, node, positive, floor_of(in, join(in, TERM_ADD, node, half(in))));
}

/* Twice the half of a tie, rounded, is even. */
static uint32_t half_even(dmn_lowering *in, uint32_t node) {
  uint32_t below = floor_of(in, node);
  uint32_t is_tie = join(in, TERM_EQUAL, node, join(in, TERM_ADD, below, half(in)));
  uint32_t halved = half_up(in, join(in, TERM_MULTIPLY, node, half(in)));
  uint32_t even = join(in, TERM_ADD, halved, halved);
  return dmn_choose(in, is_tie, even, half_up(in, node));
}

/* To the decimal places of the second argument, if there is one. */
static feel_value rounded(dmn_lowering *in, const feel_value *arguments, size_t count,
                          feel_rounding *to_whole) {
  uint32_t value = feel_node(in, arguments[0], FEEL_NUMBER);
  if (count == 1)
    return feel_scalar(FEEL_NUMBER, to_whole(in, value));
  uint32_t places = feel_node(in, arguments[1], FEEL_NUMBER);
  rational constant;
  if (!feel_as_constant(in, feel_scalar(FEEL_NUMBER, places), &constant) ||
      rational_decimals(constant))
    places = feel_truncate(in, places);
  uint32_t scale =
      feel_opaque(in, FEEL_NUMBER, feel_power, (uint32_t[]){dmn_number(in, 10), places}, 2).node;
  if (feel_as_constant(in, feel_scalar(FEEL_NUMBER, scale), &constant)) /* nobody typed it */
    scale = dataflow_constant(in->flow, TYPE_NUMBER, constant);
  return feel_scalar(FEEL_NUMBER, join(in, TERM_DIVIDE,
                                       to_whole(in, join(in, TERM_MULTIPLY, value, scale)), scale));
}

static feel_value lower_floor(dmn_lowering *in, const feel_value *arguments, size_t count) {
  if (count > 1)
    return rounded(in, arguments, count, floor_of);
  uint32_t value = feel_node(in, arguments[0], FEEL_NUMBER);
  return feel_scalar(FEEL_NUMBER,
                     dmn_written(in, (operation){.op = TERM_FLOOR, TYPE_NUMBER}, &value, 1));
}

static feel_value lower_ceiling(dmn_lowering *in, const feel_value *arguments, size_t count) {
  return rounded(in, arguments, count, ceiling_of);
}

static feel_value lower_decimal(dmn_lowering *in, const feel_value *arguments, size_t count) {
  return rounded(in, arguments, count, half_even);
}

static feel_value lower_up(dmn_lowering *in, const feel_value *arguments, size_t count) {
  return rounded(in, arguments, count, away_from_zero);
}

static feel_value lower_down(dmn_lowering *in, const feel_value *arguments, size_t count) {
  return rounded(in, arguments, count, feel_truncate);
}

static feel_value lower_half_up(dmn_lowering *in, const feel_value *arguments, size_t count) {
  return rounded(in, arguments, count, half_up);
}

static feel_value lower_half_down(dmn_lowering *in, const feel_value *arguments, size_t count) {
  return rounded(in, arguments, count, half_down);
}

/* ---- The rest ---- */

static feel_value lower_abs(dmn_lowering *in, const feel_value *arguments, size_t count) {
  feel_kind kind = feel_kind_of(arguments[0]);
  kind = kind == FEEL_DAYS || kind == FEEL_MONTHS ? kind : FEEL_NUMBER;
  uint32_t value = feel_node(in, arguments[0], kind);
  return (feel_value){.kind = kind,
                      dmn_written(in, (operation){.op = TERM_ABS, TYPE_NUMBER}, &value, count)};
}

static feel_value lower_modulo(dmn_lowering *in, const feel_value *arguments, size_t count) {
  (void)count;
  uint32_t dividend = feel_node(in, arguments[0], FEEL_NUMBER);
  uint32_t divisor = feel_node(in, arguments[1], FEEL_NUMBER);
  feel_guard_division(in, divisor);
  return feel_scalar(FEEL_NUMBER, feel_modulo(in, dividend, divisor));
}

static feel_value has_parity(dmn_lowering *in, feel_value argument, int parity) {
  uint32_t value = feel_node(in, argument, FEEL_NUMBER);
  uint32_t rest = feel_modulo(in, value, dmn_number(in, 2));
  feel_value has = feel_compare(in, TERM_EQUAL, feel_scalar(FEEL_NUMBER, rest),
                                feel_scalar(FEEL_NUMBER, dmn_number(in, parity)));
  return feel_where(in, feel_is_present(in, feel_scalar(FEEL_NUMBER, value)), has);
}

static feel_value lower_even(dmn_lowering *in, const feel_value *arguments, size_t count) {
  (void)count;
  return has_parity(in, arguments[0], 0);
}

static feel_value lower_odd(dmn_lowering *in, const feel_value *arguments, size_t count) {
  (void)count;
  return has_parity(in, arguments[0], 1);
}

static feel_value of_number(dmn_lowering *in, opaque_function *function, feel_value argument) {
  return feel_opaque(in, FEEL_NUMBER, function, &(uint32_t){feel_node(in, argument, FEEL_NUMBER)},
                     1);
}

static feel_value lower_sqrt(dmn_lowering *in, const feel_value *arguments, size_t count) {
  (void)count;
  return of_number(in, feel_sqrt, arguments[0]);
}

static feel_value lower_exp(dmn_lowering *in, const feel_value *arguments, size_t count) {
  (void)count;
  return of_number(in, feel_exp, arguments[0]);
}

static feel_value lower_log(dmn_lowering *in, const feel_value *arguments, size_t count) {
  (void)count;
  return of_number(in, feel_log, arguments[0]);
}

const feel_builtin FEEL_NUMBER_FUNCTIONS[] = {{"abs", "n", 1, 1, lower_abs},
                                              {"ceiling", "n,scale", 1, 2, lower_ceiling},
                                              {"decimal", "n,scale", 2, 2, lower_decimal},
                                              {"even", "number", 1, 1, lower_even},
                                              {"exp", "number", 1, 1, lower_exp},
                                              {"floor", "n,scale", 1, 2, lower_floor},
                                              {"log", "number", 1, 1, lower_log},
                                              {"modulo", "dividend,divisor", 2, 2, lower_modulo},
                                              {"odd", "number", 1, 1, lower_odd},
                                              {"round down", "n,scale", 1, 2, lower_down},
                                              {"round half down", "n,scale", 1, 2, lower_half_down},
                                              {"round half up", "n,scale", 1, 2, lower_half_up},
                                              {"round up", "n,scale", 1, 2, lower_up},
                                              {"sqrt", "number", 1, 1, lower_sqrt},
                                              {0}};
