#include "io/read/spec/rules/range.h"

#include <strings.h>

#include "io/read/spec/rules/quantity.h"
#include "io/syntax/scanner.h"
#include "model/input.h"

#define ABOVE "over,above,more,greater,higher,older,larger,longer,exceeding,exceeds,after,later"
#define BELOW "under,below,less,fewer,lower,younger,smaller,shorter,before,earlier"
#define THROUGH "..,...,…,-,~,to,through,thru,至,到"
#define INFINITE "∞,inf,infinity,*"

typedef enum range_side { SIDE_NONE, SIDE_LOW, SIDE_HIGH } range_side;

/* A number, and which end of a range its words make it. */
typedef struct stated_end {
  bool given;
  range_side side;
  bool open;
  amount amount;
} stated_end;

typedef struct range_parse {
  cell_cursor at;
  const char *name; /* of the condition; or "" */
  stated_end low, high;
  bool single; /* one number, in `low` */
} range_parse;

static bool set_side(stated_end *end, range_side side, bool open) {
  end->side = side;
  end->open = open;
  return true;
}

static range_side opposite(range_side side) { return side == SIDE_LOW ? SIDE_HIGH : SIDE_LOW; }

static bool take_symbol(cell_cursor *at, stated_end *end) {
  return (take_phrase(at, "<=,=<,< =,≤,≦,⩽") && set_side(end, SIDE_HIGH, false)) ||
         (take_phrase(at, ">=,=>,> =,≥,≧,⩾") && set_side(end, SIDE_LOW, false)) ||
         (take_phrase(at, "<") && set_side(end, SIDE_HIGH, true)) ||
         (take_phrase(at, ">") && set_side(end, SIDE_LOW, true));
}

static bool take_direction(cell_cursor *at, stated_end *end) {
  return (take_phrase(at, ABOVE ",大于,超过,高于") && set_side(end, SIDE_LOW, true)) ||
         (take_phrase(at, BELOW ",小于,少于,低于,不满,未满") && set_side(end, SIDE_HIGH, true));
}

/* "at least", "less than or equal to", "no more than". */
static bool take_words_before(cell_cursor *at, stated_end *end) {
  if (take_phrase(at, "at least,from,since,min,min.,minimum,minimum of,至少,满"))
    return set_side(end, SIDE_LOW, false);
  if (take_phrase(
          at, "at most,until,till,up to,upto,up to and including,max,max.,maximum,maximum of,至多"))
    return set_side(end, SIDE_HIGH, false);
  cell_cursor ahead = *at;
  bool denied =
      take_phrase(&ahead, "no,not") ||
      (!take_direction(&(cell_cursor){.next = at->next}, end) && take_phrase(&ahead, "不"));
  bool equal = take_phrase(&ahead, "equal to or,equal or,at or,on or");
  if (!take_direction(&ahead, end))
    return false;
  take_phrase(&ahead, "than");
  equal |= take_phrase(&ahead, "or equal to,or equal,等于,或等于");
  *at = ahead;
  return denied ? set_side(end, opposite(end->side), equal) : set_side(end, end->side, !equal);
}

/* "+", "or more", "and under". Before a further number, "and under" belongs to that one. */
static bool take_words_after(cell_cursor *at, stated_end *end) {
  if (take_phrase(at, "+,plus,minimum,up,upward,upwards,onward,onwards,以上,及以上,或以上"))
    return set_side(end, SIDE_LOW, false);
  if (take_phrase(at, "max,max.,maximum,以下,及以下,或以下,以内"))
    return set_side(end, SIDE_HIGH, false);
  cell_cursor ahead = *at;
  stated_end said = {.side = SIDE_LOW};
  if (!take_phrase(&ahead, "or,and,&") ||
      !(take_phrase(&ahead, "up,upward,upwards") || take_direction(&ahead, &said)) ||
      strpbrk(ahead.next, "0123456789"))
    return false;
  *at = ahead;
  return set_side(end, said.side, false);
}

/* A cell may repeat its condition's name, as in "Age < 18", or put a letter for it. */
static bool take_name(range_parse *parse) {
  cell_cursor *at = &parse->at;
  const char *start = at->next + strspn(at->next, " ");
  size_t size = strlen(parse->name);
  if (size == 0 || strncasecmp(start, parse->name, size) != 0)
    size = *start && strchr("xXn?", *start) && start[1] && strchr(" <>", start[1]);
  if (size == 0 || (start[size] && !strchr(" <>=", start[size]) && start[size] != *"≤"))
    return false;
  at->next = start + size;
  return true;
}

static bool take_end(range_parse *parse, stated_end *end) {
  cell_cursor *at = &parse->at;
  *end = (stated_end){.given = true};
  bool named = take_name(parse);
  bool worded = take_symbol(at, end) || take_words_before(at, end);
  if (!worded)
    set_side(end, SIDE_NONE, false);
  if ((named && !worded) || !take_quantity(at, &end->amount))
    return false;
  return worded || !take_words_after(at, end) || take_unit(at);
}

static stated_end *end_at(range_parse *parse, range_side side) {
  return side == SIDE_HIGH ? &parse->high : &parse->low;
}

/* ---- The forms ----------------------------------------------------------------------------- */

/* "18", "< 18", "65+" or "65 and over". */
static bool take_one_end(range_parse *parse) {
  stated_end only;
  if (!take_end(parse, &only))
    return false;
  *end_at(parse, only.side) = only;
  parse->single = only.side == SIDE_NONE;
  return true;
}

static bool take_interval_end(cell_cursor *at, const char *infinite, stated_end *end) {
  if (take_phrase(at, infinite))
    return true;
  end->given = true;
  return take_quantity(at, &end->amount);
}

/* "[1..5)", where an open end may also be a square bracket turned outwards. */
static bool take_interval(range_parse *parse) {
  cell_cursor *at = &parse->at;
  parse->low.open = !take_phrase(at, "[");
  if ((parse->low.open && !take_phrase(at, "(,]")) ||
      !take_interval_end(at, "-∞,-inf,-infinity,*", &parse->low) ||
      !take_phrase(at, THROUGH ",;") || !take_interval_end(at, INFINITE ",+∞,+inf", &parse->high))
    return false;
  parse->high.open = !take_phrase(at, "]");
  return (!parse->high.open || take_phrase(at, "),[")) && take_unit(at) &&
         (parse->low.given || parse->high.given);
}

static bool is_at_most(const amount *a, const amount *b) {
  return rational_failed(a->number.value) || rational_failed(b->number.value) ||
         rational_compare(a->number.value, b->number.value) <= 0;
}

/* "18-64", "between 18 and 64", "18 to under 65" or ">= 18 and < 65". Two plain numbers that fall,
   as in "2024-01", are no range. */
static bool take_two_ends(range_parse *parse) {
  cell_cursor *at = &parse->at;
  bool between = take_phrase(at, "between");
  stated_end first, second;
  if (!take_end(parse, &first))
    return false;
  bool through = take_phrase(at, THROUGH) || (between && take_phrase(at, "and,&"));
  bool joined = through || take_phrase(at, "and,but,&,&&");
  if (!take_end(parse, &second))
    return false;
  take_phrase(at, "inclusive,incl,incl.,(inclusive)");
  bool falls = !through && first.side == SIDE_HIGH;
  parse->low = falls ? second : first;
  parse->high = falls ? first : second;
  if (first.side == SIDE_NONE && second.side == SIDE_NONE)
    return through && is_at_most(&first.amount, &second.amount);
  if (through || (!joined && first.side == SIDE_NONE))
    return first.side != SIDE_HIGH && second.side != SIDE_LOW && (through || !second.open);
  return parse->low.side == SIDE_LOW && parse->high.side == SIDE_HIGH;
}

/* "65..", "65-∞" or "..17". */
static bool take_half_range(range_parse *parse) {
  cell_cursor *at = &parse->at;
  bool rising = !take_phrase(at, "..,...,…");
  stated_end *end = rising ? &parse->low : &parse->high;
  end->given = true;
  if (!take_quantity(at, &end->amount))
    return false;
  cell_cursor ahead = *at;
  if (rising && take_phrase(&ahead, THROUGH) && take_phrase(&ahead, INFINITE)) {
    *at = ahead;
    return true;
  }
  return !rising || take_phrase(at, "..,...,…");
}

/* "18 <= Age < 65". */
static bool take_chain(range_parse *parse) {
  cell_cursor *at = &parse->at;
  stated_end first = {.given = true}, second = {.given = true};
  cell_cursor digits = *at;
  if (!take_quantity(&digits, &first.amount) || !take_symbol(&digits, &first))
    return false;
  *at = digits;
  *end_at(parse, opposite(first.side)) = first;
  if (!take_name(parse))
    return false;
  if (!take_symbol(at, &second))
    return true;
  bool whole = second.side == first.side && take_quantity(at, &second.amount);
  *end_at(parse, second.side) = second;
  return whole;
}

/* ---- The whole cell ------------------------------------------------------------------------ */

/* With ASCII punctuation. The one comma of "[1,5)" parts its ends, and becomes a semicolon. */
static const char *plain_copy(rule_table *table, const char *text) {
  static const char *const dashes[] = {"‐", "‑", "‒", "—", "―", "〜"};
  char *copy = syntax_copy(table->arena, slice_of(text));
  if (!copy)
    return NULL;
  for (size_t i = 0; i < COUNT_OF(dashes); i++)
    for (char *dash; (dash = strstr(copy, dashes[i]));)
      memcpy(dash, " - ", strlen(dashes[i]));
  char *comma = strstr(copy, ", ") ? strstr(copy, ", ") : strchr(copy, ',');
  if (comma && strchr("[(]", *copy) && !strstr(copy, "..") && !strchr(copy, ';') &&
      (comma[1] == ' ' || !strchr(comma + 1, ',')))
    *comma = ';';
  return copy;
}

static cm_status keep_end(rule_table *table, const range_parse *parse, const stated_end *end,
                          const char *text, uint32_t line, endpoint *kept) {
  const numeral *number = &end->amount.number;
  if (!end->given)
    return CM_OK;
  if (number->ambiguous && (number->decimal_mark == ',' || slice_is(parse->at.unit, "€")))
    return invalid_about(table->job, "", table_line(table, line), ABOUT({"cell", text, NULL}),
                         "the %s in '%s' may mark thousands or decimals; leave it out, or write "
                         "another number of decimal places",
                         number->decimal_mark == ',' ? "comma" : "point", text);
  kept->open = end->open;
  NEED(kept->number = arena_copy(table->arena, number, 1, sizeof *number));
  return CM_OK;
}

/* As in "10-50k", which may start at 10 or at 10k. "500-2k" and "0-5k" have one reading. */
static bool may_share_magnitude(const range_parse *parse) {
  amount low = parse->low.amount;
  if (!parse->low.given || !parse->high.given || low.magnitude > 0 ||
      parse->high.amount.magnitude == 0 || low.number.value.numerator == 0)
    return false;
  numeral_scale(&low.number, parse->high.amount.magnitude);
  return is_at_most(&low, &parse->high.amount);
}

static cm_status keep_range(rule_table *table, const range_parse *parse, const char *text,
                            unary_test *found) {
  TRY(keep_end(table, parse, &parse->low, text, found->line, &found->low));
  TRY(keep_end(table, parse, &parse->high, text, found->line, &found->high));
  if (parse->single) {
    found->value = text;
    found->high = found->low;
  }
  found->dated = parse->at.dates > 0;
  if (parse->at.unit.size > 0)
    NEED(found->unit = text_copy(table->arena, parse->at.unit));
  const char *ambiguity = may_share_magnitude(parse)
                              ? "the last number's magnitude may hold for the first too; write "
                                "it at both ends, or write both numbers out"
                              : parse->at.ambiguity;
  if (ambiguity)
    NEED(found->ambiguity = text_format(table->arena, "in '%s', %s", text, ambiguity));
  return CM_OK;
}

cm_status read_range(rule_table *table, const char *name, const char *text, uint32_t line,
                     unary_test *found) {
  static bool (*const forms[])(range_parse *) = {take_interval, take_one_end, take_two_ends,
                                                 take_half_range, take_chain};
  *found = (unary_test){.unit = "", .line = line};
  const char *plain = plain_copy(table, text);
  NEED(plain);
  if (!strpbrk(plain, "0123456789"))
    return CM_OK;
  NEED(name = syntax_copy(table->arena, slice_of(name ? name : "")));
  for (size_t i = 0; i < COUNT_OF(forms); i++) {
    range_parse parse = {{.next = plain}, .name = name};
    if (forms[i](&parse) && *parse.at.next == '\0' && !(parse.at.dates && parse.at.numbers))
      return keep_range(table, &parse, text, found);
  }
  return CM_OK;
}

bool continues_range(const char *text) {
  cell_cursor at = {.next = text};
  if (take_phrase(&at, "equal"))
    return true;
  bool worded = take_phrase(&at, ABOVE "," BELOW ",up");
  const char *further = at.next + strcspn(at.next, ",;");
  return worded && at.next + strcspn(at.next, "0123456789") >= further;
}

bool resembles_range(const char *text) {
  static const char words[] = ABOVE "," BELOW ",between,since,until,till,up to,"
                                    "at least,at most,to,through,..,<,>,≤,≥,以上,以下";
  if (!strpbrk(text, "0123456789"))
    return false;
  for (const char *start = text; *start; start++) {
    bool within_word =
        start > text && (start[-1] == '_' || is_ascii_letter(start[-1])) && is_ascii_letter(*start);
    cell_cursor at = {.next = start};
    if (!within_word && take_phrase(&at, words) && *at.next != '_' &&
        (at.next[-1] != '>' || start == text || start[-1] != '-'))
      return true;
  }
  return false;
}
