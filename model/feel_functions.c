#include "model/feel_functions.h"

#include "model/date.h"
#include "model/decimal128.h"

enum { MONTHS_A_YEAR = 12 };

rational feel_power(const rational *operands, size_t count) {
  (void)count;
  return decimal128_power(operands[0], operands[1]);
}

rational feel_sqrt(const rational *operands, size_t count) {
  (void)count;
  return decimal128_power(operands[0], rational_from_steps(5, 1));
}

rational feel_exp(const rational *operands, size_t count) {
  (void)count;
  return decimal128_exp(operands[0]);
}

rational feel_log(const rational *operands, size_t count) {
  (void)count;
  return decimal128_log(operands[0]);
}

/* False unless it is a whole number of a size that the calendar has a use for. */
static bool as_whole(rational number, int *whole) {
  number = rational_reduce(number);
  *whole = (int)number.numerator;
  return number.denominator == 1 && int128_abs(number.numerator) <= LAST_DAY;
}

static bool as_parts(rational date, date_parts *parts) {
  int day;
  if (!as_whole(date, &day) || day < FIRST_DAY)
    return false;
  *parts = date_split(day);
  return true;
}

rational feel_year(const rational *operands, size_t count) {
  (void)count;
  date_parts date;
  return as_parts(operands[0], &date) ? rational_of(date.year) : RATIONAL_UNDEFINED;
}

rational feel_month(const rational *operands, size_t count) {
  (void)count;
  date_parts date;
  return as_parts(operands[0], &date) ? rational_of(date.month) : RATIONAL_UNDEFINED;
}

rational feel_day(const rational *operands, size_t count) {
  (void)count;
  date_parts date;
  return as_parts(operands[0], &date) ? rational_of(date.day) : RATIONAL_UNDEFINED;
}

rational feel_day_of_year(const rational *operands, size_t count) {
  (void)count;
  date_parts date;
  int64_t first;
  return as_parts(operands[0], &date) && date_join((date_parts){date.year, 1, 1}, &first)
             ? rational_subtract(operands[0], rational_of(first - 1))
             : RATIONAL_UNDEFINED;
}

rational feel_date(const rational *operands, size_t count) {
  (void)count;
  enum { LAST_YEAR = 9999, FEEL_LAST_YEAR = 999999999 };
  date_parts date;
  int64_t day;
  rational year = rational_reduce(operands[0]);
  if (year.denominator == 1 && (year.numerator < 1 || year.numerator > LAST_YEAR) &&
      int128_abs(year.numerator) <= FEEL_LAST_YEAR)
    return RATIONAL_OVERFLOW;
  return as_whole(operands[0], &date.year) && as_whole(operands[1], &date.month) &&
                 as_whole(operands[2], &date.day) && date_join(date, &day)
             ? rational_of(day)
             : RATIONAL_UNDEFINED;
}

static int month_number(date_parts date) { return date.year * MONTHS_A_YEAR + date.month - 1; }

rational feel_add_months(const rational *operands, size_t count) {
  (void)count;
  enum { SHORTEST_MONTH = 28 };
  date_parts date;
  int months;
  if (!as_parts(operands[0], &date) || !as_whole(operands[1], &months))
    return RATIONAL_UNDEFINED;
  months += month_number(date);
  date = (date_parts){months / MONTHS_A_YEAR, months % MONTHS_A_YEAR + 1, date.day};
  int64_t day;
  while (!date_join(date, &day))
    if (--date.day < SHORTEST_MONTH)
      return RATIONAL_UNDEFINED;
  return rational_of(day);
}

rational feel_months_between(const rational *operands, size_t count) {
  (void)count;
  date_parts from, to;
  if (!as_parts(operands[0], &from) || !as_parts(operands[1], &to))
    return RATIONAL_UNDEFINED;
  int months = month_number(to) - month_number(from);
  return rational_of(months - (months > 0 && to.day < from.day) +
                     (months < 0 && to.day > from.day));
}
