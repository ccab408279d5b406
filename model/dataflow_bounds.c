#include "model/dataflow_bounds.h"

#include <assert.h>
#include <math.h>

/* Well above the error of a few operations on doubles. */
static const double SLACK = 1e-14;

/* A rational's parts reach 1.7 times as far, which leaves room for that error. */
static const double LARGEST_PART = 1e38;

bool bounds_fit(number_bounds bounds) {
  return bounds.numerator <= LARGEST_PART && bounds.denominator <= LARGEST_PART;
}

static double magnitude(number_bounds a) { return fmax(fabs(a.low), fabs(a.high)); }

static number_bounds widened(number_bounds a) {
  a.low -= fabs(a.low) * SLACK;
  a.high += fabs(a.high) * SLACK;
  if (a.grid)
    a.denominator = (double)a.grid;
  a.numerator = fmin(a.numerator, magnitude(a) * a.denominator);
  return a;
}

static number_bounds on_grid(double low, double high, int128 grid) {
  return widened((number_bounds){low, high, INFINITY, .grid = grid});
}

static number_bounds of_constant(rational constant) {
  constant = rational_failed(constant) ? rational_of(0) : rational_reduce(constant);
  double value = (double)constant.numerator / (double)constant.denominator;
  return on_grid(value, value, constant.denominator);
}

/* These two give 0 where an operand has no grid, or the result does not fit. */

static int128 grid_product(int128 a, int128 b) {
  int128 product;
  return int128_multiply(a, b, &product) ? product : 0;
}

static int128 common_grid(int128 a, int128 b) {
  return a && b ? grid_product(a / greatest_common_divisor(a, b), b) : 0;
}

static number_bounds sum_of(number_bounds a, number_bounds b) {
  number_bounds sum =
      widened((number_bounds){a.low + b.low, a.high + b.high, INFINITY,
                              a.denominator * b.denominator, common_grid(a.grid, b.grid)});
  /* Both terms are brought to the common denominator, even where they then cancel. */
  sum.numerator = sum.grid ? (magnitude(a) + magnitude(b)) * sum.denominator
                           : a.numerator * b.denominator + b.numerator * a.denominator;
  return sum;
}

static number_bounds product_of(number_bounds a, number_bounds b) {
  double corners[] = {a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high};
  return widened((number_bounds){fmin(fmin(corners[0], corners[1]), fmin(corners[2], corners[3])),
                                 fmax(fmax(corners[0], corners[1]), fmax(corners[2], corners[3])),
                                 a.numerator * b.numerator, a.denominator * b.denominator,
                                 grid_product(a.grid, b.grid)});
}

static number_bounds inverse_of(const operation *node, number_bounds a) {
  if (node->op == TERM_DECIMAL)
    return of_constant(rational_divide(rational_of(1), node->constant));
  number_bounds inverse = {a.low < 0 ? -a.denominator : 0, a.high > 0 ? a.denominator : 0,
                           a.denominator, fmax(a.numerator, 1), .grid = 0};
  if (!may_be_zero(a)) {
    inverse.low = 1 / a.high;
    inverse.high = 1 / a.low;
  }
  return widened(inverse);
}

static number_bounds either_of(term_op op, number_bounds a, number_bounds b) {
  number_bounds either = {op == TERM_MAX ? fmax(a.low, b.low) : fmin(a.low, b.low),
                          op == TERM_MIN ? fmin(a.high, b.high) : fmax(a.high, b.high),
                          fmax(a.numerator, b.numerator), fmax(a.denominator, b.denominator),
                          common_grid(a.grid, b.grid)};
  return either.grid ? on_grid(either.low, either.high, either.grid) : either;
}

static number_bounds negation_of(number_bounds a) {
  return (number_bounds){-a.high, -a.low, a.numerator, a.denominator, a.grid};
}

static number_bounds bound_unary(const operation *node, number_bounds a) {
  int128 grid = power_of_ten(node->op == TERM_ROUND ? node->index : 0);
  double step = 1 / (double)grid;
  switch (node->op) {
  case TERM_ABS:
    return (number_bounds){fmax(0, fmax(a.low, -a.high)), magnitude(a), a.numerator, a.denominator,
                           a.grid};
  case TERM_FLOOR:
    return on_grid(floor(a.low), floor(a.high), 1);
  case TERM_ROUND:
    return on_grid(a.low - step / 2, a.high + step / 2, grid);
  default:
    return a;
  }
}

number_bounds bound_node(const dataflow *flow, const number_bounds *earlier, size_t node) {
  const operation *each = &flow->nodes.items[node];
  const uint32_t *operands = node_operands(flow, node);
  assert(each->op != TERM_CALL);
  if (each->op == TERM_VARIABLE) {
    int128 grid = power_of_ten(each->domain->decimals);
    return on_grid((double)each->domain->low / (double)grid,
                   (double)each->domain->high / (double)grid, grid);
  }
  if (each->count == 0)
    return of_constant(each->constant);
  size_t stride = each->op == TERM_SELECT ? 2 : 1;
  number_bounds result = bound_unary(each, earlier[operands[stride - 1]]);
  for (size_t i = 2 * stride - 1; i < each->count; i += stride) {
    number_bounds next = earlier[operands[i]];
    const operation *form = &flow->nodes.items[flow->nodes.items[operands[i]].canonical];
    result = each->op == TERM_ADD        ? sum_of(result, next)
             : each->op == TERM_SUBTRACT ? sum_of(result, negation_of(next))
             : each->op == TERM_MULTIPLY ? product_of(result, next)
             : each->op == TERM_DIVIDE   ? product_of(result, inverse_of(form, next))
                                         : either_of(each->op, result, next);
  }
  return result;
}
