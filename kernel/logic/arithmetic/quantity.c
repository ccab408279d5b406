/* Builds quantities as fractions of linear forms. What is not linear gets an unknown of its own. */
#include <assert.h>

#include "base/buffer.h"
#include "kernel/logic/arithmetic/theory.h"

/* A comparison is split into its cases, for the SAT solver to choose among, up to this many.
   One with a product never is: a proof about it would be made again for each case. */
enum { MOST_CASES = 128 };

static bool succeeds(arithmetic *theory, cm_status status) {
  if (theory->status == CM_OK)
    theory->status = status;
  return theory->status == CM_OK;
}

static linear_form combine(arithmetic *theory, linear_form a, int128 times_a, linear_form b,
                           int128 times_b) {
  return form_combine(theory->arena, a, times_a, b, times_b, &theory->status);
}

static linear_form scale(arithmetic *theory, linear_form form, int128 times) {
  return times == 1 ? form : combine(theory, form, times, form_of_constant(0), 0);
}

static bool range_of(const arithmetic *theory, linear_form form, interval *range) {
  return form_range(form, theory->bounds.items, range);
}

static uint32_t count_cases(const arithmetic *theory, linear_form form) {
  uint32_t cases = 1;
  for (size_t i = 0; i < form.count; i++)
    cases = MIN(cases * theory->unknowns.items[form.addends[i].unknown].cases, MOST_CASES + 1);
  return cases;
}

/* ---- Unknowns ---- */

static cm_status add_unknown(arithmetic *theory, unknown_definition defined, interval bounds) {
  if (defined.kind != UNKNOWN_CHOICE)
    defined.cases = defined.kind == UNKNOWN_PRODUCT ? MOST_CASES + 1 : 1;
  PUSH(theory->arena, theory->bounds, bounds);
  PUSH(theory->arena, theory->point, bounds.low / 2 + bounds.high / 2);
  PUSH(theory->arena, theory->unknowns, defined);
  return CM_OK;
}

uint32_t arithmetic_unknown(arithmetic *theory, interval bounds) {
  uint32_t unknown = (uint32_t)theory->unknowns.count;
  if (succeeds(theory, add_unknown(theory, (unknown_definition){.kind = UNKNOWN_FREE}, bounds)))
    arithmetic_prefer_value(theory, unknown, theory->point.items[unknown]);
  return unknown;
}

static cm_status intern_unknown(arithmetic *theory, unknown_definition defined, interval bounds,
                                uint32_t *unknown) {
  buffer key = {.arena = theory->arena};
  uint32_t head[] = {defined.kind, defined.condition, defined.factors[0], defined.factors[1],
                     defined.forms[0].count};
  buffer_add(&key, head, sizeof head);
  for (const linear_form *form = defined.forms; form < defined.forms + 2; form++) {
    buffer_add(&key, &form->constant, sizeof form->constant);
    if (form->count)
      buffer_add(&key, form->addends, form->count * sizeof *form->addends);
  }
  TRY(buffer_status(&key));
  *unknown = (uint32_t)theory->unknowns.count;
  TRY(map_intern(&theory->definitions, (slice){key.bytes, key.size}, unknown));
  return *unknown == theory->unknowns.count ? add_unknown(theory, defined, bounds) : CM_OK;
}

static linear_form define(arithmetic *theory, unknown_definition defined, interval bounds) {
  /* Differences of two bounds, and the envelopes of products, must fit as well. */
  const int128 largest = INT128_MAX / 4;
  uint32_t unknown;
  if (bounds.low == bounds.high)
    return form_of_constant(bounds.low);
  if (bounds.low < -largest || bounds.high > largest || theory->status != CM_OK ||
      !succeeds(theory, intern_unknown(theory, defined, bounds, &unknown)))
    return OPAQUE_FORM;
  return form_of_unknown(theory->arena, unknown, &theory->status);
}

static linear_form multiply_unknowns(arithmetic *theory, uint64_t a, uint64_t b) {
  interval bounds;
  if (!interval_multiply(theory->bounds.items[a], theory->bounds.items[b], &bounds))
    return OPAQUE_FORM;
  return define(theory,
                (unknown_definition){.kind = UNKNOWN_PRODUCT,
                                     .factors = {(uint32_t)MIN(a, b), (uint32_t)MAX(a, b)}},
                bounds);
}

/* Multiplies out, so that two polynomials that differ little share their products. */
static linear_form multiply(arithmetic *theory, linear_form a, linear_form b) {
  linear_form variable_b = b;
  variable_b.constant = 0;
  linear_form product = combine(theory, a, b.constant, variable_b, a.constant);
  for (size_t i = 0; i < a.count && !product.opaque; i++)
    for (size_t j = 0; j < b.count; j++)
      product = combine(theory, product, 1,
                        multiply_unknowns(theory, a.addends[i].unknown, b.addends[j].unknown),
                        (int128)a.addends[i].factor * b.addends[j].factor);
  return product;
}

static linear_form choose(arithmetic *theory, wire condition, linear_form then,
                          linear_form otherwise) {
  interval a, b;
  if (wire_negated(condition))
    return choose(theory, wire_not(condition), otherwise, then);
  if (condition == WIRE_FALSE || forms_equal(then, otherwise))
    return otherwise;
  if (!range_of(theory, then, &a) || !range_of(theory, otherwise, &b))
    return OPAQUE_FORM;
  unknown_definition choice = {{then, otherwise}, .kind = UNKNOWN_CHOICE, .condition = condition};
  choice.cases = MIN(count_cases(theory, then) + count_cases(theory, otherwise), MOST_CASES + 1);
  return define(theory, choice, (interval){MIN(a.low, b.low), MAX(a.high, b.high)});
}

/* ---- Comparisons ---- */

static cm_status add_input(arithmetic *theory, arithmetic_atom atom, wire *holds) {
  size_t input = theory->logic->input_count;
  *holds = atom.holds = circuit_input(theory->logic);
  TRY(theory->logic->status);
  RESERVE(theory->arena, theory->atom_of_input, input + 1);
  PUSH(theory->arena, theory->atoms, atom);
  theory->atom_of_input.count = input + 1;
  theory->atom_of_input.items[input] = (uint32_t)theory->atoms.count;
  return CM_OK;
}

wire arithmetic_opaque(arithmetic *theory) {
  wire holds = WIRE_FALSE;
  succeeds(theory, add_input(theory, (arithmetic_atom){OPAQUE_FORM, .family = NO_INDEX}, &holds));
  return holds;
}

/* The SAT solver learns the order within a family at once, and never asks the theory about it. */
static cm_status intern_atom(arithmetic *theory, linear_form form, wire *holds) {
  uint32_t number = (uint32_t)theory->families.count;
  TRY(map_intern(&theory->family_of_addends,
                 (slice){(const char *)form.addends, form.count * sizeof *form.addends}, &number));
  if (number == theory->families.count)
    PUSH(theory->arena, theory->families, (index_list){0});
  index_list *family = &theory->families.items[number];
  size_t at = family->count;
  while (at && theory->atoms.items[family->items[at - 1]].form.constant > form.constant)
    at--;
  if (at && theory->atoms.items[family->items[at - 1]].form.constant == form.constant) {
    *holds = theory->atoms.items[family->items[at - 1]].holds;
    return CM_OK;
  }
  TRY(add_input(theory, (arithmetic_atom){form, .family = number}, holds));
  PUSH(theory->arena, *family, 0);
  memmove(family->items + at + 1, family->items + at, (family->count - at - 1) * sizeof(uint32_t));
  family->items[at] = (uint32_t)theory->atoms.count - 1;
  for (size_t i = at - MIN(at, 1); i <= at && i + 1 < family->count; i++)
    solver_require_any(theory->sat,
                       (wire[]){wire_not(theory->atoms.items[family->items[i]].holds),
                                theory->atoms.items[family->items[i + 1]].holds},
                       2);
  return CM_OK;
}

static wire not_negative(arithmetic *theory, linear_form form);

/* The comparison with this choice among its addends, as a choice between two comparisons. */
static wire split_cases(arithmetic *theory, linear_form form, addend chosen) {
  unknown_definition choice = theory->unknowns.items[chosen.unknown];
  linear_form rest = combine(theory, form, 1, (linear_form){0, &chosen, .count = 1}, -1);
  wire then = not_negative(theory, combine(theory, rest, 1, choice.forms[0], chosen.factor));
  wire otherwise = not_negative(theory, combine(theory, rest, 1, choice.forms[1], chosen.factor));
  if (then == otherwise)
    return then;
  return circuit_or(theory->logic, circuit_and(theory->logic, choice.condition, then),
                    circuit_and(theory->logic, wire_not(choice.condition), otherwise));
}

static wire not_negative(arithmetic *theory, linear_form form) {
  interval range;
  if (!range_of(theory, form, &range))
    return arithmetic_opaque(theory);
  if (range.low >= 0 || range.high < 0)
    return range.low >= 0 ? WIRE_TRUE : WIRE_FALSE;
  assert(form.count); /* a constant has one sign */
  for (size_t i = form.count; count_cases(theory, form) <= MOST_CASES && i--;)
    if (theory->unknowns.items[form.addends[i].unknown].kind == UNKNOWN_CHOICE)
      return split_cases(theory, form, form.addends[i]);
  if (form.addends[0].factor < 0)
    return wire_not(not_negative(theory, combine(theory, form, -1, form_of_constant(1), -1)));
  form = form_divide(theory->arena, form, form_content(form), &theory->status);
  wire holds = WIRE_FALSE;
  if (theory->status == CM_OK)
    theory->status = intern_atom(theory, form, &holds);
  return holds;
}

/* ---- Fractions ---- */

static quantity lowest_terms(arithmetic *theory, linear_form numerator, linear_form denominator) {
  if (numerator.opaque || denominator.opaque)
    return OPAQUE_QUANTITY;
  int128 common = greatest_common_divisor(
      greatest_common_divisor(form_content(numerator), numerator.constant),
      greatest_common_divisor(form_content(denominator), denominator.constant));
  return (quantity){form_divide(theory->arena, numerator, common, &theory->status),
                    form_divide(theory->arena, denominator, common, &theory->status)};
}

static int128 whole_content(linear_form form) {
  return greatest_common_divisor(form_content(form), form.constant);
}

/* Gives the two one denominator, without a product where theirs differ only by a factor. */
static void share_denominator(arithmetic *theory, quantity *a, quantity *b) {
  int128 content_a = MAX(whole_content(a->denominator), 1);
  int128 content_b = MAX(whole_content(b->denominator), 1);
  int128 common = greatest_common_divisor(content_a, content_b);
  linear_form times_a = form_divide(theory->arena, b->denominator, common, &theory->status);
  linear_form times_b = form_divide(theory->arena, a->denominator, common, &theory->status);
  if (forms_equal(scale(theory, times_a, content_a), scale(theory, times_b, content_b))) {
    times_a = form_of_constant(content_b / common);
    times_b = form_of_constant(content_a / common);
  }
  a->numerator = multiply(theory, a->numerator, times_a);
  b->numerator = multiply(theory, b->numerator, times_b);
  a->denominator = b->denominator = multiply(theory, a->denominator, times_a);
}

quantity quantity_of_unknown(arithmetic *theory, uint32_t unknown) {
  if (theory->status != CM_OK)
    return OPAQUE_QUANTITY;
  return (quantity){form_of_unknown(theory->arena, unknown, &theory->status), form_of_constant(1)};
}

quantity quantity_of_constant(rational constant) {
  constant = rational_reduce(constant);
  return rational_failed(constant) ? OPAQUE_QUANTITY
                                   : (quantity){form_of_constant(constant.numerator),
                                                form_of_constant(constant.denominator)};
}

static quantity add_times(arithmetic *theory, quantity a, quantity b, int times_b) {
  share_denominator(theory, &a, &b);
  return lowest_terms(theory, combine(theory, a.numerator, 1, b.numerator, times_b), a.denominator);
}

quantity quantity_add(arithmetic *theory, quantity a, quantity b) {
  return add_times(theory, a, b, 1);
}

quantity quantity_subtract(arithmetic *theory, quantity a, quantity b) {
  return add_times(theory, a, b, -1);
}

quantity quantity_multiply(arithmetic *theory, quantity a, quantity b) {
  return lowest_terms(theory, multiply(theory, a.numerator, b.numerator),
                      multiply(theory, a.denominator, b.denominator));
}

quantity quantity_divide(arithmetic *theory, quantity a, quantity b) {
  linear_form divisor = b.numerator, one = form_of_constant(1);
  wire positive = not_negative(theory, combine(theory, divisor, 1, one, -1));
  wire negative = wire_not(not_negative(theory, divisor));
  linear_form size =
      choose(theory, positive, divisor, choose(theory, negative, scale(theory, divisor, -1), one));
  linear_form top = multiply(theory, a.numerator, b.denominator);
  return lowest_terms(theory, choose(theory, negative, scale(theory, top, -1), top),
                      multiply(theory, a.denominator, size));
}

quantity quantity_floor(arithmetic *theory, quantity a) {
  linear_form one = form_of_constant(1);
  interval top, bottom;
  if (forms_equal(a.denominator, one))
    return a;
  if (!range_of(theory, a.numerator, &top) || !range_of(theory, a.denominator, &bottom))
    return OPAQUE_QUANTITY;
  int128 least = MAX(bottom.low, 1);
  interval bounds = {floor_divide(top.low, top.low < 0 ? least : bottom.high),
                     floor_divide(top.high, top.high < 0 ? bottom.high : least)};
  linear_form whole = define(
      theory, (unknown_definition){{a.numerator, a.denominator}, .kind = UNKNOWN_QUOTIENT}, bounds);
  if (!whole.count)
    return lowest_terms(theory, whole, one);
  linear_form rest = combine(theory, a.numerator, 1, multiply(theory, whole, a.denominator), -1);
  linear_form room = combine(theory, combine(theory, a.denominator, 1, one, -1), 1, rest, -1);
  if (room.opaque)
    return OPAQUE_QUANTITY;
  unknown_definition *quotient = &theory->unknowns.items[whole.addends[0].unknown];
  quotient->remainder[0] = rest;
  quotient->remainder[1] = room;
  return (quantity){whole, one};
}

quantity quantity_round(arithmetic *theory, quantity a, unsigned decimals) {
  quantity step = quantity_of_constant(rational_from_steps(1, decimals));
  quantity steps = quantity_divide(theory, a, step), half = quantity_of_constant((rational){1, 2});
  if (forms_equal(steps.denominator, form_of_constant(1)))
    return a;
  /* Below zero a half goes down: the least amount less decides that, and nothing else. */
  quantity raised = quantity_add(theory, steps, half);
  wire up = not_negative(theory, steps.numerator);
  linear_form doubled = scale(theory, raised.numerator, 2);
  if (up != WIRE_TRUE)
    raised = lowest_terms(theory,
                          combine(theory, doubled, 1,
                                  choose(theory, up, form_of_constant(0), form_of_constant(1)), -1),
                          scale(theory, raised.denominator, 2));
  return quantity_multiply(theory, quantity_floor(theory, raised), step);
}

quantity quantity_choose(arithmetic *theory, wire condition, quantity then, quantity otherwise) {
  if (!wire_gate(condition))
    return condition == WIRE_TRUE ? then : otherwise;
  if (form_is_constant(then.denominator) && form_is_constant(otherwise.denominator))
    share_denominator(theory, &then, &otherwise);
  return lowest_terms(theory, choose(theory, condition, then.numerator, otherwise.numerator),
                      choose(theory, condition, then.denominator, otherwise.denominator));
}

static linear_form cross_difference(arithmetic *theory, quantity a, quantity b) {
  share_denominator(theory, &a, &b);
  return combine(theory, a.numerator, 1, b.numerator, -1);
}

wire quantity_at_least(arithmetic *theory, quantity a, quantity b) {
  return not_negative(theory, cross_difference(theory, a, b));
}

wire quantity_equal(arithmetic *theory, quantity a, quantity b) {
  linear_form difference = cross_difference(theory, a, b);
  wire at_least = not_negative(theory, difference);
  return circuit_and(theory->logic, at_least, not_negative(theory, scale(theory, difference, -1)));
}
