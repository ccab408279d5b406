/* The inputs of a table, and what each rule asks of each. */
#include "io/read/spec/rules/clauses.h"

static cm_status add_input(const rule_table *table, const table_input *own, dataflow *flow,
                           decision_table *typed) {
  const table_input *input = own->first;
  input_clause added = {.where = table_line(table, own->line)};
  added.domain =
      (value_domain){input->type == TABLE_BOOLEAN  ? TYPE_BOOLEAN
                     : input->type == TABLE_CHOICE ? TYPE_TEXT
                     : input->dated                ? TYPE_DATE
                                                   : TYPE_NUMBER,
                     input->range.low,
                     input->range.high,
                     input->decimals,
                     .open = input->has_other || input->low_assumed || input->high_assumed,
                     .padded_digits = input->padded_digits};
  NEED(added.name = text_copy(flow->arena, slice_of(input->name)));
  for (size_t i = 0; i < input->choices.count; i++)
    PUSH(flow->arena, added.domain.symbols,
         dataflow_symbol(flow, slice_of(input->choices.items[i])));
  input_entry declared = {"", .stated = input->allowed.values};
  step_interval all = input->range;
  added.allowed = step_set_of(&all);
  TRY(find_entry_steps(flow->arena, &added, &declared));
  if (declared.steps.count == 0)
    return invalid(table->job, added.where, "the heading leaves '%s' no value", input->name);
  added.domain.declared = step_set_hull(&declared.stated);
  added.allowed = declared.steps; /* in place of the view */
  PUSH(flow->arena, typed->inputs, added);
  return flow->status;
}

/* Narrows what the rule asks of the condition's input to the entry's values. */
static cm_status add_entry(const rule_table *table, const table_condition *condition, size_t rule,
                           arena *arena, decision_table *typed) {
  const table_entry *entry = &condition->entries[rule];
  const input_clause *input = &typed->inputs.items[condition->input];
  input_entry *joined = &typed->rules.items[rule].entries[condition->input];
  if (!takes_any_value(entry)) {
    joined->stated = joined->text ? joined->stated : entry->values;
    joined->line = entry->line;
    TRY(step_set_intersect(arena, &joined->stated, &entry->values));
    NEED(joined->text = joined->text ? text_format(arena, "%s and %s", joined->text, entry->text)
                                     : text_copy(arena, slice_of(entry->text)));
    joined->takes_others = table->inputs.items[condition->input].first->has_other &&
                           step_set_holds(&joined->stated, input->domain.high);
    joined->takes_null = joined->takes_others;
  }
  return CM_OK;
}

/* Turns a rule of nothing but remainders and dashes into one that applies otherwise. */
static void mark_otherwise(rule_table *table, size_t rule, rule_head *head) {
  for (size_t i = 0; i < table->conditions.count; i++)
    if (table->conditions.items[i].entries[rule].tests.count > 0)
      return;
  for (size_t i = 0; i < table->conditions.count; i++) {
    table_entry *entry = &table->conditions.items[i].entries[rule];
    head->otherwise |= entry->remainder;
    entry->remainder = false;
  }
}

static bool meet_but_for(const decision_table *typed, size_t a, size_t b, size_t ignored_input) {
  for (size_t i = 0; i < typed->inputs.count; i++)
    if (i != ignored_input &&
        !step_sets_meet(&entry_of(typed, a, i)->steps, &entry_of(typed, b, i)->steps))
      return false;
  return true;
}

/* A remainder gets the values that are left by the rules that meet its own in all other inputs.
   The subtractions leave much behind, so they work in an arena of their own. */
static cm_status fill_remainder(rule_table *table, const table_condition *condition, size_t rule,
                                const decision_table *typed) {
  bool ordered = is_ordered(&typed->inputs.items[condition->input].domain);
  step_set *values = &condition->entries[rule].values, left = *values;
  arena *scratch;
  NEED(scratch = arena_child(table->arena));
  for (size_t other = 0; other < table->rules.count; other++) {
    const table_entry *named = &condition->entries[other];
    if (named->tests.count > 0 && meet_but_for(typed, rule, other, condition->input) &&
        step_sets_meet(&left, &named->values))
      TRY(step_set_subtract(scratch, &left, &named->values));
  }
  *values = (step_set){0};
  for (size_t i = 0; i < left.count; i++) {
    step_interval steps = ordered ? whole_steps(left.items[i]) : left.items[i];
    if (steps.low <= steps.high)
      TRY(step_set_append(table->arena, values, left.items[i]));
  }
  arena_free(scratch);
  return job_poll(table->job);
}

static cm_status add_entries(rule_table *table, arena *arena, decision_table *typed) {
  for (size_t rule = 0; rule < table->rules.count; rule++) {
    memset(typed->rules.items[rule].entries, 0, typed->inputs.count * sizeof(input_entry));
    for (size_t i = 0; i < table->conditions.count; i++)
      TRY(add_entry(table, &table->conditions.items[i], rule, arena, typed));
  }
  return job_poll(table->job);
}

/* The boxes that remainders go by are drafts, in which each remainder still takes all values. */
static cm_status fill_remainders(rule_table *table, decision_table *typed) {
  bool drafted = false;
  for (size_t i = 0; i < table->conditions.count; i++)
    for (size_t rule = 0; rule < table->rules.count; rule++) {
      if (!table->conditions.items[i].entries[rule].remainder)
        continue;
      if (!drafted) {
        TRY(add_entries(table, table->arena, typed));
        TRY(find_table_steps(table->arena, typed));
      }
      drafted = true;
      TRY(fill_remainder(table, &table->conditions.items[i], rule, typed));
    }
  return CM_OK;
}

cm_status finish_typed_table(rule_table *table, dataflow *flow, decision_table *typed) {
  for (size_t i = 0; i < table->inputs.count; i++)
    TRY(add_input(table, &table->inputs.items[i], flow, typed));
  for (size_t rule = 0; rule < table->rules.count; rule++)
    mark_otherwise(table, rule, &typed->rules.items[rule].head);
  TRY(fill_remainders(table, typed));
  return add_entries(table, flow->arena, typed);
}
