/* Those of FEEL's functions that have no exact form in a dataflow graph. Each is null where an
   operand is, and where FEEL has no value for it. */
#pragma once

#include "model/dataflow.h"

/* Of a base and an exponent. */
opaque_function feel_power;

/* Of a number. */
opaque_function feel_sqrt, feel_exp, feel_log;

/* Of a date. */
opaque_function feel_year, feel_month, feel_day, feel_day_of_year;

/* Of a year, a month and a day. A year that FEEL has and model/date.h lacks is an overflow. */
opaque_function feel_date;

/* Of a date and a number of months. A day that the new month lacks becomes its last. */
opaque_function feel_add_months;

/* The whole months from one date to another. */
opaque_function feel_months_between;
