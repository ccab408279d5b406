/* `boundaries(LOW..HIGH)`: both ends, their neighbours inside and outside, and the middle. The
   step is one in the last decimal place that either end has. */
#include "io/read/params/pict.h"
#include "model/input.h"

static cm_status declare_steps(declarations *declared, int64_t steps, unsigned places,
                               bool negative) {
  return declare_value(declared, slice_of(steps_text(steps, places).text), negative);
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
  input range;
  if (!range_from_text(from, to, &range))
    return invalid(declared->job, where,
                   "the ends of a range may have at most %d digits; list the values instead",
                   INPUT_DIGITS);
  int64_t low = range.low, high = range.high;
  if (low > high)
    return invalid(declared->job, where, "the range is empty; write boundaries(%.*s..%.*s)",
                   SLICE_ARGS(to), SLICE_ARGS(from));
  int64_t inside[] = {low, low + 1, low + (high - low) / 2, high - 1, high}, last = low - 1;
  TRY(declare_steps(declared, low - 1, range.decimals, true));
  for (size_t i = 0; i < COUNT_OF(inside); i++)
    if (inside[i] > last && inside[i] <= high)
      TRY(declare_steps(declared, last = inside[i], range.decimals, false));
  return declare_steps(declared, high + 1, range.decimals, true);
}
