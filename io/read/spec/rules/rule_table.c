#include "io/read/spec/rules/rule_table.h"

#include "io/syntax/scanner.h"

const char *table_text(rule_table *table, slice typed) {
  slice rest = slice_trim(typed);
  char *copy = arena_alloc(table->arena, rest.size + 1, 1), *end = copy;
  while (copy && rest.size > 0) {
    const char *start = rest.start;
    if (!is_blank(slice_next(&rest)))
      end = mempcpy(end, start, (size_t)(rest.start - start));
    else if (end[-1] != ' ')
      *end++ = ' ';
  }
  return copy;
}

const char *table_key(rule_table *table, const char *text) {
  const char *narrow = syntax_copy(table->arena, slice_of(text));
  if (!narrow)
    return NULL;
  size_t size = strlen(narrow);
  return text_fold(table->arena, (slice){narrow, size - (size > 1 && narrow[size - 1] == '.')});
}

cm_status table_add_rule(rule_table *table, table_rule rule) {
  if (table->rules.count == LIMIT_TABLE_RULES)
    return refuse(table->job, table_line(table, rule.line),
                  "this is past the limit of %s rules; split the table",
                  grouped(LIMIT_TABLE_RULES).text);
  PUSH(table->arena, table->rules, rule);
  return CM_OK;
}

static cm_status check_room(rule_table *table, uint32_t line) {
  if (table->conditions.count + table->actions.count < LIMIT_CAUSES)
    return job_poll(table->job);
  return refuse(table->job, table_line(table, line),
                "this is past the limit of %s conditions and actions; split the table",
                grouped(LIMIT_CAUSES).text);
}

cm_status table_add_condition(rule_table *table, const char *name, uint32_t line) {
  TRY(check_room(table, line));
  table_condition added = {.input = (uint32_t)table->inputs.count};
  const char *key = table_key(table, name);
  NEED(key);
  TRY(map_intern(&table->input_names, slice_of(key), &added.input));
  if (added.input == table->inputs.count)
    PUSH(table->arena, table->inputs, (table_input){.name = name, .line = line});
  ALLOC(table->arena, added.entries, table->rules.count);
  PUSH(table->arena, table->conditions, added);
  return CM_OK;
}

cm_status table_add_action(rule_table *table, const char *name, uint32_t line) {
  TRY(check_room(table, line));
  table_action added = {.name = name, .line = line};
  ALLOC(table->arena, added.values, table->rules.count);
  PUSH(table->arena, table->actions, added);
  return CM_OK;
}
