#include "io/read/spec/rules/entry.h"

#include <strings.h>

#include "io/read/spec/rules/quantity.h"
#include "io/read/spec/rules/range.h"
#include "io/read/spec/rules/vocabulary.h"
#include "io/syntax/scanner.h"

typedef struct entry_reader {
  rule_table *table;
  const char *name;
  table_entry *entry;
} entry_reader;

/* The text between quotes, if that is all there is; else NULL. */
static cm_status unquote(rule_table *table, const char *text, const char **value) {
  *value = NULL;
  scanner quote = {.rest = slice_of(text)};
  if (scan_peek(&quote) != '"')
    return CM_OK;
  scanner_take(&quote);
  buffer inside = {.arena = table->arena};
  while (quote.rest.size > 0) {
    const char *start = quote.rest.start;
    int32_t next = scanner_take(&quote);
    if (next == '"') {
      if (quote.rest.size == 0)
        NEED(*value = inside.size > 0 ? buffer_string(&inside) : "(empty)");
      break;
    }
    buffer_add(&inside, start, (size_t)(quote.rest.start - start));
  }
  return buffer_status(&inside);
}

/* Takes the next item of a list. With `whole_numbers`, a comma between digits ends none. */
static slice take_item(scanner *text, bool whole_numbers) {
  scanner start = *text;
  bool quoted = false, bracketed = false, numeric = false;
  for (int32_t previous = 0;;) {
    scanner before = *text, word = *text;
    if (!quoted && previous == ' ' && scan_keyword(&word, "or") && !scan_end(&word)) {
      bool numbers = numeric || strpbrk(word.rest.start, "0123456789");
      bool early = !numeric && numbers && resembles_range(start.rest.start) &&
                   take_phrase(&(cell_cursor){.next = start.rest.start}, "equal,at,on");
      if (!early && !(numbers && continues_range(word.rest.start))) {
        *text = word;
        return scanner_between(&start, &before);
      }
    }
    int32_t next = scanner_take(text);
    scanner after = *text;
    bool in_number =
        whole_numbers && is_ascii_digit(previous) && is_ascii_digit(scanner_take(&after));
    bool separates = (next == ',' && !in_number) || next == ';';
    if (next == 0 || (separates && !quoted && !bracketed))
      return scanner_between(&start, &before);
    quoted ^= next == '"';
    /* A bracket after a digit closes a range, whichever way it faces. */
    if (next == '(' || next == '[' || next == ')' || next == ']')
      bracketed =
          (next == '(' || next == '[' || (next == ']' && !previous)) && !is_ascii_digit(previous);
    numeric |= is_ascii_digit(next);
    previous = next;
  }
}

/* "1,5" and "100,200,300" may be lists; "$1,500", "1,000,000" and "1,200.50" are not. */
static bool may_be_list(const unary_test *found) {
  const char *text = found->value;
  if (!text || !strchr(text, ',') || strchr(text, '.'))
    return false;
  return found->low.number->decimal_mark == ',' || (!*found->unit && !strstr(text, ",0"));
}

static cm_status read_tests(const entry_reader *reader, slice list, bool whole_numbers);

static cm_status read_sheet_test(const entry_reader *reader, const char *text, bool whole_numbers) {
  rule_table *table = reader->table;
  location where = table_line(table, reader->entry->line);
  unary_test found;
  TRY(read_range(table, reader->name, text, where.line, &found));
  if (may_be_list(&found))
    return invalid_about(
        table->job, "", where, ABOUT({"cell", text, NULL}),
        "'%s' may be one number or two or more; write a decimal point, no comma, or a "
        "space after each",
        text);
  if (!found.low.number && !found.high.number) {
    if (whole_numbers && strchr(text, ','))
      return read_tests(reader, slice_of(text), false);
    if (take_phrase(&(cell_cursor){.next = text}, "<,>,≤,≥,＜,＞"))
      return invalid_about(
          table->job, "", where, ABOUT({"cell", text, NULL}),
          "'%s' compares with something that is not a number, nor a date such as 2027-03-01", text);
    TRY(unquote(table, text, &found.value));
    found.quoted = found.value;
    found.value = found.value ? found.value : text;
  }
  PUSH(table->arena, reader->entry->tests, found);
  return CM_OK;
}

static void take_equals_sign(scanner *text) {
  scanner ahead = *text;
  if ((scan_symbol(&ahead, "==") || scan_symbol(&ahead, "=")) && scan_peek(&ahead) != '<' &&
      scan_peek(&ahead) != '>')
    *text = ahead;
}

static cm_status read_tests(const entry_reader *reader, slice list, bool whole_numbers) {
  rule_table *table = reader->table;
  for (scanner rest = {.rest = list}; !scan_end(&rest);) {
    take_equals_sign(&rest);
    const char *text = table_text(table, take_item(&rest, whole_numbers));
    NEED(text);
    if (*text)
      TRY(read_sheet_test(reader, text, whole_numbers));
  }
  return CM_OK;
}

/* Takes the condition's name from "Plan = gold" or "Plan != gold". */
static void take_equated_name(scanner *text, const char *name) {
  size_t size = strlen(name);
  if (strncasecmp(text->rest.start, name, size) != 0)
    return;
  scanner after = {.rest = {text->rest.start + size, text->rest.size - size}}, sign = after;
  if (scan_symbol(&sign, "=") || scan_symbol(&sign, "!=") || scan_symbol(&sign, "<>") ||
      scan_peek(&sign) == U'≠')
    *text = after;
}

/* If the brackets enclose all of the text, leaves what is between them. */
static bool take_brackets(scanner *text, const char *open, int32_t close) {
  scanner ahead = *text;
  if (!scan_symbol(&ahead, open))
    return false;
  for (scanner inside = ahead, last = ahead; !scan_end(&ahead); last = ahead) {
    if (scanner_take(&ahead) == close && scan_end(&ahead)) {
      text->rest = scanner_between(&inside, &last);
      return true;
    }
  }
  return false;
}

static bool take_words(scanner *text, const char *phrases) {
  cell_cursor at = {.next = text->rest.start};
  if (!take_phrase(&at, phrases))
    return false;
  text->rest = (slice){at.next, text->rest.size - (size_t)(at.next - text->rest.start)};
  return true;
}

/* Takes `words` and the brackets of the list after them: "in (a, b)". */
static bool take_listing(scanner *text, const char *words) {
  scanner ahead = *text;
  if (!take_words(&ahead, words) ||
      !(take_brackets(&ahead, "(", ')') || take_brackets(&ahead, "{", '}')))
    return false;
  *text = ahead;
  return true;
}

static bool take_negation(scanner *text) {
  if (take_listing(text, "not,not in"))
    return true;
  return scan_symbol(text, "!=") || scan_symbol(text, "<>") || take_words(text, "≠") ||
         take_words(text, "except,all except,any except,anything except,all but,"
                          "any but,anything but,other than,not equal to");
}

/* ">= 18, < 65" takes in every number, which its author can hardly have meant. */
static bool lists_ends_of_one_range(const table_entry *entry) {
  if (entry->tests.count != 2)
    return false;
  const unary_test *tests = entry->tests.items;
  const unary_test *from = &tests[!tests[0].low.number], *to = &tests[!!tests[0].low.number];
  if (!from->low.number || from->high.number || to->low.number || !to->high.number)
    return false;
  rational low = from->low.number->value, high = to->high.number->value;
  return !rational_failed(low) && !rational_failed(high) && rational_compare(low, high) < 0;
}

cm_status read_table_entry(rule_table *table, const char *name, const char *text, uint32_t line,
                           table_entry *entry) {
  stock_phrase phrase = stock_phrase_of(text);
  *entry = (table_entry){text, line, .remainder = phrase == PHRASE_ELSE};
  if (phrase == PHRASE_DASH || phrase == PHRASE_ANY || entry->remainder)
    return CM_OK;
  scanner list = {.rest = slice_of(text)};
  if (name)
    take_equated_name(&list, name);
  entry->negated = take_negation(&list);
  if (!entry->negated && !take_listing(&list, "in,one of"))
    take_brackets(&list, "{", '}');
  TRY(read_tests(&(entry_reader){table, name, entry}, list.rest, true));
  if (entry->tests.count == 0)
    return invalid_about(table->job, "", table_line(table, line), ABOUT({"cell", text, NULL}),
                         "'%s' names no value; write - for any", text);
  if (lists_ends_of_one_range(entry))
    return invalid_about(
        table->job, "", table_line(table, line), ABOUT({"cell", text, NULL}),
        "'%s' lists two ranges that take in every number; join them with 'and' for "
        "those between, or write - for any",
        text);
  return CM_OK;
}
