#include "model/date.h"

#include <assert.h>
#include <stdio.h>
#include <time.h>

enum { SECONDS_A_DAY = 86400, TM_YEAR_ZERO = 1900 };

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
  int64_t number = 0;
  slice_to_integer((slice){text.start + start, size}, &number);
  return (int)number;
}

bool date_join(date_parts parts, int64_t *day) {
  struct tm time = {
      .tm_year = parts.year - TM_YEAR_ZERO, .tm_mon = parts.month - 1, .tm_mday = parts.day};
  *day = timegm(&time) / SECONDS_A_DAY;
  /* timegm carries February 30 over into March. */
  return time.tm_mon == parts.month - 1 && time.tm_mday == parts.day && *day >= FIRST_DAY &&
         *day <= LAST_DAY;
}

bool date_from_text(slice text, int64_t *day) {
  return looks_like_date(text) &&
         date_join((date_parts){field(text, 0, 4), field(text, 5, 2), field(text, 8, 2)}, day);
}

date_parts date_split(int64_t day) {
  assert(day >= FIRST_DAY && day <= LAST_DAY);
  struct tm time;
  gmtime_r(&(time_t){day * SECONDS_A_DAY}, &time);
  return (date_parts){time.tm_year + TM_YEAR_ZERO, time.tm_mon + 1, time.tm_mday};
}

short_text date_text(int64_t day) {
  date_parts parts = date_split(day);
  short_text written;
  snprintf(written.text, sizeof written.text, "%04hd-%02hhd-%02hhd", (short)parts.year,
           (char)parts.month, (char)parts.day);
  return written;
}
