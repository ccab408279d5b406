#include "io/read/numeral.h"

enum { LONGEST_NUMERAL = 2 * RATIONAL_DIGITS };

static size_t count_digits(const char *text) { return strspn(text, "0123456789"); }

/* Past the digits and the marks among them. A space or an apostrophe can only part thousands. */
static const char *end_of_digits(const char *start) {
  const char *end = start + count_digits(start);
  while (*end && (end > start || *end == '.')) {
    size_t digits = count_digits(end + 1);
    if (strchr(".,", *end) ? digits == 0 : !strchr(" '", *end) || digits != 3)
      break;
    end += 1 + digits;
  }
  return end;
}

/* Whether `mark` parts the digits into thousands; or, as in India, into lakhs. */
static bool is_grouped(slice digits, char mark) {
  size_t lead = count_digits(digits.start);
  if (lead == 0 || lead > 3 || *digits.start == '0')
    return false;
  for (size_t at = lead, group; at < digits.size; at += 1 + group) {
    group = count_digits(digits.start + at + 1);
    bool lakh = group == 2 && mark == ',' && at + 1 + group < digits.size;
    if (digits.start[at] != mark || (group != 3 && !lakh))
      return false;
  }
  return true;
}

/* Finds the decimal mark, which is NULL in a whole number. False if the marks make no number. */
static bool read_marks(slice typed, numeral *taken, const char **point) {
  const char *first = typed.start + count_digits(typed.start), *last = typed.start + typed.size;
  *point = NULL;
  if (first == last)
    return true;
  while (is_ascii_digit(*--last))
    continue;
  bool may_be_point = *last == '.' || *last == ',';
  bool thousands = is_grouped(typed, *last);
  taken->ambiguous = thousands && may_be_point && first == last;
  taken->grouped = first != last || !may_be_point;
  if (thousands && taken->grouped) {
    if (may_be_point)
      taken->decimal_mark = *last == '.' ? ',' : '.';
    return true;
  }
  *point = last;
  taken->decimal_mark = *last;
  slice whole = {typed.start, (size_t)(last - typed.start)};
  return may_be_point && (first == last || (*first != *last && is_grouped(whole, *first)));
}

static size_t exponent_size(const char *text) {
  if (*text != 'e' && *text != 'E')
    return 0;
  size_t before = 1 + (text[1] == '+' || text[1] == '-'), digits = count_digits(text + before);
  return digits > 0 ? before + digits : 0;
}

bool take_numeral(const char **text, numeral *taken) {
  slice typed = {*text, (size_t)(end_of_digits(*text) - *text)};
  const char *point;
  *taken = (numeral){0};
  if (typed.size == 0 || !read_marks(typed, taken, &point))
    return false;
  size_t exponent = exponent_size(typed.start + typed.size), size = 0;
  char plain[LONGEST_NUMERAL];
  for (size_t i = 0; i < typed.size + exponent && size < sizeof plain; i++) {
    if (typed.start + i == point)
      plain[size++] = '.';
    else if (i >= typed.size || is_ascii_digit(typed.start[i]))
      plain[size++] = typed.start[i];
  }
  taken->value = size < sizeof plain ? rational_from_text((slice){plain, size}) : RATIONAL_OVERFLOW;
  *text += typed.size + exponent;
  if (exponent > 0)
    numeral_scale(taken, 0);
  else if (point)
    taken->decimals = (unsigned)(*text - point - 1);
  else if (*typed.start == '0' && typed.size > 1)
    taken->padded_digits = (unsigned)typed.size;
  taken->ambiguous &= exponent == 0;
  return true;
}

void numeral_scale(numeral *number, unsigned exponent) {
  number->value = rational_multiply(number->value, rational_of(power_of_ten(exponent)));
  number->decimals = rational_failed(number->value) ? 0 : rational_decimals(number->value);
  number->padded_digits = 0;
}
