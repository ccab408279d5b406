#include "io/syntax/workbook/number_format.h"

#include <ctype.h>

#include "model/date.h"
#include "model/rational.h"

enum { SHOWN_DIGITS = 15, SECONDS_A_DAY = 86400 };

/* Those of ECMA-376, part 1, 18.8.30, as far as they matter here. */
static const char *built_in_code(int64_t id) {
  static const struct {
    int64_t first, last;
    const char *code;
  } codes[] = {{2, 2, "0.00"}, {4, 4, "0.00"},   {7, 8, "0.00"},  {9, 9, "0%"},  {10, 10, "0.00%"},
               {14, 17, "d"},  {18, 21, "h"},    {22, 22, "d h"}, {27, 31, "d"}, {32, 35, "h"},
               {36, 36, "d"},  {39, 40, "0.00"}, {45, 45, "h"},   {50, 58, "d"}};
  for (size_t i = 0; i < COUNT_OF(codes); i++)
    if (id >= codes[i].first && id <= codes[i].last)
      return codes[i].code;
  return "";
}

/* Past quoted text, a colour or a locale in brackets, or a character that is only shown. */
static const char *past_literal(const char *code) {
  if (strchr("\\_*", *code))
    return code + 1 + (code[1] != '\0');
  const char *close =
      *code == '"' || *code == '[' ? strchr(code + 1, *code == '[' ? ']' : '"') : NULL;
  return close ? close + 1 : code;
}

number_format number_format_of(int64_t id, const char *code) {
  number_format format = {0};
  bool in_fraction = false, months = false;
  code = code ? code : built_in_code(id);
  /* A duration, as in [h]:mm, stays a number of days. */
  if (strcasestr(code, "[h") || strcasestr(code, "general") || strcasestr(code, "e+"))
    return format;
  while (*code && *code != ';') {
    if (past_literal(code) > code) {
      code = past_literal(code);
      continue;
    }
    int letter = tolower((unsigned char)*code++);
    format.date |= letter == 'y' || letter == 'd';
    format.time |= letter == 'h' || letter == 's';
    format.percent |= letter == '%';
    months |= letter == 'm';
    in_fraction |= letter == '.';
    *(in_fraction ? &format.decimals : &format.digits) += letter == '0';
  }
  format.date |= months && !format.time;
  return format;
}

static bool put_moment(buffer *out, rational days, number_format format, bool from_1904) {
  /* Days since 1970 of each calendar's day 0. That of 1900 has a 29 February, its day 60. */
  enum { START_1900 = -25569, START_1904 = -24107, FALSE_LEAP_DAY = 60 };
  rational seconds = rational_round(rational_multiply(days, rational_of(SECONDS_A_DAY)), 0);
  if (rational_failed(seconds) || seconds.numerator < 0 ||
      seconds.numerator / SECONDS_A_DAY > LAST_DAY - (from_1904 ? START_1904 : START_1900))
    return false;
  int64_t day = (int64_t)(seconds.numerator / SECONDS_A_DAY);
  int clock = (int)(seconds.numerator % SECONDS_A_DAY);
  bool dated = format.date || day > 0;
  if (dated)
    buffer_text(
        out, date_text(day + (from_1904 ? START_1904 : START_1900 + (day < FALSE_LEAP_DAY))).text);
  if (format.time || clock > 0)
    buffer_format(out, "%s%02d:%02d:%02d", dated ? "T" : "", clock / 3600, clock / 60 % 60,
                  clock % 60);
  return true;
}

/* A file holds 2.3 as 2.2999999999999998. */
static rational to_shown_digits(rational number) {
  unsigned decimals = rational_decimals(number);
  int128 steps = rational_round(number, decimals).numerator;
  for (steps = steps < 0 ? -steps : steps; decimals > 0 && steps >= power_of_ten(SHOWN_DIGITS);
       steps /= 10)
    decimals--;
  return rational_round(number, decimals);
}

bool put_formatted(buffer *out, slice saved, number_format format, bool from_1904) {
  rational number = rational_from_text(saved);
  if (format.date || format.time)
    return put_moment(out, number, format, from_1904);
  if (format.percent)
    number = rational_multiply(number, rational_of(100));
  if (rational_failed(number)) {
    buffer_add(out, saved.start, saved.size);
    return rational_overflowed(number) && !format.percent;
  }
  number = to_shown_digits(number);
  unsigned decimals = MAX(rational_decimals(number), MIN(format.decimals, SHOWN_DIGITS));
  if (rational_failed(rational_round(number, decimals)))
    decimals = rational_decimals(number);
  decimal_text plain = rational_text(number, decimals);
  if (decimals == 0 && number.numerator >= 0 &&
      MIN(format.digits, SHOWN_DIGITS) > strlen(plain.text))
    buffer_repeat(out, '0', MIN(format.digits, SHOWN_DIGITS) - strlen(plain.text));
  buffer_format(out, "%s%s", plain.text, format.percent ? "%" : "");
  return true;
}
