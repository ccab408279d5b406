#include "model/date.h"

#include <assert.h>

/* libc's conversions take a lock, which would let one thread at a time read records. These count
   years from March, so that a leap day comes last: Hinnant, "chrono-Compatible Low-Level Date
   Algorithms". */
enum { DAYS_IN_400_YEARS = 146097, DAYS_BEFORE_1970 = 719468, LAST_YEAR = 9999 };

static const char FORM[] = "0000-00-00";

bool looks_like_date(slice text) {
  if (text.size != strlen(FORM))
    return false;
  for (size_t i = 0; i < text.size; i++)
    if (FORM[i] == '-' ? text.start[i] != '-' : text.start[i] < '0' || text.start[i] > '9')
      return false;
  return true;
}

static int field(slice text, size_t start, size_t size) {
  int number = 0;
  for (size_t i = start; i < start + size; i++)
    number = 10 * number + (text.start[i] - '0');
  return number;
}

static int days_before_year(int year) { return 365 * year + year / 4 - year / 100 + year / 400; }
static int days_before_month(int month) { return (153 * month + 2) / 5; }

bool date_join(date_parts parts, int64_t *day) {
  *day = 0;
  if (parts.year < 1 || parts.year > LAST_YEAR || parts.month < 1 || parts.month > 12 ||
      parts.day < 1 || parts.day > 31)
    return false;
  *day = days_before_year(parts.year - (parts.month < 3)) +
         days_before_month((parts.month + 9) % 12) + parts.day - 1 - DAYS_BEFORE_1970;
  /* February 30 has become a day of March. */
  return parts.day <= 28 || date_split(*day).day == parts.day;
}

bool date_from_text(slice text, int64_t *day) {
  return looks_like_date(text) &&
         date_join((date_parts){field(text, 0, 4), field(text, 5, 2), field(text, 8, 2)}, day);
}

date_parts date_split(int64_t day) {
  assert(day >= FIRST_DAY && day <= LAST_DAY);
  int days = (int)day + DAYS_BEFORE_1970;
  int year = (int)(400 * (int64_t)(days + 2) / DAYS_IN_400_YEARS);
  year -= days_before_year(year) > days;
  days -= days_before_year(year);
  int month = (5 * days + 2) / 153;
  return (date_parts){year + (month >= 10), (month + 2) % 12 + 1,
                      days - days_before_month(month) + 1};
}

static void put_field(char *end, int number) {
  for (; number; number /= 10)
    *--end = (char)('0' + number % 10);
}

short_text date_text(int64_t day) {
  date_parts parts = date_split(day);
  short_text written = {0};
  memcpy(written.text, FORM, sizeof FORM);
  put_field(written.text + 4, parts.year);
  put_field(written.text + 7, parts.month);
  put_field(written.text + 10, parts.day);
  return written;
}
