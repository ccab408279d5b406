#include "io/read/spec/rules/domain.h"

#include <stdlib.h>

#include "io/read/grid.h"
#include "io/read/spec/rules/evidence.h"
#include "io/read/spec/rules/vocabulary.h"

static cm_status gather_tests(input_evidence *seen) {
  seen->tests.count = 0;
  for (size_t i = 0; i < seen->entries.count; i++)
    for (size_t k = 0; !seen->entries.items[i]->original && k < seen->entries.items[i]->tests.count;
         k++)
      PUSH(seen->table->arena, seen->tests, &seen->entries.items[i]->tests.items[k]);
  return CM_OK;
}

static bool may_mean_any(const unary_test *test) {
  stock_phrase phrase = test->quoted ? PHRASE_NONE : stock_phrase_of(test->value);
  return phrase == PHRASE_ALL || phrase == PHRASE_BOTH || phrase == PHRASE_NOT_APPLICABLE;
}

static cm_status infer_type(input_evidence *seen) {
  bool ranges = false, words = false, answers = false, truth;
  const unary_test *crossed = NULL, *vague = NULL;
  for (size_t i = 0; i < seen->tests.count; i++) {
    const unary_test *test = seen->tests.items[i];
    if (!test->value)
      ranges = true;
    else if (is_cross(test->value) && !declares(seen, i) && !test->quoted)
      crossed = test;
    else if (may_mean_any(test) && !is_declared(seen->input))
      vague = test;
    else if (read_boolean(slice_of(test->value), &truth))
      answers = true;
    else
      words = true;
  }
  table_input *input = seen->input;
  if (vague && answers && !ranges && !words)
    return invalid_about(
        seen->table->job, "", table_line(seen->table, vague->line),
        ABOUT({"cell", vague->value, NULL}),
        "'%s' may be a value or mean any; write - for any, or list the values in the "
        "heading, as '%s (Y, N, %s)'",
        vague->value, input->name, vague->value);
  input->type = ranges ? TABLE_NUMBER : words || vague ? TABLE_CHOICE : TABLE_BOOLEAN;
  if (crossed && input->type == TABLE_BOOLEAN)
    return invalid(seen->table->job, table_line(seen->table, crossed->line),
                   "under the condition '%s', X may mean yes, no or any; write Y, N or -",
                   input->name);
  return CM_OK;
}

/* Among numbers, "all" and "other" can be no values. */
static cm_status read_words_among_numbers(input_evidence *seen) {
  for (size_t i = 1; i < seen->entries.count; i++) {
    table_entry *entry = seen->entries.items[i];
    if (entry->original && entry->original->tests.count > 0)
      continue;
    stock_phrase phrase = stock_phrase_of(entry->text);
    if (phrase == PHRASE_ALL || phrase == PHRASE_OTHER)
      *entry = (table_entry){entry->text, entry->line, .remainder = phrase == PHRASE_OTHER};
  }
  return gather_tests(seen);
}

/* ---- What each entry takes in -------------------------------------------------------------- */

static cm_status test_values(input_evidence *seen, const unary_test *test, step_interval *values) {
  const table_input *input = seen->input;
  if (input->type == TABLE_NUMBER)
    return number_values(seen, test, values);
  location where = table_line(seen->table, test->line);
  if (!test->value)
    return invalid(seen->table->job, where, "'%s' is no number, so it has no ranges", input->name);
  bool truth;
  uint32_t index = NO_INDEX;
  if (input->type == TABLE_CHOICE)
    TRY(find_choice(seen, slice_of(test->value), &index));
  else if (read_boolean(slice_of(test->value), &truth))
    index = truth;
  if (index == NO_INDEX) {
    nearest guess = {.wanted = slice_of(test->value)};
    for (size_t i = 0; i < input->choices.count; i++)
      nearest_offer(&guess, input->choices.items[i]);
    return invalid_about(seen->table->job, "", where, ABOUT({"cell", test->value, NULL}),
                         "'%s' is not among the values of '%s'%s", test->value, input->name,
                         may_mean_any(test) ? "; write - for any"
                                            : nearest_hint(seen->table->arena, &guess));
  }
  *values = (step_interval){index, index};
  return CM_OK;
}

static cm_status find_entry_values(input_evidence *seen, table_entry *entry) {
  arena *arena = seen->table->arena;
  bool ordered = seen->input->type == TABLE_NUMBER;
  step_interval *named, all = ordered ? ALL_HALF_STEPS : seen->input->range;
  step_set listed = {0};
  if (entry->original) {
    entry->values = entry->original->values;
    return CM_OK;
  }
  if (entry->tests.count == 0)
    return step_set_append(arena, &entry->values, all);
  ALLOC(arena, named, entry->tests.count);
  for (size_t i = 0; i < entry->tests.count; i++)
    TRY(test_values(seen, &entry->tests.items[i], &named[i]));
  qsort(named, entry->tests.count, sizeof *named, compare_low_ends);
  for (size_t i = 0; i < entry->tests.count; i++) {
    step_interval steps = ordered ? whole_steps(named[i]) : named[i];
    if (steps.low > steps.high)
      return invalid_about(seen->table->job, "", table_line(seen->table, entry->line),
                           ABOUT({"cell", entry->text, NULL}),
                           "a range of '%s' is empty; put its lower end first", seen->input->name);
    TRY(step_set_append(arena, entry->negated ? &listed : &entry->values, named[i]));
  }
  return entry->negated
             ? step_set_split(arena, &(step_set){&all, 1, 1}, &listed, NULL, &entry->values)
             : CM_OK;
}

static cm_status infer_domain(input_evidence *seen) {
  table_input *input = seen->input;
  TRY(gather_tests(seen));
  if (input->type == TABLE_UNTYPED)
    TRY(infer_type(seen));
  input->range = (step_interval){0, 1};
  if (input->type == TABLE_CHOICE)
    TRY(infer_choices(seen));
  if (input->type == TABLE_NUMBER) {
    TRY(read_words_among_numbers(seen));
    TRY(infer_numbers(seen));
  }
  for (size_t i = 0; i < seen->entries.count; i++)
    TRY(find_entry_values(seen, seen->entries.items[i]));
  return job_poll(seen->table->job);
}

typedef struct book_evidence {
  LIST(input_evidence) inputs;
  map names;
} book_evidence;

/* Whether the table ends in a rule that takes what the others leave. */
static bool has_closing_rule(const rule_table *table) {
  for (size_t i = 0; i < table->rules.count; i++)
    if (table->rules.items[i].otherwise)
      return true;
  return table->policy >= HIT_FIRST;
}

static cm_status gather_entries(book_evidence *all, rule_table *table, size_t condition) {
  table_entry *entries = table->conditions.items[condition].entries;
  table_input *input = &table->inputs.items[table->conditions.items[condition].input];
  uint32_t index = (uint32_t)all->inputs.count;
  const char *key;
  NEED(key = table_key(table, input->name));
  TRY(map_intern(&all->names, slice_of(key), &index));
  if (index == all->inputs.count) {
    PUSH(table->arena, all->inputs, (input_evidence){table, input, .choices.arena = table->arena});
    PUSH(table->arena, all->inputs.items[index].entries, &input->allowed);
  }
  input_evidence *seen = &all->inputs.items[index];
  input->first = seen->input;
  if (seen->input->allowed.tests.count == 0)
    seen->input->allowed = input->allowed;
  for (size_t rule = 0; rule < table->rules.count; rule++)
    PUSH(table->arena, seen->entries, &entries[rule]);
  seen->catches_rest |=
      takes_any_value(&entries[table->rules.count - 1]) && has_closing_rule(table);
  return CM_OK;
}

cm_status infer_domains(rule_book *book) {
  book_evidence all = {.names.arena = book->items[0].arena};
  for (size_t table = 0; table < book->count; table++)
    for (size_t i = 0; i < book->items[table].conditions.count; i++)
      TRY(gather_entries(&all, &book->items[table], i));
  size_t faulty = 0;
  for (size_t i = 0; i < all.inputs.count && faulty < LIMIT_ERRORS; i++) {
    cm_status status = infer_domain(&all.inputs.items[i]);
    faulty += status == CM_INVALID;
    TRY(status == CM_INVALID ? CM_OK : status);
  }
  return faulty > 0 ? CM_INVALID : CM_OK;
}
