/* The labels of a table's rules, and the types and values of its actions. */
#include "io/read/spec/rules/clauses.h"
#include "io/syntax/scanner.h"
#include "model/date.h"

static cm_status claim_name(rule_table *table, map *taken, const char *name, bool *fresh) {
  size_t known = taken->count;
  const char *key;
  NEED(name && (key = table_key(table, name)));
  TRY(map_intern(taken, slice_of(key), &(uint32_t){0}));
  *fresh = taken->count > known;
  return CM_OK;
}

/* A rule goes by its label, else by its number; and by no name that anything else has. */
static cm_status label_rule(rule_table *table, map *taken, size_t index, arena *lasting,
                            const char **label) {
  const char *typed = table->rules.items[index].label;
  bool numeral = strspn(typed, "0123456789") == strlen(typed), fresh;
  const char *name = !*typed   ? text_format(table->arena, "rule_%zu", index + 1)
                     : numeral ? text_format(table->arena, "rule_%s", typed)
                               : typed;
  for (;; name = text_format(table->arena, "%s_%zu", name, index + 1)) {
    TRY(claim_name(table, taken, name, &fresh));
    if (fresh)
      break;
  }
  NEED(*label = table->name ? text_format(lasting, "%s.%s", table->name, name)
                            : text_copy(lasting, slice_of(name)));
  return CM_OK;
}

static cm_status add_rules(rule_table *table, arena *lasting, decision_table *typed) {
  map taken = {.arena = table->arena};
  bool fresh;
  for (size_t i = 0; i < table->inputs.count; i++)
    TRY(claim_name(table, &taken, table->inputs.items[i].name, &fresh));
  for (size_t i = 0; i < table->actions.count; i++)
    TRY(claim_name(table, &taken, table->actions.items[i].name, &fresh));
  RESERVE(lasting, typed->rules, table->rules.count);
  for (size_t i = 0; i < table->rules.count; i++) {
    const table_rule *rule = &table->rules.items[i];
    decision_rule added = {
        .head = {.where = table_line(table, rule->line), .otherwise = rule->otherwise}};
    TRY(label_rule(table, &taken, i, lasting, &added.head.label));
    ALLOC(lasting, added.entries, table->inputs.count);
    ALLOC(lasting, added.outputs, table->actions.count);
    PUSH(lasting, typed->rules, added);
  }
  return CM_OK;
}

/* A date or a bare number; a unit, two readings, or a code such as 007 or 1E5 make it a text. */
static term_type read_output_value(const char *text, rational *value) {
  const char *digits = text + (*text == '-'), *exponent = strpbrk(text, "eE");
  numeral number;
  int64_t day;
  if (date_from_text(slice_of(text), &day)) {
    *value = rational_of(day);
    return TYPE_DATE;
  }
  if (!take_numeral(&digits, &number) || *digits || number.padded_digits > 0 ||
      (exponent && !strpbrk(exponent, "+-")) || (number.ambiguous && number.decimal_mark == ','))
    return TYPE_TEXT;
  *value = rational_round(number.value, MIN(number.decimals, RATIONAL_DIGITS));
  if (rational_failed(*value) || number.decimals >= INPUT_DIGITS ||
      value->numerator >= power_of_ten(INPUT_DIGITS))
    return TYPE_TEXT;
  *value = *text == '-' ? rational_negate(*value) : *value;
  return TYPE_NUMBER;
}

/* Texts that differ only as names may are one value, spelt as it first is. */
static cm_status read_output_texts(rule_table *table, dataflow *flow, size_t index,
                                   decision_table *typed) {
  map symbols = {.arena = table->arena};
  for (size_t rule = 0; rule < table->rules.count; rule++) {
    const char *text = table->actions.items[index].values[rule], *key;
    if (!text)
      continue;
    NEED(key = table_key(table, text));
    uint32_t symbol = map_find(&symbols, slice_of(key));
    symbol = symbol == NO_INDEX ? dataflow_symbol(flow, slice_of(text)) : symbol;
    TRY(map_intern(&symbols, slice_of(key), &symbol));
    typed->rules.items[rule].outputs[index] = rational_of(symbol);
  }
  return flow->status;
}

static cm_status add_output(rule_table *table, dataflow *flow, size_t index,
                            decision_table *typed) {
  const table_action *action = &table->actions.items[index];
  output_clause added = {.where = table_line(table, action->line),
                         .fallback = action->boolean ? rational_of(false) : RATIONAL_UNDEFINED};
  term_type type = action->boolean ? TYPE_BOOLEAN : TYPE_UNKNOWN;
  for (size_t rule = 0; rule < table->rules.count; rule++) {
    rational *value = &typed->rules.items[rule].outputs[index];
    *value = action->values[rule] ? rational_of(true) : added.fallback;
    if (action->boolean || !action->values[rule])
      continue;
    const char *narrow;
    NEED(narrow = syntax_copy(table->arena, slice_of(action->values[rule])));
    term_type own = read_output_value(narrow, value);
    type = type == TYPE_UNKNOWN || type == own ? own : TYPE_TEXT;
  }
  added.domain.type = type;
  NEED(added.name = text_copy(flow->arena, slice_of(action->name)));
  PUSH(flow->arena, typed->outputs, added);
  return type == TYPE_TEXT ? read_output_texts(table, flow, index, typed) : CM_OK;
}

cm_status start_typed_table(rule_table *table, dataflow *flow, decision_table *typed) {
  *typed = (decision_table){.where = table_line(table, table->inputs.items[0].line), table->policy};
  NEED(typed->name = text_copy(flow->arena, slice_of(table->name ? table->name : "the table")));
  TRY(add_rules(table, flow->arena, typed));
  for (size_t i = 0; i < table->actions.count; i++)
    TRY(add_output(table, flow, i, typed));
  return job_poll(table->job);
}
