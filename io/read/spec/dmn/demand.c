#include "io/read/spec/dmn/demand.h"

#include <math.h>

#include "model/feel_functions.h"
#include "model/input.h"

/* The most that a factor can call for. */
enum { MOST_DERIVED_PLACES = 6 };
static const double MOST_DERIVED_RANGE = 1e12;

static void estimate_size(const dataflow *flow, value_demand *demands, uint32_t node) {
  const operation *each = &flow->nodes.items[node];
  const uint32_t *operands = node_operands(flow, node);
  value_demand *own = &demands[node];
  if (each->op == TERM_DECIMAL && !rational_failed(each->constant)) {
    own->least = own->most =
        fabs((double)each->constant.numerator / (double)each->constant.denominator);
    while (own->places < INPUT_DIGITS && power_of_ten(own->places) < each->constant.denominator)
      own->places++;
  } else if (each->op == TERM_VARIABLE || each->op == TERM_CALL) {
    own->least = own->most = 1;
  } else if (each->op == TERM_MULTIPLY || each->op == TERM_DIVIDE) {
    const value_demand *a = &demands[operands[0]], *b = &demands[operands[1]];
    bool divides = each->op == TERM_DIVIDE && b->least > 0;
    own->least = MIN(divides ? a->least / b->most : a->least * b->least, MOST_DERIVED_RANGE);
    own->most = MIN(divides ? a->most / b->least : a->most * b->most, MOST_DERIVED_RANGE);
  } else {
    for (size_t i = 0; i < each->count; i++) {
      const value_demand *part = &demands[operands[i]];
      if (!carries_value(each, i) || part->most == 0)
        continue;
      own->least = own->least > 0 ? MIN(own->least, part->least) : part->least;
      own->most = MAX(own->most, part->most);
      own->places = MAX(own->places, part->places);
    }
  }
}

static unsigned digits_of(double size) {
  unsigned digits = 0;
  for (int64_t power = 1; digits < MOST_DERIVED_PLACES && (double)power < size; power *= 10)
    digits++;
  return digits;
}

/* What a product or a quotient asks of one side, given the other. */
static value_demand demand_of_factor(value_demand asked, term_op op, size_t position,
                                     const value_demand *other) {
  if (other->least > 0 && asked.reach > 0) {
    bool is_divided = op == TERM_DIVIDE && position == 0;
    asked.reach = is_divided          ? asked.reach * other->most
                  : op == TERM_DIVIDE ? other->most / MIN(asked.reach, 1)
                                      : asked.reach / other->least;
    asked.reach = MIN(asked.reach, MOST_DERIVED_RANGE);
  }
  bool by_constant = op == TERM_MULTIPLY && other->most != 1;
  asked.threshold_places =
      by_constant && asked.threshold_places
          ? MIN(asked.threshold_places + digits_of(other->most), MOST_DERIVED_PLACES)
          : MIN(asked.threshold_places, FACTOR_PLACES - 1);
  asked.is_factor = true;
  return asked;
}

static value_demand demand_of_argument(value_demand asked, opaque_function *function,
                                       size_t position) {
  bool is_base = function == feel_power && position == 0;
  bool is_whole = function == feel_date || (function == feel_power && !is_base);
  double reach = function == feel_sqrt ? asked.reach * asked.reach : is_base ? asked.reach : 0;
  return (value_demand){.reach = MIN(reach, MOST_DERIVED_RANGE),
                        .is_computed_with = true,
                        .is_factor = !is_whole,
                        .is_exponent = is_whole,
                        .is_base = is_base};
}

/* What a node asks of one operand. `others` sums up all of them. */
static value_demand demand_of_operand(const dataflow *flow, const value_demand *demands,
                                      uint32_t node, size_t position, const value_demand *others) {
  const operation *each = &flow->nodes.items[node];
  const uint32_t *operands = node_operands(flow, node);
  value_demand asked = demands[node];
  if (each->op == TERM_NAME || each->op == TERM_SELECT)
    return asked;
  if (is_comparison(each->op) || each->op == TERM_IN)
    return (value_demand){.reach = others->most,
                          others->most,
                          others->places,
                          is_comparison(each->op) && !is_equality(each->op),
                          .is_compared = true,
                          .is_tested_for_null =
                              each->text && operands[each->count - 1] == NODE_NULL};
  if (each->op == TERM_CALL)
    return demand_of_argument(asked, each->function, position);
  asked.direct_reach = 0;
  asked.is_computed_with = true;
  asked.is_tested_for_null = false;
  if (each->op == TERM_MULTIPLY || each->op == TERM_DIVIDE)
    return demand_of_factor(asked, each->op, position, &demands[operands[!position]]);
  if (asked.is_base && each->op == TERM_ADD && others->most == 1)
    return (value_demand){.is_computed_with = true, .is_rate = true};
  asked.reach += asked.is_compared ? others->most : 0;
  asked.threshold_places = MAX(asked.threshold_places, others->places);
  asked.is_ordered |= each->op != TERM_ADD && each->op != TERM_SUBTRACT;
  return asked;
}

static void pass_on_demand(const dataflow *flow, value_demand *demands, uint32_t node) {
  const operation *each = &flow->nodes.items[node];
  const uint32_t *operands = node_operands(flow, node);
  value_demand others = {0};
  for (size_t i = 0; i < each->count; i++) {
    others.most = MAX(others.most, demands[operands[i]].most);
    others.places = MAX(others.places, demands[operands[i]].places);
  }
  for (size_t i = 0; i < each->count; i++) {
    if (!carries_value(each, i))
      continue;
    value_demand asked = demand_of_operand(flow, demands, node, i, &others);
    value_demand *own = &demands[operands[i]];
    own->reach = MAX(own->reach, asked.reach);
    own->threshold_places = MAX(own->threshold_places, asked.threshold_places);
    own->direct_reach = MAX(own->direct_reach, asked.direct_reach);
    own->is_ordered |= asked.is_ordered;
    own->is_computed_with |= asked.is_computed_with;
    own->is_compared |= asked.is_compared;
    own->is_base |= asked.is_base;
    own->is_rate |= asked.is_rate;
    own->is_factor |= asked.is_factor;
    own->is_exponent |= asked.is_exponent;
    own->is_tested_for_null |= asked.is_tested_for_null;
  }
}

void find_demands(const dataflow *flow, value_demand *demands) {
  for (uint32_t node = 0; node < flow->nodes.count; node++)
    estimate_size(flow, demands, node);
  for (uint32_t node = (uint32_t)flow->nodes.count; node--;)
    pass_on_demand(flow, demands, node);
}
