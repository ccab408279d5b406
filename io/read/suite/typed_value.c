#include "io/read/suite/typed_value.h"

#include <strings.h>

#include "io/syntax/scanner.h"
#include "model/date.h"
#include "model/test_values.h"

cm_status read_signed_numeral(arena *scratch, slice text, numeral *number, bool *read) {
  char ascii[64] = {0};
  const char *next = ascii;
  text = slice_trim(text);
  size_t size = 0;
  for (; size < MIN(text.size, sizeof ascii - 1) && !(text.start[size] & 0x80); size++)
    ascii[size] = text.start[size];
  if (size < text.size)
    NEED(next = syntax_copy(scratch, text));
  bool negative = *next == '-';
  next += negative || *next == '+';
  *read = take_numeral(&next, number) && !*next && !rational_failed(number->value) &&
          number->decimals <= RATIONAL_DIGITS;
  if (*read && negative)
    number->value = rational_negate(number->value);
  return CM_OK;
}

static bool fits(const value_domain *domain, const numeral *number) {
  int64_t step;
  return domain && domain_step(domain, number->value, &step);
}

cm_status read_number_in(arena *scratch, slice text, const value_domain *domain, bool any,
                         numeral *number, bool *read) {
  TRY(read_signed_numeral(scratch, text, number, read));
  if (!*read)
    return CM_OK;
  /* Where we would write three decimal places ourselves, they stand after a point. */
  bool as_we_write = number->decimal_mark == '.' &&
                     (!domain || domain->open || domain->decimals >= number->decimals);
  if (!number->ambiguous || as_we_write) {
    *read = any || fits(domain, number);
    return CM_OK;
  }
  numeral thousands = *number;
  numeral_scale(&thousands, 3);
  *read = fits(domain, number) != fits(domain, &thousands);
  if (fits(domain, &thousands))
    *number = thousands;
  return CM_OK;
}

static bool day_of(const unsigned parts[3], size_t year, size_t month, int64_t *day) {
  return date_join((date_parts){(int)parts[year], (int)parts[month], (int)parts[3 - year - month]},
                   day);
}

/* From 1; or 0. Any three letters or more of its English name will do. */
static int month_named(slice word) {
  static const char *const months[] = {"january",   "february", "march",    "april",
                                       "may",       "june",     "july",     "august",
                                       "september", "october",  "november", "december"};
  for (size_t i = 0; word.size >= 3 && i < COUNT_OF(months); i++)
    if (!strncasecmp(months[i], word.start, word.size))
      return (int)i + 1;
  return 0;
}

/* As in 13-Mar-2028 and March 13, 2028. */
static bool read_named_month(slice text, int64_t *day) {
  scanner rest = {.rest = text};
  date_parts parts = {0};
  for (int i = 0; i < 3; i++) {
    slice word;
    int64_t number;
    if (!scan_word(&rest, &word))
      return false;
    if (word.size > 4 || !slice_to_integer(word, &number))
      parts.month = month_named(word);
    else
      *(word.size == 4 ? &parts.year : &parts.day) = (int)number;
    while (scan_symbol(&rest, "-") || scan_symbol(&rest, ",") || scan_symbol(&rest, ".")) {
    }
  }
  return scan_end(&rest) && date_join(parts, day);
}

/* Reads three numbers with one mark between them. Returns the place of the year, else -1. */
static int split_date(slice text, unsigned parts[3], char *mark) {
  int year = -1;
  size_t at = 0;
  for (int i = 0; i < 3; i++) {
    size_t start = at;
    for (parts[i] = 0; at < text.size && at - start < 4 && is_ascii_digit(text.start[at]); at++)
      parts[i] = 10 * parts[i] + (unsigned)(text.start[at] - '0');
    if (at - start == 4 && year < 0 && i != 1)
      year = i;
    else if (at == start || at - start > 2)
      return -1;
    if (i == 0 && at < text.size && strchr("-/.", text.start[at]))
      *mark = text.start[at];
    if (i < 2 && (at == text.size || text.start[at++] != *mark))
      return -1;
  }
  if (at < text.size && !strchr("T ", text.start[at++]))
    return -1;
  while (at < text.size && strchr("0:.Z", text.start[at]))
    at++;
  return at == text.size ? year : -1;
}

/* How many different days the text may mean. */
static unsigned count_readings(slice text, int64_t *day) {
  unsigned parts[3];
  char mark = 0;
  int year = split_date(slice_trim(text), parts, &mark);
  if (year <= 0)
    return year == 0 ? day_of(parts, 0, 1, day) : read_named_month(text, day);
  bool day_first = day_of(parts, 2, 1, day);
  if (mark == '.' || parts[0] == parts[1])
    return day_first;
  int64_t other;
  bool month_first = day_of(parts, 2, 0, &other);
  *day = month_first ? other : *day;
  return (unsigned)day_first + month_first;
}

bool read_date(slice text, int64_t *day) {
  *day = 0;
  return date_from_text(text, day) || count_readings(text, day) == 1;
}

static void put_end(buffer *out, const value_domain *domain, const char *words, int64_t step) {
  buffer_text(out, out->size ? " and " : "; it must be ");
  buffer_text(out, words);
  put_value(out, NULL, domain->type, domain, rational_from_steps(step, domain->decimals));
}

static const char *declaration_hint(arena *arena, const value_domain *domain) {
  buffer hint = {.arena = arena};
  int64_t low = domain->declared.low, high = domain->declared.high;
  if (domain->whole)
    buffer_text(&hint, "; it must be whole");
  if (low > NO_LOW_END)
    put_end(&hint, domain, low & 1 ? "over " : "at least ", low >> 1);
  if (high < NO_HIGH_END)
    put_end(&hint, domain, high & 1 ? "under " : "at most ", (high + 1) >> 1);
  return buffer_string(&hint) ? hint.bytes : "";
}

static const char *range_hint(arena *arena, const value_domain *domain, rational value) {
  if (domain->open && !domain_admits(domain, value))
    return declaration_hint(arena, domain);
  buffer hint = {.arena = arena};
  buffer_text(&hint, "; it runs from ");
  put_value(&hint, NULL, domain->type, domain, domain_value(domain, domain->low));
  buffer_text(&hint, " to ");
  put_value(&hint, NULL, domain->type, domain, domain_value(domain, domain->high));
  if (domain->type == TYPE_NUMBER)
    buffer_format(&hint, " in steps of %s", steps_text(1, domain->decimals).text);
  return buffer_string(&hint) ? hint.bytes : "";
}

const char *typed_value_hint(arena *arena, term_type type, const value_domain *domain,
                             const char *text) {
  numeral number;
  int64_t day = 0;
  bool read = false;
  if (type == TYPE_DATE) {
    unsigned readings = count_readings(slice_of(text), &day);
    if (readings != 1)
      return readings ? "; its day and month may be either way round, so write it as 2027-03-01"
                      : "; write a day of the calendar, as in 2027-03-01";
  } else if (read_signed_numeral(arena, slice_of(text), &number, &read) != CM_OK || !read) {
    return "; write a number";
  } else if (number.ambiguous && !(domain && domain->decimals >= 3 && number.decimal_mark == '.')) {
    return "; its mark may part thousands or decimals, so write the number plainly";
  }
  return domain ? range_hint(arena, domain, type == TYPE_DATE ? rational_of(day) : number.value)
                : "";
}
