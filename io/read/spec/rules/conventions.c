#include "io/read/spec/rules/conventions.h"

#include "io/read/spec/rules/quantity.h"
#include "io/read/spec/rules/vocabulary.h"

/* A lone quote opens a cell, which then runs on to the next ditto mark. */
static bool has_swallowed_line(const char *cell) {
  size_t size = strlen(cell);
  return strchr(cell, '\n') && strchr(",;\t\n", *cell) &&
         (*cell != '\n' || strchr(",;\t", cell[size - 1]));
}

cm_status reject_foreign_row(const rule_table *table, const grid_row *row) {
  location where = table_line(table, row->line);
  for (size_t i = 0; i < row->cells.count; i++) {
    const char *cell = row->cells.items[i];
    if (*cell == '#' &&
        (is_among(slice_of(cell), "#DIV/0!,#N/A,#NAME?,#NULL!,#NUM!,#REF!,#VALUE!,#SPILL!,#CALC!")))
      return invalid_about(table->job, "", where, ABOUT({"cell", cell, NULL}),
                           "%s is a spreadsheet's error; mend the formula, and save again", cell);
    if (strncmp(cell, "####", 4) == 0 && !cell[strspn(cell, "#")])
      return invalid_about(table->job, "", where, ABOUT({"cell", cell, NULL}),
                           "%s hides a number that did not fit; widen its column, and save again",
                           cell);
    if (take_phrase(&(cell_cursor){.next = cell}, "RuleTable") || strstr(cell, "$param"))
      return invalid(table->job, where,
                     "this is a Drools sheet, whose conditions are code; export it as DMN, or keep "
                     "one row of headings and write whole entries, such as '>= 18'");
    if (has_swallowed_line(cell))
      return invalid(table->job, where,
                     "a quote here runs on into the next line; if it is a ditto mark, write the "
                     "entry out");
  }
  return CM_OK;
}

/* Merged cells are saved as one entry and then empty ones, which would mean any. They give
   themselves away in the first condition: no entry comes twice, and none is a dash. */
static cm_status reject_merged_cells(rule_table *table) {
  const table_entry *entries = table->conditions.items[0].entries, *first_empty = NULL;
  map groups = {.arena = table->arena};
  size_t merged = 0;
  if (table->conditions.count < 2 || !*entries[0].text)
    return CM_OK;
  for (uint32_t rule = 0; rule < table->rules.count; rule++) {
    const table_entry *entry = &entries[rule];
    uint32_t first = rule;
    if (table->rules.items[rule].otherwise)
      continue;
    if (*entry->text)
      TRY(map_intern(&groups, slice_of(entry->text), &first));
    if (first != rule || (*entry->text && takes_any_value(entry)))
      return CM_OK;
    /* Empty cells at the very end may as well be the rules for all other cases. */
    merged += *entry->text && rule > 0 && !*entries[rule - 1].text;
    first_empty = first_empty || *entry->text ? first_empty : entry;
  }
  if (merged == 0 || !first_empty)
    return CM_OK;
  return invalid(table->job, table_line(table, first_empty->line),
                 "the empty cells of '%s' may mean any, or be merged with the entry before them; "
                 "write - for any, or repeat the entry",
                 table->inputs.items[0].name);
}

static bool is_sentence(const table_entry *entry) {
  const char *space = strchr(entry->text, ' ');
  const unary_test *only = entry->tests.count == 1 ? entry->tests.items : NULL;
  return only && only->value && !only->quoted && !entry->negated && space && strchr(space + 1, ' ');
}

/* Without an empty row above it, a footnote looks like a rule that takes no action. */
static cm_status reject_footnote(const rule_table *table) {
  size_t last = table->rules.count - 1;
  const table_entry *entries = table->conditions.items[0].entries;
  bool alone = is_sentence(&entries[last]) && !*table->rules.items[last].label &&
               !is_declared(&table->inputs.items[0]);
  for (size_t i = 1; i < table->conditions.count; i++)
    alone &= !*table->conditions.items[i].entries[last].text;
  for (size_t i = 0; i < table->actions.count; i++)
    alone &= !table->actions.items[i].values[last];
  for (size_t rule = 0; rule < last; rule++)
    alone &= !is_sentence(&entries[rule]);
  if (!alone || last == 0)
    return CM_OK;
  return invalid(table->job, table_line(table, entries[last].line),
                 "'%s' may be a footnote or a rule without an action; put an empty row above a "
                 "footnote, or quotes around a value",
                 entries[last].text);
}

static bool holds_only_numbers(const rule_table *table, const table_condition *condition) {
  size_t numbers = 0;
  for (size_t rule = 0; rule < table->rules.count; rule++) {
    const table_entry *entry = &condition->entries[rule];
    if (entry->tests.count > 1 || entry->negated ||
        (entry->tests.count == 1 &&
         !(entry->tests.items[0].value && entry->tests.items[0].low.number)))
      return false;
    numbers += entry->tests.count;
  }
  return numbers > 0 && !is_declared(&table->inputs.items[condition->input]);
}

static bool has_word(const char *name, const char *words) {
  while (*name) {
    size_t size = strcspn(name, " _.()");
    if (is_among((slice){name, size}, words))
      return true;
    name += size + (name[size] != '\0');
  }
  return false;
}

static const table_input *input_of(const rule_table *table, size_t condition) {
  return &table->inputs.items[table->conditions.items[condition].input];
}

static cm_status reject_split_range(const rule_table *table, size_t index) {
  const table_input *input = input_of(table, index);
  location where = table_line(table, input->line);
  const char *sign = input->name + strcspn(input->name, "<>");
  if (!holds_only_numbers(table, &table->conditions.items[index]))
    return CM_OK;
  if (*sign && !sign[strspn(sign, "<>= ")])
    return invalid(table->job, where,
                   "the heading '%s' ends in a comparison; move the %s into each of its entries",
                   input->name, sign);
  if (index + 1 == table->conditions.count ||
      !has_word(input->name, "min,minimum,from,lower,low,start") ||
      !has_word(input_of(table, index + 1)->name, "max,maximum,to,upper,high,end,until") ||
      !holds_only_numbers(table, &table->conditions.items[index + 1]))
    return CM_OK;
  return invalid(table->job, where,
                 "'%s' and '%s' may be two inputs or the ends of one range; give both one name, "
                 "with entries such as '>= 18' and '< 65', or list the values in a heading, as "
                 "'%s (1, 2, 3)'",
                 input->name, input_of(table, index + 1)->name, input->name);
}

cm_status reject_foreign_layout(rule_table *table) {
  for (size_t i = 0; i < table->conditions.count; i++)
    TRY(reject_split_range(table, i));
  TRY(reject_footnote(table));
  return reject_merged_cells(table);
}
