#include "io/read/spec/rules/quantity.h"

#include <strings.h>

#include "io/read/spec/rules/vocabulary.h"
#include "model/date.h"

/* Where a sum has one of these, a comma never marks decimals. */
#define POINT_CURRENCIES "$,£,¥,￥,₹,₩,US$,A$,C$,HK$,NZ$,USD,GBP,JPY,CNY,RMB,INR,AUD,元"
#define CURRENCIES POINT_CURRENCIES ",€,₽,₺,₪,R$,EUR,CHF,CAD,SEK,NOK,DKK,PLN,BRL"

static const char *past_spaces(const char *text) { return text + strspn(text, " "); }

bool take_phrase(cell_cursor *at, const char *phrases) {
  const char *start = past_spaces(at->next);
  size_t longest = 0;
  /* Most places in most cells start no phrase, as their first byte shows. */
  char other_case = (char)(is_ascii_letter(*start) ? *start ^ ('a' - 'A') : 0);
  if (!strpbrk(phrases, (char[]){*start, other_case, 0}))
    return false;
  for (slice rest = slice_of(phrases), phrase; slice_split(&rest, ',', &phrase);)
    if (phrase.size > longest && strncasecmp(start, phrase.start, phrase.size) == 0 &&
        !(is_ascii_letter(start[phrase.size - 1]) && is_ascii_letter(start[phrase.size])))
      longest = phrase.size;
  if (longest > 0)
    at->next = start + longest;
  return longest > 0;
}

static bool phrase_follows(cell_cursor at, const char *phrases) {
  return take_phrase(&at, phrases);
}

bool is_currency(slice unit) { return is_among(unit, CURRENCIES); }

bool is_usual_unit(const char *text) {
  slice unit = slice_of(text);
  if (unit.size > 2 && strchr("([", *text) && strchr(")]", text[unit.size - 1]))
    unit = (slice){text + 1, unit.size - 2};
  return is_currency(unit) ||
         is_among(unit, "%,kg,g,lb,km,m,cm,mm,mi,km/h,mph,ml,°C,°F,ms,s,sec,min,h,hours,days,"
                        "weeks,months,years,yrs,pcs,MB,GB,kWh");
}

static slice singular(slice unit) {
  return (slice){unit.start, unit.size - (unit.size > 2 && unit.start[unit.size - 1] == 's')};
}

bool same_unit(slice a, slice b) {
  a = singular(a);
  b = singular(b);
  return a.size == b.size && (a.size == 0 || strncasecmp(a.start, b.start, a.size) == 0);
}

/* Notes the text from `start` up to the cursor as the unit. */
static bool share_unit(cell_cursor *at, const char *start) {
  slice unit = slice_trim((slice){start, (size_t)(at->next - start)});
  if (at->unit.size == 0)
    at->unit = unit;
  return unit.size == 0 || same_unit(unit, at->unit);
}

/* Takes a word of a unit: none that says something of the range. */
static bool take_unit_word(cell_cursor *at) {
  static const char keywords[] = "to,and,or,but,not,through,thru,until,plus,max,maximum,minimum,up,"
                                 "upward,upwards,onward,onwards,over,above,under,below,old,of age,"
                                 "inclusive,incl,exclusive,excl,excluding,except,more,less";
  static const char signs[] = "≤,≥,…,至,到,及,或,以";
  cell_cursor word = {.next = past_spaces(at->next)};
  const char *start = word.next;
  if (phrase_follows(word, keywords))
    return false;
  while (!strchr(" 0123456789.,;:-~+&()[]<>=", *word.next) && !phrase_follows(word, signs))
    word.next++;
  if (word.next == start)
    return false;
  bool power = word.next[-1] == 'm' && (*word.next == '2' || *word.next == '3');
  at->next = word.next + power;
  return true;
}

bool take_unit(cell_cursor *at) {
  const char *start = at->next;
  while (take_unit_word(at))
    continue;
  bool shared = share_unit(at, start);
  if (at->next > start && at->next[0] == '.' && at->next[1] != '.')
    at->next++;
  take_phrase(at, "old,of age");
  return shared;
}

/* "m" and "b" are magnitudes only in a sum of money; elsewhere they are metres, bytes and so on. */
static unsigned take_magnitude(cell_cursor *at, const numeral *number) {
  static const struct {
    const char *words, *in_money;
    unsigned exponent;
  } magnitudes[] = {{"k,thousand", "", 3},          {"万", "", 4},
                    {"lakh,lakhs", "", 5},          {"million,millions,mio,mln,mn", "m,mm", 6},
                    {"crore,crores", "cr", 7},      {"亿", "", 8},
                    {"billion,billions,bn", "b", 9}};
  const char *letter = past_spaces(at->next);
  for (size_t i = 0; i < COUNT_OF(magnitudes); i++) {
    cell_cursor after = *at;
    bool found = take_phrase(&after, magnitudes[i].words);
    bool money = is_currency(at->unit);
    if (!found && take_phrase(&after, magnitudes[i].in_money))
      found = money || phrase_follows(after, CURRENCIES) ||
              (*letter == 'M' && after.next == letter + 1);
    if (!found)
      continue;
    bool large =
        !rational_failed(number->value) && rational_compare(number->value, rational_of(1000)) >= 0;
    if (*letter == 'K' && !money && (letter > at->next || large))
      at->ambiguity = "its K may mean kelvins or thousands; write k for thousands, or move the "
                      "unit into the heading";
    at->next = after.next;
    return magnitudes[i].exponent;
  }
  return 0;
}

static bool take_sign(cell_cursor *at) {
  if (take_phrase(at, "-"))
    return true;
  take_phrase(at, "+");
  return false;
}

/* "2027-03-01", as its day. */
static bool take_date(cell_cursor *at, numeral *number) {
  const char *start = past_spaces(at->next);
  slice text = {start, strnlen(start, strlen("2027-03-01"))};
  int64_t day;
  if (!looks_like_date(text) || is_ascii_digit(start[text.size]) || !date_from_text(text, &day))
    return false;
  *number = (numeral){.value = rational_of(day)};
  at->next = start + text.size;
  at->dates++;
  return true;
}

bool take_quantity(cell_cursor *at, amount *taken) {
  numeral *number = &taken->number;
  taken->magnitude = 0;
  if (take_date(at, number))
    return true;
  at->numbers++;
  bool negative = take_sign(at);
  const char *start = at->next;
  if (take_phrase(at, CURRENCIES)) {
    if (!share_unit(at, start))
      return false;
    negative = negative || take_sign(at);
  }
  at->next = past_spaces(at->next);
  if (!take_numeral(&at->next, number))
    return false;
  taken->magnitude = take_magnitude(at, number);
  if (!take_unit(at))
    return false;
  if (number->ambiguous && number->decimal_mark == ',' && is_among(at->unit, POINT_CURRENCIES)) {
    numeral_scale(number, 3);
    *number = (numeral){number->value, .decimal_mark = '.', .grouped = true};
  }
  if (taken->magnitude > 0)
    numeral_scale(number, taken->magnitude);
  if (negative)
    number->value = rational_negate(number->value);
  return true;
}
