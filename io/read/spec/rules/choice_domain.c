/* The choices of an input. Any text can be one, so this is where an entry that was meant as
   something else would pass in silence. */
#include <ctype.h>

#include "io/read/spec/rules/evidence.h"
#include "io/read/spec/rules/quantity.h"
#include "io/read/spec/rules/range.h"
#include "io/read/spec/rules/vocabulary.h"

cm_status find_choice(input_evidence *seen, slice value, uint32_t *index) {
  const char *key = text_copy(seen->table->arena, value);
  NEED(key && (key = table_key(seen->table, key)));
  *index = map_find(&seen->choices, slice_of(key));
  return CM_OK;
}

static cm_status add_choice(input_evidence *seen, const char *value, bool *added) {
  text_list *choices = &seen->input->choices;
  const char *key = table_key(seen->table, value);
  NEED(key);
  uint32_t index = (uint32_t)choices->count;
  TRY(map_intern(&seen->choices, slice_of(key), &index));
  *added = index == choices->count;
  if (*added)
    PUSH(seen->table->arena, *choices, value);
  return CM_OK;
}

/* Whether the rules speak of values that none of them names, not even as "other". */
static bool implies_others(const input_evidence *seen) {
  const text_list *choices = &seen->input->choices;
  for (size_t i = 0; i < choices->count && choices->count > 1; i++)
    if (is_among(slice_of(choices->items[i]), "other,others,其他,其它"))
      return false;
  for (size_t i = 0; i < seen->entries.count; i++)
    if (seen->entries.items[i]->negated || seen->entries.items[i]->remainder)
      return true;
  return choices->count < 2 || seen->catches_rest;
}

/* ---- Choices that may be something else ---------------------------------------------------- */

/* Whether there are other choices, all of them codes in capitals like "EU" or "XL". */
static bool stands_among_codes(const input_evidence *seen, const char *value, size_t longest) {
  const text_list *choices = &seen->input->choices;
  for (size_t i = 0; i < choices->count; i++) {
    size_t size = strlen(choices->items[i]);
    if (size > longest || strspn(choices->items[i], "ABCDEFGHIJKLMNOPQRSTUVWXYZ") < size)
      return false;
  }
  return choices->count > 1 && isupper((unsigned char)*value);
}

static bool may_mean_any(const input_evidence *seen, const char *value) {
  enum { LONGEST_REGION = 5, LONGEST_SIZE = 3 };
  stock_phrase phrase = stock_phrase_of(value);
  cell_cursor words = {.next = value};
  if (slice_is_word(slice_of(value), "na"))
    return !stands_among_codes(seen, value, LONGEST_REGION);
  if (is_cross(value))
    return !stands_among_codes(seen, value, LONGEST_SIZE);
  if (phrase == PHRASE_ALL || phrase == PHRASE_NOT_APPLICABLE || phrase == PHRASE_ANY)
    return true;
  /* "all plans", under Plan. */
  return take_phrase(&words, "all,any,every,all other,any other") && *words.next == ' ' &&
         strcasestr(words.next, seen->input->name);
}

/* Beside "started" and "done", "not started" may or may not take in "done". */
static cm_status find_denied(input_evidence *seen, const char *value, const char **denied) {
  cell_cursor words = {.next = value};
  uint32_t index = NO_INDEX;
  if (take_phrase(&words, "not,non-,non,!,非") && seen->input->choices.count > 2)
    TRY(find_choice(seen, slice_trim(slice_of(words.next)), &index));
  *denied = index == NO_INDEX ? NULL : seen->input->choices.items[index];
  return CM_OK;
}

/* "gold/silver" beside "gold". A line break within a cell has become a space. */
static cm_status may_be_list(input_evidence *seen, const char *value, bool *may) {
  *may = false;
  for (const char *mark = "/|&+ "; *mark && !*may; mark++) {
    size_t parts = 0, known = 0;
    for (slice rest = slice_of(value), part;
         strchr(value, *mark) && slice_split(&rest, *mark, &part);) {
      uint32_t index;
      if (slice_is_word(part, "and"))
        continue;
      TRY(find_choice(seen, slice_trim(part), &index));
      parts++;
      known += index != NO_INDEX;
    }
    *may = parts > 1 && known >= (strchr("/|", *mark) ? 1 : parts);
  }
  return CM_OK;
}

static cm_status reject_ambiguous_choice(input_evidence *seen, const unary_test *test) {
  const char *value = test->value, *denied, *meaning = NULL;
  bool list;
  TRY(find_denied(seen, value, &denied));
  TRY(may_be_list(seen, value, &list));
  if (may_mean_any(seen, value))
    meaning = "mean any; write - for any";
  else if (denied)
    NEED(meaning = text_format(seen->table->arena, "deny one; write not(%s) to deny it", denied));
  else if (list)
    meaning = "a list; part a list with commas";
  else if (!test->low.number && resembles_range(value))
    meaning = "a range; write a range as 18..64, >= 65 or < 2027-03-01";
  if (!meaning)
    return CM_OK;
  return invalid_about(seen->table->job, "", table_line(seen->table, test->line),
                       ABOUT({"cell", value, NULL}),
                       "'%s' may be a value or %s, or put it in quotes if it is a value of '%s'",
                       value, meaning, seen->input->name);
}

/* "any" or "-", where the heading lists just that as a value. */
static cm_status reject_declared_wildcard(input_evidence *seen) {
  for (size_t i = 1; i < seen->entries.count; i++) {
    const table_entry *entry = seen->entries.items[i];
    uint32_t index = NO_INDEX;
    if (entry->tests.count == 0)
      TRY(find_choice(seen, slice_of(entry->text), &index));
    if (index != NO_INDEX)
      return invalid_about(
          seen->table->job, "", table_line(seen->table, entry->line),
          ABOUT({"cell", entry->text, NULL}),
          "'%s' is a value of '%s', but may also stand for several; put it in quotes "
          "for the value, or leave the cell empty for any",
          entry->text, seen->input->name);
  }
  return CM_OK;
}

cm_status infer_choices(input_evidence *seen) {
  bool declared = is_declared(seen->input), added;
  LIST(const unary_test *) unquoted = {0};
  for (size_t i = 0; i < seen->tests.count; i++) {
    const unary_test *test = seen->tests.items[i];
    if (!test->value || (declared && !declares(seen, i)))
      continue;
    TRY(add_choice(seen, test->value, &added));
    if (added && !declared && !test->quoted)
      PUSH(seen->table->arena, unquoted, test);
  }
  for (size_t i = 0; i < unquoted.count; i++)
    TRY(reject_ambiguous_choice(seen, unquoted.items[i]));
  if (declared)
    TRY(reject_declared_wildcard(seen));
  if (!declared && implies_others(seen))
    TRY(add_choice(seen, "(other)", &seen->input->has_other));
  if (seen->input->choices.count > LIMIT_VALUES)
    return refuse(seen->table->job, table_line(seen->table, seen->input->line),
                  "'%s' is past the limit of %s values; split the table", seen->input->name,
                  grouped(LIMIT_VALUES).text);
  seen->input->range.high = (int64_t)seen->input->choices.count - 1;
  return CM_OK;
}
