/* `boundaries(LOW..HIGH)`: both ends, their neighbours inside and outside, and the middle. The
   step is one in the last decimal place that either end has. */
#include <inttypes.h>

#include "io/read/params/pict.h"

/* Sums of two such numbers fit 64 bits. */
enum { MOST_DIGITS = 18 };

static int decimal_places(slice number) {
  const char *point = memchr(number.start, '.', number.size);
  return point ? (int)(number.start + number.size - point - 1) : 0;
}

/* The number in steps of 10^-places. False if it has too many digits. */
static bool to_steps(slice number, int places, int64_t *steps) {
  int padding = places - decimal_places(number), digits = padding;
  *steps = 0;
  for (const char *at = number.start; at < number.start + number.size; at++) {
    if (*at == '-' || *at == '.')
      continue;
    if (*at < '0' || *at > '9' || ++digits > MOST_DIGITS)
      return false;
    *steps = *steps * 10 + (*at - '0');
  }
  while (padding--)
    *steps *= 10;
  if (number.start[0] == '-')
    *steps = -*steps;
  return true;
}

static cm_status declare_steps(declarations *declared, int64_t steps, int places, bool negative) {
  const char *digits = text_format(declared->scratch, "%0*" PRId64, places + 1, imaxabs(steps));
  NEED(digits);
  int whole = (int)strlen(digits) - places;
  const char *text = text_format(declared->scratch, "%s%.*s%s%s", steps < 0 ? "-" : "", whole,
                                 digits, places ? "." : "", digits + whole);
  NEED(text);
  return declare_value(declared, slice_of(text), negative);
}

cm_status pict_read_boundaries(pict_reader *reader, slice text, bool *found) {
  declarations *declared = &reader->declared;
  location where = last_parameter(declared)->where;
  scanner call = {text, where};
  *found = scan_keyword(&call, "boundaries") && scan_symbol(&call, "(");
  if (!*found)
    return CM_OK;
  slice from, to;
  if (!scan_number(&call, &from) || !scan_symbol(&call, "..") || !scan_number(&call, &to) ||
      !scan_symbol(&call, ")") || !scan_end(&call))
    return invalid(declared->job, where,
                   "write the range as in boundaries(18..65) or boundaries(0.00..99.99)");
  int places = MAX(decimal_places(from), decimal_places(to));
  int64_t low, high;
  if (!to_steps(from, places, &low) || !to_steps(to, places, &high))
    return invalid(declared->job, where,
                   "the ends of a range may have at most %d digits; list the values instead",
                   MOST_DIGITS);
  if (low > high)
    return invalid(declared->job, where, "the range is empty; write boundaries(%.*s..%.*s)",
                   SLICE_ARGS(to), SLICE_ARGS(from));
  int64_t inside[] = {low, low + 1, low + (high - low) / 2, high - 1, high}, last = low - 1;
  TRY(declare_steps(declared, low - 1, places, true));
  for (size_t i = 0; i < COUNT_OF(inside); i++)
    if (inside[i] > last && inside[i] <= high)
      TRY(declare_steps(declared, last = inside[i], places, false));
  return declare_steps(declared, high + 1, places, true);
}
