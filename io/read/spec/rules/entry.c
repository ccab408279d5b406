/* A cell under a condition: a dash, or a list of values and ranges that may be negated. */
#include <strings.h>

#include "io/read/spec/rules/rule_table.h"

bool is_dash(const char *text) {
  static const char *const dashes[] = {"", "-", "--", "–", "—", "−", "－", "'-"};
  for (size_t i = 0; i < COUNT_OF(dashes); i++)
    if (strcmp(text, dashes[i]) == 0)
      return true;
  return false;
}

static bool means_any(const rule_table *table, const char *text) {
  static const char *const words[] = {"*", "○", "any", "don't care", "任意"};
  for (size_t i = 0; !table->feel && i < COUNT_OF(words); i++)
    if (slice_is_word(slice_of(text), words[i]))
      return true;
  return is_dash(text);
}

/* The text between quotes, if that is all there is; else NULL. */
static cm_status unquote(rule_table *table, const char *text, const char **value) {
  *value = NULL;
  if (*text != '"')
    return CM_OK;
  buffer inside = {.arena = table->arena};
  for (text++; *text && *text != '"'; text++) {
    text += table->feel && text[0] == '\\' && (text[1] == '"' || text[1] == '\\');
    buffer_char(&inside, *text);
  }
  TRY(buffer_status(&inside));
  if (strcmp(text, "\"") == 0)
    NEED(*value = inside.size > 0 ? buffer_string(&inside) : "(empty)");
  return CM_OK;
}

cm_status read_literal(rule_table *table, const char *text, const char **value) {
  match number;
  TRY(unquote(table, text, value));
  if (*value || strchr(text, ','))
    return CM_OK;
  TRY(read_number_match(table, text, &(table_entry){0}, &number));
  if (number.value || strcmp(text, "true") == 0 || strcmp(text, "false") == 0)
    *value = text;
  return CM_OK;
}

/* Takes the next item of a list. With `whole_numbers`, a comma between digits ends none. */
static slice take_item(const rule_table *table, scanner *text, bool whole_numbers) {
  scanner start = *text;
  bool quoted = false, bracketed = false, numeric = false;
  for (int32_t previous = 0;;) {
    scanner before = *text, word = *text;
    if (!table->feel && !quoted && previous == ' ' && scan_keyword(&word, "or") &&
        !scan_end(&word) && !(numeric && starts_with_direction(word))) {
      *text = word;
      return scanner_between(&start, &before);
    }
    int32_t next = scanner_take(text);
    scanner after = *text;
    bool in_number = whole_numbers && is_digit(previous) && is_digit(scanner_take(&after));
    bool separates = (next == ',' && !in_number) || (next == ';' && !table->feel);
    if (next == 0 || (separates && !quoted && !bracketed))
      return scanner_between(&start, &before);
    if (table->feel && quoted && next == '\\')
      scanner_take(text);
    quoted ^= table->feel ? *before.rest.start == '"' : next == '"';
    /* A bracket after a digit closes a range, whichever way it faces. */
    if (!table->feel && (next == '(' || next == '[' || next == ')' || next == ']'))
      bracketed = (next == '(' || next == '[') && !is_digit(previous);
    numeric |= is_digit(next);
    previous = next;
  }
}

static cm_status read_feel_match(rule_table *table, const char *text, const table_entry *entry,
                                 match *found) {
  TRY(read_number_match(table, text, entry, found));
  if (found->low.number || found->high.number)
    return CM_OK;
  TRY(read_literal(table, text, &found->value));
  if (!found->value)
    return invalid(table->job, table_line(table, entry->line),
                   "the FEEL expression '%s' is not supported; an entry may hold quoted texts, "
                   "numbers, true, false, comparisons with a number, ranges and not(...)",
                   text);
  return CM_OK;
}

static cm_status read_items(rule_table *table, slice list, bool whole_numbers, table_entry *entry);

static cm_status read_sheet_match(rule_table *table, const char *text, bool whole_numbers,
                                  table_entry *entry) {
  location where = table_line(table, entry->line);
  match found;
  TRY(read_number_match(table, text, entry, &found));
  const char *comma = strchr(text, ',');
  if (found.value && comma && !strchr(comma + 1, ',') && !strchr(text, '.') &&
      strchr(found.low.number, '.'))
    return invalid(
        table->job, where,
        "'%s' may be one number or two; write a decimal point, or a space after the comma", text);
  if (!found.low.number && !found.high.number) {
    if (whole_numbers && comma)
      return read_items(table, slice_of(text), false, entry);
    if (*text == '<' || *text == '>')
      return invalid(table->job, where, "'%s' compares with something that is not a number", text);
    TRY(unquote(table, text, &found.value));
    found.value = found.value ? found.value : text;
  }
  PUSH(table->arena, entry->matches, found);
  return CM_OK;
}

static cm_status read_items(rule_table *table, slice list, bool whole_numbers, table_entry *entry) {
  for (scanner rest = {.rest = list}; !scan_end(&rest);) {
    scan_symbol(&rest, "=");
    const char *text = table_text(table, take_item(table, &rest, whole_numbers));
    NEED(text);
    if (table->feel) {
      match found;
      TRY(read_feel_match(table, text, entry, &found));
      PUSH(table->arena, entry->matches, found);
    } else if (*text) {
      TRY(read_sheet_match(table, text, whole_numbers, entry));
    }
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

/* Takes "not(" with its ")", or a sign for "unequal". */
static bool take_negation(scanner *text) {
  scanner ahead = *text;
  if (scan_symbol(text, "!=") || scan_symbol(text, "<>"))
    return true;
  if (scan_peek(text) == U'≠')
    return scanner_take(text);
  if (!scan_keyword(&ahead, "not") || !scan_symbol(&ahead, "("))
    return false;
  for (scanner inside = ahead, last = ahead; !scan_end(&ahead); last = ahead) {
    if (scanner_take(&ahead) == ')' && scan_end(&ahead)) {
      text->rest = scanner_between(&inside, &last);
      return true;
    }
  }
  return false;
}

cm_status read_table_entry(rule_table *table, const char *name, const char *text, uint32_t line,
                           table_entry *entry) {
  *entry = (table_entry){.name = name, .line = line};
  if (means_any(table, text))
    return CM_OK;
  scanner list = {.rest = slice_of(text)};
  if (name)
    take_equated_name(&list, name);
  entry->negated = take_negation(&list);
  TRY(read_items(table, list.rest, !table->feel, entry));
  if (entry->matches.count == 0)
    return invalid(table->job, table_line(table, line), "'%s' names no value; write - for any",
                   text);
  return CM_OK;
}
