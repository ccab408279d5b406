/* The unit, the step and the range of an input that is a number. */
#include "io/read/spec/rules/evidence.h"
#include "io/read/spec/rules/quantity.h"
#include "io/read/spec/rules/vocabulary.h"
#include "model/date.h"

/* The numerals of all tests, two to each; NULL for the end that a range lacks. */
static const numeral *numeral_at(const input_evidence *seen, size_t index) {
  const unary_test *test = seen->tests.items[index / 2];
  return index % 2 ? test->high.number : test->low.number;
}

static bool in_steps(const numeral *number, unsigned decimals, int64_t *steps) {
  rational rounded = rational_round(number->value, decimals);
  int128 limit = power_of_ten(INPUT_DIGITS);
  if (rational_failed(rounded) || rounded.numerator <= -limit || rounded.numerator >= limit)
    return false;
  *steps = (int64_t)rounded.numerator;
  return true;
}

cm_status number_values(const input_evidence *seen, const unary_test *test, step_interval *halves) {
  unsigned decimals = seen->input->decimals;
  *halves = ALL_HALF_STEPS;
  if (decimals >= INPUT_DIGITS ||
      (test->low.number && !in_steps(test->low.number, decimals, &halves->low)) ||
      (test->high.number && !in_steps(test->high.number, decimals, &halves->high)))
    return refuse(seen->table->job, table_line(seen->table, test->line),
                  "the values of '%s' are past the limit of %d digits; round them",
                  seen->input->name, INPUT_DIGITS);
  if (test->low.number)
    halves->low = 2 * halves->low + test->low.open;
  if (test->high.number)
    halves->high = 2 * halves->high - test->high.open;
  return CM_OK;
}

static cm_status number_steps(const input_evidence *seen, const unary_test *test,
                              step_interval *steps) {
  TRY(number_values(seen, test, steps));
  *steps = whole_steps(*steps);
  return CM_OK;
}

static cm_status require_numbers(const input_evidence *seen) {
  for (size_t i = 0; i < seen->tests.count; i++) {
    const unary_test *test = seen->tests.items[i];
    location where = table_line(seen->table, test->line);
    if (test->ambiguity)
      return invalid(seen->table->job, where, "%s", test->ambiguity);
    if (!test->low.number && !test->high.number)
      return invalid_about(
          seen->table->job, "", where, ABOUT({"cell", test->value, NULL}),
          "'%s' is a number, but '%s' is no number or range%s", seen->input->name, test->value,
          stock_phrase_of(test->value) || is_cross(test->value)
              ? "; write - for any"
              : "; if its entries are names, put those that look like ranges in quotes");
    if (test->dated != seen->input->dated)
      return invalid(seen->table->job, where,
                     "'%s' has both dates and numbers; write each date as year-month-day",
                     seen->input->name);
  }
  return CM_OK;
}

/* A bare number may stand beside a currency, or beside the unit that the heading names. Beside 10%
   it might be a fraction. */
static bool may_be_left_out(const input_evidence *seen, const char *unit) {
  const char *brackets = strpbrk(seen->input->name, "([");
  return is_currency(slice_of(unit)) || (*unit != '%' && brackets && strcasestr(brackets, unit));
}

static cm_status require_one_unit(const input_evidence *seen) {
  const char *unit = "";
  for (size_t i = 0; i < seen->tests.count && !*unit; i++)
    unit = seen->tests.items[i]->unit;
  for (size_t i = 0; i < seen->tests.count; i++) {
    const unary_test *test = seen->tests.items[i];
    const numeral *last = test->high.number ? test->high.number : test->low.number;
    bool excused = last->value.numerator == 0 || declares(seen, i) || may_be_left_out(seen, unit);
    if (!same_unit(slice_of(test->unit), slice_of(unit)) && (*test->unit || !excused))
      return invalid(seen->table->job, table_line(seen->table, test->line),
                     "the numbers of '%s' differ in their unit, '%s' and '%s'; use one throughout",
                     seen->input->name, unit, test->unit);
  }
  return CM_OK;
}

/* The point of "1.250" marks decimals, unless the column suggests that it parts thousands: by a
   decimal comma, by three zeros, or by a whole number as large as 999. A plain "0.5" settles it. */
static cm_status reject_ambiguous_point(const input_evidence *seen) {
  size_t doubted = SIZE_MAX;
  bool thousands = false, decimals = false;
  for (size_t i = 0; i < 2 * seen->tests.count; i++) {
    const numeral *number = numeral_at(seen, i);
    if (!number || rational_failed(number->value))
      continue;
    if (number->ambiguous) {
      doubted = MIN(doubted, i / 2);
      thousands |= rational_decimals(number->value) == 0;
    } else {
      thousands |= number->decimal_mark == ',' ||
                   (!number->decimal_mark && rational_compare(number->value, rational_of(100)) > 0);
      decimals |= number->decimal_mark == '.';
    }
  }
  if (doubted == SIZE_MAX || !thousands || decimals)
    return CM_OK;
  return invalid(seen->table->job, table_line(seen->table, seen->tests.items[doubted]->line),
                 "the point in this number of '%s' may mark thousands or decimals; leave it out, "
                 "or write another number of decimal places",
                 seen->input->name);
}

/* As many places as the table has; one more where a value must fit between two of its numbers. */
static cm_status infer_step(input_evidence *seen) {
  table_input *input = seen->input;
  for (size_t i = 0; i < 2 * seen->tests.count; i++) {
    const numeral *number = numeral_at(seen, i);
    input->decimals = MAX(input->decimals, number ? number->decimals : 0);
    input->padded_digits = MAX(input->padded_digits, number ? number->padded_digits : 0);
  }
  bool finer = false;
  for (size_t i = 0; i < seen->tests.count; i++) {
    const unary_test *test = seen->tests.items[i];
    step_interval values;
    TRY(number_steps(seen, test, &values));
    finer |= test->low.open && test->high.open && values.low == values.high + 1 && !test->dated;
  }
  input->decimals += finer;
  if (input->decimals > 0 || input->padded_digits > INPUT_DIGITS)
    input->padded_digits = 0;
  return CM_OK;
}

/* From a year before the table's first date to a year after its last. */
static step_interval span_of_days(const input_evidence *seen) {
  enum { YEAR = 365 };
  step_interval used = {LAST_DAY, FIRST_DAY};
  for (size_t i = 0; i < 2 * seen->tests.count; i++) {
    const numeral *day = numeral_at(seen, i);
    used.low = day ? MIN(used.low, (int64_t)day->value.numerator) : used.low;
    used.high = day ? MAX(used.high, (int64_t)day->value.numerator) : used.high;
  }
  if (used.low > used.high)
    return (step_interval){0, YEAR};
  return (step_interval){MAX(used.low - YEAR, FIRST_DAY), MIN(used.high + YEAR, LAST_DAY)};
}

/* An end that is not declared lies well past the table's numbers. But a table that never goes
   below zero is taken to start there, and a code never gains a digit. */
static cm_status infer_range(input_evidence *seen) {
  table_input *input = seen->input;
  step_interval used = {1, 1}, declared = {INT64_MAX, INT64_MIN};
  for (size_t i = 0; i < seen->tests.count; i++) {
    const unary_test *test = seen->tests.items[i];
    step_interval values;
    TRY(number_steps(seen, test, &values));
    if (declares(seen, i))
      declared = (step_interval){MIN(declared.low, values.low), MAX(declared.high, values.high)};
    used.low = MIN(used.low, test->low.number ? values.low + 1 : values.high + test->high.open);
    used.high = MAX(used.high, test->high.number ? values.high + test->high.open
                                                 : values.low - test->low.open);
  }
  const int64_t furthest = (int64_t)power_of_ten(INPUT_DIGITS) - 1;
  int64_t last_code = (int64_t)power_of_ten(input->padded_digits) - 1;
  input->range.low = used.low > 0 ? 0 : MAX(2 * used.low - 10, -furthest);
  input->range.high = MIN(MAX(2 * used.high, 10), furthest);
  if (used.high <= last_code)
    input->range.high = MIN(input->range.high, last_code);
  if (input->dated)
    input->range = span_of_days(seen);
  input->low_assumed = !is_declared(input) || declared.low < -furthest;
  input->high_assumed = !is_declared(input) || declared.high > furthest;
  input->range.low = input->low_assumed ? input->range.low : declared.low;
  input->range.high = input->high_assumed ? input->range.high : declared.high;
  if (input->range.low > input->range.high)
    return invalid(seen->table->job, table_line(seen->table, input->line),
                   "a range of '%s' is empty; put its lower end first", input->name);
  if (input->range.low < 0)
    input->padded_digits = 0;
  return CM_OK;
}

cm_status infer_numbers(input_evidence *seen) {
  if (!seen->input->derived)
    seen->input->dated = seen->tests.count > 0 && seen->tests.items[0]->dated;
  TRY(require_numbers(seen));
  TRY(require_one_unit(seen));
  TRY(reject_ambiguous_point(seen));
  TRY(infer_step(seen));
  return infer_range(seen);
}
