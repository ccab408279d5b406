#include "model/decision_table.h"

#include "base/bits.h"
#include "base/sort.h"
#include "model/model.h"

cm_status find_entry_steps(arena *arena, const input_clause *input, input_entry *entry) {
  const value_domain *domain = &input->domain;
  if (!entry->text) {
    entry->steps = input->allowed;
    return CM_OK;
  }
  entry->steps = (step_set){0};
  for (size_t i = 0; i < entry->stated.count; i++) {
    step_interval each = entry->stated.items[i];
    each = is_ordered(domain) ? whole_steps(each) : each;
    each = (step_interval){MAX(each.low, domain->low), MIN(each.high, domain->high)};
    TRY(step_set_append(arena, &entry->steps, each));
  }
  if (entry->takes_null)
    TRY(step_set_append(arena, &entry->steps,
                        (step_interval){domain->high + 1, domain_last_step(domain)}));
  if (step_set_within(&entry->steps, &input->allowed))
    return CM_OK;
  return step_set_intersect(arena, &entry->steps, &input->allowed);
}

cm_status find_table_steps(arena *arena, decision_table *table) {
  for (size_t rule = 0; rule < table->rules.count; rule++)
    for (size_t i = 0; i < table->inputs.count; i++)
      TRY(find_entry_steps(arena, &table->inputs.items[i], &table->rules.items[rule].entries[i]));
  return CM_OK;
}

static cm_status list_output_texts(arena *arena, const decision_table *table, size_t output,
                                   value_domain *domain) {
  size_t symbols = 0;
  for (size_t rule = 0; rule < table->rules.count; rule++)
    symbols = MAX(symbols, (size_t)table->rules.items[rule].outputs[output].numerator + 1);
  uint64_t *listed;
  ALLOC(arena, listed, words_for(symbols));
  domain->symbols = (index_list){0};
  for (size_t rule = 0; rule < table->rules.count; rule++) {
    rational value = table->rules.items[rule].outputs[output];
    if (rational_failed(value) || bit_get(listed, (size_t)value.numerator))
      continue;
    bit_set(listed, (size_t)value.numerator);
    PUSH(arena, domain->symbols, (uint32_t)value.numerator);
  }
  domain->high = (int64_t)domain->symbols.count - 1;
  return CM_OK;
}

/* A number or a date gets the places and the range of its rules' values. */
static void span_output_values(const decision_table *table, size_t output, value_domain *domain) {
  const int128 furthest = power_of_ten(INPUT_DIGITS) - 1;
  step_interval used = {INT64_MAX, INT64_MIN};
  for (size_t rule = 0; rule < table->rules.count; rule++)
    while (domain->decimals < INPUT_DIGITS &&
           power_of_ten(domain->decimals) < table->rules.items[rule].outputs[output].denominator)
      domain->decimals++;
  for (size_t rule = 0; rule < table->rules.count; rule++) {
    rational value = rational_round(table->rules.items[rule].outputs[output], domain->decimals);
    int64_t step = (int64_t)MAX(MIN(value.numerator, furthest), -furthest);
    if (!rational_failed(value))
      used = (step_interval){MIN(used.low, step), MAX(used.high, step)};
  }
  domain->low = used.low <= used.high ? used.low : 0;
  domain->high = used.low <= used.high ? used.high : 0;
}

static cm_status complete_output(arena *arena, decision_table *table, size_t output) {
  value_domain *domain = &table->outputs.items[output].domain;
  domain->nullable = rational_failed(table->outputs.items[output].fallback);
  domain->low = 0;
  domain->high = 1;
  for (size_t rule = 0; rule < table->rules.count; rule++)
    domain->nullable |= rational_failed(table->rules.items[rule].outputs[output]);
  if (is_ordered(domain))
    span_output_values(table, output, domain);
  return domain->type == TYPE_TEXT ? list_output_texts(arena, table, output, domain) : CM_OK;
}

static int by_rank(const void *context, uint32_t a, uint32_t b) {
  const decision_table *table = context;
  uint64_t left = rule_rank(table->policy, &table->rules.items[a].head, a);
  uint64_t right = rule_rank(table->policy, &table->rules.items[b].head, b);
  return (left > right) - (left < right);
}

static cm_status sort_rules(arena *parent, decision_table *table) {
  size_t count = table->rules.count;
  arena *scratch;
  uint32_t *order;
  const decision_rule *typed;
  NEED(scratch = arena_child(parent));
  NEED(order = identity_indexes(scratch, count));
  NEED(typed = arena_copy(scratch, table->rules.items, count, sizeof *typed));
  sort_indexes(order, count, by_rank, table);
  for (size_t i = 0; i < count; i++)
    table->rules.items[i] = typed[order[i]];
  arena_free(scratch);
  return CM_OK;
}

cm_status complete_table(arena *arena, decision_table *table) {
  for (size_t i = 0; i < table->inputs.count; i++) {
    input_clause *input = &table->inputs.items[i];
    if (input->allowed.count == 0)
      TRY(step_set_append(arena, &input->allowed,
                          (step_interval){input->domain.low, domain_last_step(&input->domain)}));
  }
  TRY(find_table_steps(arena, table));
  for (size_t i = 0; i < table->outputs.count; i++)
    TRY(complete_output(arena, table, i));
  return sort_rules(arena, table);
}

cm_status model_from_table(dataflow *flow, decision_table *table, model *model) {
  uint32_t *subjects, *results;
  ALLOC(model->arena, subjects, table->inputs.count);
  ALLOC(model->arena, results, table->outputs.count);
  TRY(complete_table(model->arena, table));
  for (size_t i = 0; i < table->inputs.count; i++)
    TRY(lower_input_clause(flow, &table->inputs.items[i], &subjects[i]));
  TRY(lower_table(flow, table, subjects, results));
  for (size_t i = 0; i < table->outputs.count; i++)
    PUSH(flow->arena, flow->results,
         (dataflow_port){.name = table->outputs.items[i].name, results[i]});
  model->kind = CM_SPEC;
  model->spec = (spec){SPEC_TABLE, flow, .table = table};
  return CM_OK;
}
