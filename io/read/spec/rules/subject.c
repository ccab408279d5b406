/* What a table's conditions ask about. Tables seldom declare it, so it follows from the cells. */
#include <stdlib.h>

#include "io/read/grid.h"
#include "io/read/spec/rules/rule_table.h"

/* A subject with its entries, the declared one first. */
typedef struct evidence {
  rule_table *table;
  subject *asked;
  LIST(table_entry *) entries;
  match *matches; /* of all of them */
  size_t match_count;
  map choices; /* by key */
} evidence;

#define FOR_EACH_MATCH(item, seen) \
  for (const match *item = (seen)->matches; item < (seen)->matches + (seen)->match_count; item++)

static bool is_declared(const subject *asked) {
  return asked->allowed.matches.count > 0 && !asked->allowed.negated;
}

static bool declares(const evidence *seen, const match *item) {
  return item < seen->matches + seen->asked->allowed.matches.count;
}

static cm_status gather_matches(evidence *seen) {
  size_t count = 0;
  for (size_t i = 0; i < seen->entries.count; i++)
    count += seen->entries.items[i]->matches.count;
  ALLOC(seen->table->arena, seen->matches, count);
  for (size_t i = 0; i < seen->entries.count; i++)
    for (size_t k = 0; k < seen->entries.items[i]->matches.count; k++)
      seen->matches[seen->match_count++] = seen->entries.items[i]->matches.items[k];
  return CM_OK;
}

/* Among yes and no, these are either a third value or no answer at all. */
static bool may_mean_any(const char *value) {
  static const char *const words[] = {"n/a", "n.a.", "all", "either"};
  for (size_t i = 0; i < COUNT_OF(words); i++)
    if (slice_is_word(slice_of(value), words[i]))
      return true;
  return false;
}

static cm_status infer_type(evidence *seen) {
  bool ranges = false, words = false, answers = false, truth;
  const match *crossed = NULL, *vague = NULL;
  FOR_EACH_MATCH(item, seen) {
    if (!item->value)
      ranges = true;
    else if (slice_is_word(slice_of(item->value), "x") && !declares(seen, item))
      crossed = item;
    else if (may_mean_any(item->value) && !is_declared(seen->asked))
      vague = item;
    else if (read_boolean(slice_of(item->value), &truth))
      answers = true;
    else
      words = true;
  }
  if (vague && answers && !ranges && !words)
    return invalid(seen->table->job, table_line(seen->table, vague->line),
                   "'%s' may be a value or mean any; write - for any, or list the values in the "
                   "heading, as '%s (Y, N, %s)'",
                   vague->value, seen->asked->name, vague->value);
  seen->asked->type = ranges ? SUBJECT_NUMBER : words || vague ? SUBJECT_CHOICE : SUBJECT_BOOLEAN;
  if (crossed && seen->asked->type == SUBJECT_BOOLEAN)
    return invalid(seen->table->job, table_line(seen->table, crossed->line),
                   "under the condition '%s', X may mean yes, no or any; write Y, N or -",
                   seen->asked->name);
  return CM_OK;
}

/* ---- Choices ------------------------------------------------------------------------------- */

static cm_status find_choice(evidence *seen, const char *value, uint32_t *index) {
  const char *key = table_key(seen->table, value);
  NEED(key);
  *index = map_find(&seen->choices, slice_of(key));
  return CM_OK;
}

static cm_status add_choice(evidence *seen, const char *value) {
  const char *key = table_key(seen->table, value);
  NEED(key);
  uint32_t index = (uint32_t)seen->asked->choices.count;
  TRY(map_intern(&seen->choices, slice_of(key), &index));
  if (index == seen->asked->choices.count)
    PUSH(seen->table->arena, seen->asked->choices, value);
  return CM_OK;
}

/* Whether the rules speak of values that none of them names. */
static bool implies_others(const evidence *seen) {
  for (size_t i = 0; i < seen->entries.count; i++)
    if (seen->entries.items[i]->negated)
      return true;
  bool ends_open = seen->entries.items[seen->entries.count - 1]->matches.count == 0;
  bool catches_rest = seen->table->policy == HIT_FIRST;
  for (size_t i = 0; i < seen->table->rules.count; i++)
    catches_rest |= seen->table->rules.items[i].otherwise;
  return seen->asked->choices.count < 2 || (catches_rest && ends_open);
}

/* Beside "started" and "done", "not started" may or may not take in "done". */
static cm_status reject_unclear_denial(evidence *seen, const char *value, uint32_t line) {
  uint32_t denied = NO_INDEX;
  if (strlen(value) > 4 && slice_is_word((slice){value, 4}, "not "))
    TRY(find_choice(seen, value + 4, &denied));
  if (denied == NO_INDEX || seen->table->feel || seen->asked->choices.count <= 2)
    return CM_OK;
  return invalid(seen->table->job, table_line(seen->table, line),
                 "'%s' may be a value or deny one; write not(%s) to deny it, or list the values "
                 "in the heading, as '%s (a, b, c)'",
                 value, value + 4, seen->asked->name);
}

static cm_status settle_choices(evidence *seen) {
  bool declared = is_declared(seen->asked);
  FOR_EACH_MATCH(item, seen) {
    if (item->value && (!declared || declares(seen, item)))
      TRY(add_choice(seen, item->value));
  }
  if (!declared) {
    FOR_EACH_MATCH(item, seen) {
      if (item->value)
        TRY(reject_unclear_denial(seen, item->value, item->line));
    }
    if (implies_others(seen))
      TRY(add_choice(seen, "(other)"));
  }
  seen->asked->range.high = (int64_t)seen->asked->choices.count - 1;
  return CM_OK;
}

/* ---- Numbers ------------------------------------------------------------------------------- */

static unsigned places(bound end) {
  const char *point = end.number ? strchr(end.number, '.') : NULL;
  return point ? (unsigned)strlen(point + 1) : 0;
}

/* The values of a range. Ends that it lacks lie far out. */
static cm_status number_span(const evidence *seen, const match *item, span *values) {
  unsigned decimals = seen->asked->decimals;
  *values = (span){INT64_MIN / 2, INT64_MAX / 2};
  if (decimals >= INPUT_DIGITS ||
      (item->low.number && !steps_from_text(slice_of(item->low.number), decimals, &values->low)) ||
      (item->high.number && !steps_from_text(slice_of(item->high.number), decimals, &values->high)))
    return refuse(seen->table->job, table_line(seen->table, item->line),
                  "the values of '%s' are past the limit of %d digits; round them",
                  seen->asked->name, INPUT_DIGITS);
  values->low += item->low.open;
  values->high -= item->high.open;
  return CM_OK;
}

static cm_status check_numbers(const evidence *seen) {
  const match *first = NULL;
  FOR_EACH_MATCH(item, seen) {
    location where = table_line(seen->table, item->line);
    const char *number = item->low.number ? item->low.number : item->high.number;
    if (!number)
      return invalid(seen->table->job, where, "'%s' is a number, but '%s' is no number or range",
                     seen->asked->name, item->value);
    if (!*item->unit && (strcmp(number, "0") == 0 || declares(seen, item)))
      continue;
    first = first ? first : item;
    if (!slice_is_word(slice_of(item->unit), first->unit) && strcmp(item->unit, first->unit) != 0)
      return invalid(seen->table->job, where,
                     "the numbers of '%s' differ in their unit, '%s' and '%s'; use one throughout",
                     seen->asked->name, first->unit, item->unit);
  }
  return CM_OK;
}

/* As many places as the table has; one more where a value must fit between two of its numbers. */
static cm_status settle_step(evidence *seen) {
  subject *asked = seen->asked;
  FOR_EACH_MATCH(item, seen) {
    asked->decimals = MAX(asked->decimals, MAX(places(item->low), places(item->high)));
  }
  bool finer = asked->type == SUBJECT_REAL;
  FOR_EACH_MATCH(item, seen) {
    span values;
    TRY(number_span(seen, item, &values));
    finer |= item->low.open && item->high.open && values.low == values.high + 1;
  }
  asked->decimals += finer;
  return CM_OK;
}

/* An end that is not declared lies well past the table's numbers; but a table that never goes
   below zero is taken to start there. */
static cm_status settle_range(evidence *seen) {
  subject *asked = seen->asked;
  span used = {1, 1}, declared = {INT64_MAX, INT64_MIN};
  FOR_EACH_MATCH(item, seen) {
    span values;
    TRY(number_span(seen, item, &values));
    if (declares(seen, item))
      declared = (span){MIN(declared.low, values.low), MAX(declared.high, values.high)};
    used.low = MIN(used.low, item->low.number ? values.low + 1 : values.high + item->high.open);
    used.high = MAX(used.high, item->high.number ? values.high + item->high.open
                                                 : values.low - item->low.open);
  }
  const int64_t furthest = INT64_C(999999999999999999);
  asked->range.low = used.low > 0 ? 0 : MAX(2 * used.low - 10, -furthest);
  asked->range.high = MIN(MAX(2 * used.high, 10), furthest);
  if (is_declared(asked) && declared.low >= -furthest)
    asked->range.low = declared.low;
  if (is_declared(asked) && declared.high <= furthest)
    asked->range.high = declared.high;
  return CM_OK;
}

/* ---- What each entry lets through ---------------------------------------------------------- */

static cm_status match_span(evidence *seen, const match *item, span *values) {
  const subject *asked = seen->asked;
  if (asked->type >= SUBJECT_NUMBER)
    return number_span(seen, item, values);
  location where = table_line(seen->table, item->line);
  if (!item->value)
    return invalid(seen->table->job, where, "'%s' is no number, so it has no ranges", asked->name);
  bool truth;
  uint32_t index = NO_INDEX;
  if (asked->type == SUBJECT_CHOICE)
    TRY(find_choice(seen, item->value, &index));
  else if (read_boolean(slice_of(item->value), &truth))
    index = truth;
  if (index == NO_INDEX) {
    nearest guess = {.wanted = slice_of(item->value)};
    for (size_t i = 0; i < asked->choices.count; i++)
      nearest_offer(&guess, asked->choices.items[i]);
    return invalid(seen->table->job, where, "'%s' is not among the values of '%s'%s", item->value,
                   asked->name, nearest_hint(seen->table->arena, &guess));
  }
  *values = (span){index, index};
  return CM_OK;
}

static int by_low_end(const void *a, const void *b) {
  int64_t left = ((const span *)a)->low, right = ((const span *)b)->low;
  return (left > right) - (left < right);
}

static cm_status add_span(evidence *seen, table_entry *entry, span values) {
  values =
      (span){MAX(values.low, seen->asked->range.low), MIN(values.high, seen->asked->range.high)};
  size_t count = entry->spans.count;
  if (values.low > values.high)
    return CM_OK;
  if (count > 0 && values.low <= entry->spans.items[count - 1].high)
    entry->spans.items[count - 1].high = MAX(entry->spans.items[count - 1].high, values.high);
  else
    PUSH(seen->table->arena, entry->spans, values);
  return CM_OK;
}

static cm_status settle_entry(evidence *seen, table_entry *entry) {
  span *named, rest = seen->asked->range;
  ALLOC(seen->table->arena, named, entry->matches.count);
  for (size_t i = 0; i < entry->matches.count; i++) {
    TRY(match_span(seen, &entry->matches.items[i], &named[i]));
    entry->matches.items[i].values = named[i];
  }
  qsort(named, entry->matches.count, sizeof *named, by_low_end);
  for (size_t i = 0; i < entry->matches.count; i++) {
    if (named[i].low > named[i].high)
      return invalid(seen->table->job, table_line(seen->table, entry->line),
                     "a range of '%s' is empty; put its lower end first", seen->asked->name);
    TRY(add_span(seen, entry, entry->negated ? (span){rest.low, named[i].low - 1} : named[i]));
    rest.low = MAX(rest.low, named[i].high + 1);
  }
  return entry->negated || entry->matches.count == 0 ? add_span(seen, entry, rest) : CM_OK;
}

static cm_status settle_subject(evidence *seen) {
  subject *asked = seen->asked;
  TRY(gather_matches(seen));
  if (asked->type == SUBJECT_UNKNOWN)
    TRY(infer_type(seen));
  asked->range = (span){0, 1};
  if (asked->type == SUBJECT_CHOICE)
    TRY(settle_choices(seen));
  if (asked->type >= SUBJECT_NUMBER) {
    TRY(check_numbers(seen));
    TRY(settle_step(seen));
    TRY(settle_range(seen));
  }
  for (size_t i = 0; i < seen->entries.count; i++)
    TRY(settle_entry(seen, seen->entries.items[i]));
  return job_poll(seen->table->job);
}

cm_status settle_subjects(rule_table *table) {
  evidence *all;
  ALLOC(table->arena, all, table->subjects.count);
  for (size_t i = 0; i < table->subjects.count; i++) {
    all[i] = (evidence){table, &table->subjects.items[i], .choices.arena = table->arena};
    PUSH(table->arena, all[i].entries, &all[i].asked->allowed);
  }
  for (size_t i = 0; i < table->conditions.count; i++)
    for (size_t rule = 0; rule < table->rules.count; rule++)
      PUSH(table->arena, all[table->conditions.items[i].subject].entries,
           &table->conditions.items[i].entries[rule]);
  size_t faulty = 0;
  for (size_t i = 0; i < table->subjects.count && faulty < LIMIT_ERRORS; i++) {
    cm_status status = settle_subject(&all[i]);
    faulty += status == CM_INVALID;
    TRY(status == CM_INVALID ? CM_OK : status);
  }
  return faulty > 0 ? CM_INVALID : CM_OK;
}
