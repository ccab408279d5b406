#include "io/read/spec/dmn/overflow.h"

#include <math.h>

#include "model/feel_functions.h"

static const double LARGEST = 1e37, FINEST = 1e-38;

typedef struct size_bound {
  double most;       /* no value is larger in size */
  double grain;      /* all are multiples of this */
  bool is_passed_on; /* to an operation that overflows whenever it does */
} size_bound;

static size_bound bound_of(const dataflow *flow, const size_bound *bounds, uint32_t node) {
  const operation *each = &flow->nodes.items[node];
  const uint32_t *operands = node_operands(flow, node);
  if (each->op == TERM_VARIABLE) {
    double grain = 1 / (double)power_of_ten(each->domain->decimals);
    return (size_bound){.most = (double)MAX(-each->domain->low, each->domain->high) * grain, grain};
  }
  if (each->op == TERM_DECIMAL && !rational_failed(each->constant)) {
    double grain = 1 / (double)each->constant.denominator;
    return (size_bound){.most = fabs((double)each->constant.numerator) * grain, grain};
  }
  if (each->op == TERM_MULTIPLY || each->op == TERM_DIVIDE) {
    size_bound a = bounds[operands[0]], b = bounds[operands[1]];
    bool divides = each->op == TERM_DIVIDE;
    return (size_bound){.most = MIN(divides ? a.most / b.grain : a.most * b.most, LARGEST),
                        divides ? FINEST : MAX(a.grain * b.grain, FINEST)};
  }
  if (each->function == feel_power || each->function == feel_exp || each->function == feel_date)
    return (size_bound){.most = LARGEST, FINEST};
  size_bound all = {.grain = each->op == TERM_CALL ? FINEST : 1};
  for (size_t i = 0; i < each->count; i++) {
    size_bound part = bounds[operands[i]];
    all.most = is_arithmetic(each->op) ? all.most + part.most : MAX(all.most, part.most);
    all.grain = each->op == TERM_FLOOR ? 1 : MIN(all.grain, part.grain);
  }
  return all;
}

/* An operand that overflows keeps it from being called. */
static rational always(const rational *operands, size_t count) {
  (void)operands, (void)count;
  return rational_of(true);
}

cm_status exclude_overflow(arena *scratch, dataflow *flow) {
  size_t count = flow->nodes.count;
  size_bound *bounds;
  ALLOC(scratch, bounds, count);
  for (uint32_t node = 0; node < count; node++) {
    const operation *each = &flow->nodes.items[node];
    bounds[node] = each->type == TYPE_NUMBER || each->type == TYPE_DATE
                       ? bound_of(flow, bounds, node)
                       : (size_bound){.grain = 1};
    for (size_t i = 0; is_arithmetic(each->op) && bounds[node].most >= LARGEST && i < each->count;
         i++)
      bounds[flow->nodes.items[node_operands(flow, node)[i]].canonical].is_passed_on = true;
  }
  for (uint32_t node = 0; node < count; node++) {
    const operation *each = &flow->nodes.items[node];
    if (bounds[node].most < LARGEST || bounds[node].is_passed_on || each->canonical != node ||
        (!is_arithmetic(each->op) && each->op != TERM_CALL))
      continue;
    operation fits = {.op = TERM_CALL, TYPE_BOOLEAN, .function = always};
    flow->valid = dataflow_join(flow, TERM_AND, flow->valid, dataflow_add(flow, fits, &node, 1));
  }
  return flow->status;
}
