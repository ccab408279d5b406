/* Dates of the Gregorian calendar from the year 1 to 9999, as days since 1970-01-01. */
#pragma once

#include "base/text.h"

enum { FIRST_DAY = -719162, LAST_DAY = 2932896 };

typedef struct date_parts {
  int year, month, day; /* each from 1 */
} date_parts;

/* False if there is no such day. */
bool date_join(date_parts parts, int64_t *day);

/* Whether the text has the form 2027-03-01, be there such a day or not. */
bool looks_like_date(slice text);

/* False if the text has another form, or there is no such day. */
bool date_from_text(slice text, int64_t *day);

/* The day must lie from FIRST_DAY to LAST_DAY. */
date_parts date_split(int64_t day);
short_text date_text(int64_t day);
