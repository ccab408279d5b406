#include "io/read/params/calculation.h"

#include "base/sort.h"
#include "io/read/params/compare.h"
#include "model/dataflow.h"
#include "model/value_summary.h"

/* Of the whole numbers of ACTS. */
enum { WHOLE_DIGITS = 15 };

typedef struct guarded_number {
  rational number;
  wire when;
} guarded_number;

/* Once it is settled, its numbers rise. */
typedef LIST(guarded_number) number_cases;

cm_status report_mismatch(declarations *declared, const expression *given, const char *wanted) {
  uint32_t unknown;
  if (given->op == TERM_NAME)
    TRY(require_parameter(declared, slice_of(given->text), KIND_CONSTRAINT, given->where,
                          &unknown));
  return bad_constraint(declared->job, given->where, "expected %s here", wanted);
}

static int by_number(const void *context, uint32_t a, uint32_t b) {
  const guarded_number *all = context;
  return rational_compare(all[a].number, all[b].number);
}

/* Sorts the cases, and joins those of one number. */
static cm_status settle(declarations *declared, number_cases *cases) {
  number_cases all = *cases;
  uint32_t *order;
  wire *whens;
  NEED(order = identity_indexes(declared->trees, all.count));
  ALLOC(declared->trees, whens, all.count);
  sort_indexes(order, all.count, by_number, all.items);
  *cases = (number_cases){0};
  for (size_t first = 0, end; first < all.count; first = end) {
    for (end = first; end < all.count && !by_number(all.items, order[first], order[end]); end++)
      whens[end] = all.items[order[end]].when;
    wire when = circuit_fold(&declared->model->logic, GATE_OR, whens + first, end - first);
    PUSH(declared->trees, *cases, (guarded_number){all.items[order[first]].number, when});
  }
  return declared->model->logic.status;
}

static cm_status add_typed(declarations *declared, const char *text, wire when, location where,
                           number_cases *cases) {
  rational number = rational_from_text(slice_of(text));
  if (rational_failed(number))
    return bad_constraint(declared->job, where,
                          "arithmetic is for decimal numbers of at most %d digits, and %s is none",
                          RATIONAL_DIGITS, text);
  PUSH(declared->trees, *cases, (guarded_number){number, when});
  return CM_OK;
}

static cm_status require_whole(declarations *declared, const number_cases *cases, location where) {
  for (size_t i = 0; declared->untyped && i < cases->count; i++) {
    rational number = rational_reduce(cases->items[i].number);
    if (number.denominator != 1 || int128_abs(number.numerator) >= power_of_ten(WHOLE_DIGITS + 1))
      return bad_constraint(declared->job, where,
                            "arithmetic is for whole numbers of at most %d digits", WHOLE_DIGITS);
  }
  return CM_OK;
}

static rational apply_pair(const declarations *declared, term_op op, rational a, rational b) {
  if (!declared->untyped || (op != TERM_DIVIDE && op != TERM_REMAINDER))
    return apply_binary(op, a, b);
  int128 dividend = rational_reduce(a).numerator, divisor = rational_reduce(b).numerator;
  if (!divisor)
    return RATIONAL_UNDEFINED;
  return rational_of(op == TERM_DIVIDE ? dividend / divisor : dividend % divisor);
}

static cm_status combine(declarations *declared, term_op op, number_cases right, location where,
                         number_cases *cases) {
  number_cases left = *cases;
  TRY(check_pair_count(declared->job, where, left.count * right.count));
  *cases = (number_cases){0};
  for (size_t a = 0; a < left.count; a++)
    for (size_t b = 0; b < right.count; b++) {
      rational number = apply_pair(declared, op, left.items[a].number, right.items[b].number);
      if (rational_overflowed(number))
        return refuse(declared->job, where,
                      "to be exact, this needs more than the limit of %d digits", RATIONAL_DIGITS);
      if (!rational_failed(number))
        PUSH(declared->trees, *cases,
             (guarded_number){number, circuit_and(&declared->model->logic, left.items[a].when,
                                                  right.items[b].when)});
    }
  TRY(job_poll(declared->job));
  return settle(declared, cases);
}

/* A minus sign, abs or floor. */
static cm_status transform(declarations *declared, term_op op, number_cases *cases) {
  for (size_t i = 0; i < cases->count; i++) {
    rational *number = &cases->items[i].number;
    if (op == TERM_FLOOR)
      *number = rational_floor(*number);
    else if (op == TERM_SUBTRACT || number->numerator < 0)
      *number = rational_negate(*number);
  }
  return settle(declared, cases);
}

static cm_status calculate(declarations *declared, const expression *typed, number_cases *cases) {
  *cases = (number_cases){0};
  if (typed->op == TERM_DECIMAL)
    return add_typed(declared, typed->text, WIRE_TRUE, typed->where, cases);
  if (typed->op == TERM_VARIABLE) {
    domain *values;
    TRY(domain_of(declared, typed->index, &values));
    if (!values->numeric)
      return report_mismatch(declared, typed, "a parameter whose values are numbers");
    for (size_t i = 0; i < values->numbers.count; i++)
      TRY(add_typed(declared, values->numbers.points[i].text, values->numbers.points[i].holds,
                    typed->where, cases));
    return settle(declared, cases);
  }
  if (!is_calculation(typed))
    return report_mismatch(declared, typed, "a number");
  TRY(calculate(declared, typed->first, cases));
  TRY(require_whole(declared, cases, typed->first->where));
  if (!typed->first->next)
    return transform(declared, typed->op, cases);
  for (const expression *operand = typed->first->next; operand; operand = operand->next) {
    number_cases right;
    TRY(calculate(declared, operand, &right));
    TRY(require_whole(declared, &right, operand->where));
    TRY(combine(declared, operand->infix ? operand->infix->op : typed->op, right, operand->where,
                cases));
    TRY(require_whole(declared, cases, typed->where));
  }
  return CM_OK;
}

cm_status compare_calculations(declarations *declared, const expression *left, term_op wanted,
                               const expression *right, wire *holds) {
  number_cases sides[2];
  scale scales[2];
  for (size_t side = 0; side < 2; side++) {
    TRY(calculate(declared, side ? right : left, &sides[side]));
    scales[side] = (scale){.numeric = true};
    ALLOC(declared->trees, scales[side].points, sides[side].count);
  }
  /* A scale holds doubles, so each number stands there by its rank among those of both sides. */
  for (size_t rank = 0; scales[0].count < sides[0].count || scales[1].count < sides[1].count;
       rank++) {
    int order = scales[0].count == sides[0].count ? 1
                : scales[1].count == sides[1].count
                    ? -1
                    : rational_compare(sides[0].items[scales[0].count].number,
                                       sides[1].items[scales[1].count].number);
    for (size_t side = 0; side < 2; side++) {
      scale *own = &scales[side];
      if (side ? order < 0 : order > 0)
        continue;
      own->points[own->count] =
          (scale_point){"", .number = (double)rank, .holds = sides[side].items[own->count].when};
      own->count++;
    }
  }
  for (size_t side = 0; side < 2; side++)
    TRY(scale_sort(declared->scratch, SIZE_MAX, &scales[side]));
  return compare_scales(declared, &scales[0], wanted, &scales[1], holds);
}
