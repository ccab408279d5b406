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

bool date_from_text(slice text, int64_t *day) {
  if (!looks_like_date(text))
    return false;
  int month = field(text, 5, 2) - 1, day_of_month = field(text, 8, 2);
  struct tm parts = {
      .tm_year = field(text, 0, 4) - TM_YEAR_ZERO, .tm_mon = month, .tm_mday = day_of_month};
  *day = timegm(&parts) / SECONDS_A_DAY;
  /* timegm carries February 30 over into March. */
  return parts.tm_mon == month && parts.tm_mday == day_of_month && *day >= FIRST_DAY;
}

short_text date_text(int64_t day) {
  assert(day >= FIRST_DAY && day <= LAST_DAY);
  struct tm parts;
  gmtime_r(&(time_t){day * SECONDS_A_DAY}, &parts);
  short_text written;
  snprintf(written.text, sizeof written.text, "%04hd-%02hhd-%02hhd",
           (short)(parts.tm_year + TM_YEAR_ZERO), (char)(parts.tm_mon + 1), (char)parts.tm_mday);
  return written;
}
