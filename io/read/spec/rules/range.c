/* Numbers and ranges in a table's cells: FEEL's forms, and in a spreadsheet those that people
   type, such as "18-64", "65+" or "under $1000". */
#include <ctype.h>
#include <strings.h>

#include "io/read/spec/rules/rule_table.h"

typedef struct cursor {
  rule_table *table;
  const char *next; /* in a copy that has ASCII punctuation */
  const char *name; /* of the condition, likewise; or "" */
  const char *unit;
  const char *unclear; /* a number whose only mark may mark thousands or decimals */
  cm_status status;
} cursor;

typedef struct phrase {
  const char *text;
  bool upper, open; /* the end of a range that it states */
} phrase;

static const phrase before_number[] = {
    {"<=", true, false},        {">=", false, false},     {"<", true, true},
    {">", false, true},         {"≤", true, false},       {"≥", false, false},
    {"at least", false, false}, {"at most", true, false}, {"up to", true, false}};

enum { FEEL_PHRASES = 4, SIGN_PHRASES = 6 }; /* the first of those before a number */

/* As in "over 5", "more than 5" and "5 or more". */
static const phrase directions[] = {
    {"over", false, true},    {"above", false, true},  {"more", false, true},
    {"greater", false, true}, {"higher", false, true}, {"older", false, true},
    {"under", true, true},    {"below", true, true},   {"less", true, true},
    {"fewer", true, true},    {"lower", true, true},   {"younger", true, true}};

bool starts_with_direction(scanner text) {
  for (size_t i = 0; i < COUNT_OF(directions); i++)
    if (scan_keyword(&text, directions[i].text))
      return true;
  return false;
}

static bool take(cursor *at, const char *text) {
  const char *start = at->next + strspn(at->next, " ");
  size_t size = strlen(text);
  if (strncasecmp(start, text, size) != 0)
    return false;
  at->next = start + size;
  return true;
}

static const phrase *take_phrase(cursor *at, const phrase *phrases, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (take(at, phrases[i].text))
      return &phrases[i];
  return NULL;
}

/* Whether the digits are in groups of three, set off by `mark`. */
static bool is_grouped(slice digits, char mark) {
  for (size_t i = 0; i < digits.size; i++)
    if ((digits.size - i) % 4 == 0 ? i == 0 || digits.start[i] != mark : !is_digit(digits.start[i]))
      return false;
  return digits.start[0] != '0';
}

/* Rewrites digits with marks among them as a plain number; false if they make none. */
static bool plain_digits(cursor *at, slice typed, buffer *plain) {
  size_t whole = typed.size;
  while (whole > 0 && is_digit(typed.start[whole - 1]))
    whole--;
  char last = whole > 0 ? typed.start[whole - 1] : '\0';
  bool alone = whole == 0 || strspn(typed.start, "0123456789") == whole - 1;
  bool all_thousands = last && is_grouped(typed, last);
  /* Where a sum starts with one of these signs, a comma never marks decimals. */
  bool comma_groups = last == ',' && *at->unit && strstr("$ £ ¥ ￥", at->unit);
  if (all_thousands && alone && !comma_groups && (last == ',' || !at->unclear))
    at->unclear = text_copy(plain->arena, typed);
  bool has_fraction = last && (!all_thousands || (alone && !comma_groups));
  if (!alone && has_fraction &&
      !is_grouped((slice){typed.start, whole - 1}, last == '.' ? ',' : '.'))
    return false;
  for (size_t i = 0; i < typed.size; i++) {
    if (is_digit(typed.start[i]))
      buffer_char(plain, typed.start[i]);
    else if (has_fraction && i == whole - 1)
      buffer_text(plain, i == 0 ? "0." : ".");
  }
  return alone || !at->table->feel;
}

static bool note_unit(cursor *at, slice unit) {
  if (*at->unit)
    return slice_is(unit, at->unit);
  const char *copy = text_copy(at->table->arena, unit);
  at->status = copy ? at->status : CM_NO_MEMORY;
  at->unit = copy ? copy : "";
  return true;
}

static bool take_currency(cursor *at) {
  static const char *const signs[] = {"$", "€", "£", "¥", "￥"};
  for (size_t i = 0; !at->table->feel && i < COUNT_OF(signs); i++)
    if (take(at, signs[i]))
      return note_unit(at, slice_of(signs[i]));
  return true;
}

static bool take_unit(cursor *at) {
  const char *start = at->next + strspn(at->next, " ");
  slice unit = {start, strcspn(start, " 0123456789.,-~+&()[]<>=")};
  bool compares = !strncmp(start, "≤", strlen("≤")) || !strncmp(start, "≥", strlen("≥"));
  if (at->table->feel || unit.size == 0 || compares || slice_is_word(unit, "to") ||
      slice_is_word(unit, "and") || slice_is_word(unit, "or"))
    return true;
  at->next = start + unit.size;
  return note_unit(at, unit);
}

static bool take_number(cursor *at, const char **number) {
  buffer plain = {.arena = at->table->arena};
  if (take(at, "-"))
    buffer_char(&plain, '-');
  if (!take_currency(at))
    return false;
  const char *start = at->next + strspn(at->next, " "), *end = start;
  while (is_digit(*end) || ((*end == '.' || (*end == ',' && end > start)) && is_digit(end[1]) &&
                            (end == start || is_digit(end[-1]))))
    end++;
  if (end == start || !plain_digits(at, (slice){start, (size_t)(end - start)}, &plain))
    return false;
  at->next = end;
  *number = buffer_string(&plain);
  at->status = *number ? at->status : CM_NO_MEMORY;
  return *number && take_unit(at);
}

/* "[1..5)", where an open end may also be a square bracket turned outwards. */
static bool take_interval(cursor *at, match *found) {
  found->low.open = !take(at, "[");
  if (found->low.open && !take(at, "(") && !take(at, "]"))
    return false;
  if (!take_number(at, &found->low.number) || !(take(at, "..") || take(at, ",")) ||
      !take_number(at, &found->high.number))
    return false;
  found->high.open = !take(at, "]");
  return !found->high.open || take(at, ")") || take(at, "[");
}

/* A cell may repeat its condition's name, as in "Age < 18". */
static bool take_name(cursor *at) {
  const char *before = at->next;
  if (*at->name && take(at, at->name) && !isalnum((unsigned char)*at->next))
    return true;
  at->next = before;
  return false;
}

static const phrase *take_sign(cursor *at) {
  if (at->table->feel)
    return take_phrase(at, before_number, FEEL_PHRASES);
  take_name(at);
  const phrase *sign = take_phrase(at, directions, COUNT_OF(directions));
  if (!sign)
    return take_phrase(at, before_number, COUNT_OF(before_number));
  take(at, "than");
  return sign;
}

/* ">= 18", or ">= 18 and < 65". */
static bool take_comparisons(cursor *at, match *found) {
  do {
    const phrase *sign = take_sign(at);
    bound *end = !sign ? NULL : sign->upper ? &found->high : &found->low;
    if (!end || end->number || !take_number(at, &end->number))
      return false;
    end->open = sign->open;
  } while (!at->table->feel && (take(at, "and") || take(at, "&&") || take(at, "&")));
  return true;
}

/* "18 <= Age < 65". */
static bool take_chain(cursor *at, match *found) {
  const char *number;
  if (!take_number(at, &number))
    return false;
  const phrase *sign = take_phrase(at, before_number, SIGN_PHRASES);
  if (!sign || !take_name(at))
    return false;
  *(sign->upper ? &found->low : &found->high) = (bound){number, sign->open};
  return *at->next == '\0' || take_comparisons(at, found);
}

static bool take_between(cursor *at, match *found) {
  return !at->table->feel && (take(at, "between") || take(at, "from")) &&
         take_number(at, &found->low.number) && (take(at, "and") || take(at, "to")) &&
         take_number(at, &found->high.number);
}

/* "18", "18..64", "18-64", "65+" or "65 and over". */
static bool take_plain(cursor *at, match *found) {
  if (!take_number(at, &found->low.number))
    return false;
  found->high = found->low;
  if (at->table->feel)
    return true;
  if (take(at, "+")) {
    found->high.number = NULL;
    return true;
  }
  if (take(at, "or") || take(at, "and")) {
    const phrase *sign = take_phrase(at, directions, COUNT_OF(directions));
    (sign && sign->upper ? &found->low : &found->high)->number = NULL;
    return sign;
  }
  if (!(take(at, "..") || take(at, "-") || take(at, "~") || take(at, "to")))
    return true;
  double low, high;
  return take_number(at, &found->high.number) && slice_to_real(slice_of(found->low.number), &low) &&
         slice_to_real(slice_of(found->high.number), &high) && low <= high;
}

cm_status read_number_match(rule_table *table, const char *text, const table_entry *entry,
                            match *found) {
  static bool (*const forms[])(cursor *, match *) = {take_interval, take_comparisons, take_chain,
                                                     take_between, take_plain};
  uint32_t line = entry->line;
  const char *syntax = syntax_copy(table->arena, slice_of(text));
  const char *name = syntax_copy(table->arena, slice_of(entry->name ? entry->name : ""));
  NEED(syntax && name);
  for (size_t i = 0; i < COUNT_OF(forms); i++) {
    cursor at = {.table = table, .next = syntax, .name = name, .unit = ""};
    *found = (match){.line = line};
    bool whole = forms[i](&at, found) && *at.next == '\0';
    TRY(at.status);
    if (!whole)
      continue;
    if (at.unclear && (strchr(at.unclear, ',') || strcmp(at.unit, "€") == 0))
      return invalid(table->job, table_line(table, line),
                     "the %s in '%s' may mark thousands or decimals; leave it out, or write "
                     "another number of decimal places",
                     strchr(at.unclear, ',') ? "comma" : "point", at.unclear);
    found->unit = at.unit;
    found->value = found->low.number == found->high.number ? text : NULL;
    return CM_OK;
  }
  *found = (match){.unit = "", .line = line};
  return CM_OK;
}
