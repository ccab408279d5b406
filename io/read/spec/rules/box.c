#include "io/read/spec/rules/box.h"

static bool meet_but_for(const rule_table *table, size_t a, size_t b, size_t ignored_input) {
  const step_set *left = table->rules.items[a].box, *right = table->rules.items[b].box;
  for (size_t i = 0; i < table->inputs.count; i++)
    if (i != ignored_input && !step_sets_meet(&left[i], &right[i]))
      return false;
  return true;
}

bool boxes_meet(const rule_table *table, size_t a, size_t b) {
  return meet_but_for(table, a, b, NO_INDEX);
}

static cm_status find_box(rule_table *table, size_t rule) {
  step_set *box;
  ALLOC(table->arena, box, table->inputs.count);
  for (size_t i = 0; i < table->inputs.count; i++)
    box[i] = table->inputs.items[i].allowed.values;
  for (size_t i = 0; i < table->conditions.count; i++) {
    const table_condition *condition = &table->conditions.items[i];
    if (!takes_any_value(&condition->entries[rule]))
      TRY(step_set_intersect(table->arena, &box[condition->input],
                             &condition->entries[rule].values));
  }
  table->rules.items[rule].box = box;
  return job_poll(table->job);
}

/* Turns a rule of nothing but remainders and dashes into one that applies otherwise. */
static void mark_otherwise(rule_table *table, size_t rule) {
  for (size_t i = 0; i < table->conditions.count; i++)
    if (table->conditions.items[i].entries[rule].tests.count > 0)
      return;
  for (size_t i = 0; i < table->conditions.count; i++) {
    table_entry *entry = &table->conditions.items[i].entries[rule];
    table->rules.items[rule].otherwise |= entry->remainder;
    entry->remainder = false;
  }
}

/* The subtractions leave much behind, so they work in an arena of their own. */
static cm_status fill_remainder(rule_table *table, const table_condition *condition, size_t rule) {
  step_set *left = &condition->entries[rule].values;
  arena *scratch;
  NEED(scratch = arena_child(table->arena));
  for (size_t other = 0; other < table->rules.count; other++) {
    const table_entry *named = &condition->entries[other];
    if (named->tests.count > 0 && meet_but_for(table, rule, other, condition->input) &&
        step_sets_meet(left, &named->values))
      TRY(step_set_subtract(scratch, left, &named->values));
  }
  left->capacity = left->count;
  NEED(left->items = arena_copy(table->arena, left->items, left->count, sizeof *left->items));
  arena_free(scratch);
  return job_poll(table->job);
}

cm_status find_boxes(rule_table *table) {
  index_list with_remainder = {0};
  for (size_t rule = 0; rule < table->rules.count; rule++) {
    mark_otherwise(table, rule);
    TRY(find_box(table, rule));
  }
  for (size_t i = 0; i < table->conditions.count; i++) {
    for (uint32_t rule = 0; rule < table->rules.count; rule++) {
      if (!table->conditions.items[i].entries[rule].remainder)
        continue;
      TRY(fill_remainder(table, &table->conditions.items[i], rule));
      PUSH(table->arena, with_remainder, rule);
    }
  }
  for (size_t i = 0; i < with_remainder.count; i++)
    TRY(find_box(table, with_remainder.items[i]));
  return CM_OK;
}
