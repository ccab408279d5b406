/* A decision table as part of a dataflow graph. */
#include "model/decision_table.h"

typedef struct entry_lowering {
  arena *scratch;
  dataflow *flow;
  const input_clause *input;
  uint32_t subject;
  operation cell; /* what all operations of the entry share */
  index_list tests, operands;
  step_set others;
} entry_lowering;

static uint32_t add_in_cell(entry_lowering *work, term_op op, const uint32_t *operands,
                            size_t count) {
  operation added = work->cell;
  added.op = op;
  return dataflow_add(work->flow, added, operands, count);
}

static uint32_t add_subject(entry_lowering *work) {
  operation use = work->cell;
  use.op = TERM_NAME;
  use.text = work->input->name;
  return dataflow_add(work->flow, use, &work->subject, 1);
}

static uint32_t add_step(entry_lowering *work, int64_t step) {
  const value_domain *domain = &work->input->domain;
  operation constant = work->cell;
  constant.op = TERM_DECIMAL;
  constant.type = domain->type;
  constant.constant =
      is_ordered(domain) ? rational_from_steps(step, domain->decimals) : domain_value(domain, step);
  return dataflow_add(work->flow, constant, NULL, 0);
}

static uint32_t add_comparison(entry_lowering *work, term_op op, int64_t step) {
  uint32_t subject = add_subject(work);
  return add_in_cell(work, op, (uint32_t[]){subject, add_step(work, step)}, 2);
}

static uint32_t add_null_test(entry_lowering *work, term_op op) {
  return add_in_cell(work, op, (uint32_t[]){add_subject(work), NODE_NULL}, 2);
}

static uint32_t add_range(entry_lowering *work, step_interval halves) {
  uint32_t ends[2], count = 0;
  if (halves.low == halves.high && halves.low % 2 == 0)
    return add_comparison(work, TERM_EQUAL, halves.low / 2);
  if (halves.low > NO_LOW_END)
    ends[count++] =
        add_comparison(work, halves.low & 1 ? TERM_GREATER : TERM_AT_LEAST, halves.low >> 1);
  if (halves.high < NO_HIGH_END)
    ends[count++] =
        add_comparison(work, halves.high & 1 ? TERM_LESS : TERM_AT_MOST, (halves.high + 1) >> 1);
  if (count == 0)
    return add_null_test(work, TERM_UNEQUAL);
  return count == 1 ? ends[0] : add_in_cell(work, TERM_AND, ends, count);
}

static cm_status add_list(entry_lowering *work, const step_set *steps, uint32_t *node) {
  work->operands.count = 0;
  PUSH(work->scratch, work->operands, add_subject(work));
  for (size_t i = 0; i < steps->count; i++)
    for (int64_t step = steps->items[i].low; step <= steps->items[i].high; step++)
      PUSH(work->scratch, work->operands, add_step(work, step));
  term_op op = work->operands.count == 2 ? TERM_EQUAL : TERM_IN;
  *node = add_in_cell(work, op, work->operands.items, work->operands.count);
  return CM_OK;
}

/* An entry that takes other texts denies those that it does not take. */
static cm_status add_choices(entry_lowering *work, const input_entry *entry) {
  const value_domain *domain = &work->input->domain;
  step_set all = step_set_of(&(step_interval){domain->low, domain->high});
  if (entry->takes_others)
    TRY(step_set_split(work->scratch, &all, &entry->stated, NULL, &work->others));
  const step_set *listed = entry->takes_others ? &work->others : &entry->stated;
  uint32_t node = NODE_FALSE;
  if (listed->count > 0)
    TRY(add_list(work, listed, &node));
  if (entry->takes_others)
    node = add_in_cell(work, TERM_NOT, &node, 1);
  /* An equality with null is false, so its denial holds. */
  if (entry->takes_others && !entry->takes_null)
    node = add_in_cell(work, TERM_AND, (uint32_t[]){node, add_null_test(work, TERM_UNEQUAL)}, 2);
  PUSH(work->scratch, work->tests, node);
  return CM_OK;
}

static cm_status add_entry(entry_lowering *work, const input_entry *entry, uint32_t *node) {
  const value_domain *domain = &work->input->domain;
  work->tests.count = 0;
  if (domain->type == TYPE_TEXT) {
    TRY(add_choices(work, entry));
  } else if (domain->type == TYPE_BOOLEAN) {
    for (int64_t step = 0; step <= 1; step++) {
      uint32_t use = step_set_holds(&entry->stated, step) ? add_subject(work) : NO_INDEX;
      if (use != NO_INDEX)
        PUSH(work->scratch, work->tests, step ? use : add_in_cell(work, TERM_NOT, &use, 1));
    }
  } else {
    for (size_t i = 0; i < entry->stated.count; i++)
      PUSH(work->scratch, work->tests, add_range(work, entry->stated.items[i]));
  }
  if (entry->takes_null && !entry->takes_others)
    PUSH(work->scratch, work->tests, add_null_test(work, TERM_EQUAL));
  *node = work->tests.count == 1 ? work->tests.items[0]
                                 : add_in_cell(work, TERM_OR, work->tests.items, work->tests.count);
  return work->flow->status;
}

static cm_status add_rule(entry_lowering *work, const decision_table *table,
                          const decision_rule *rule, const uint32_t *subjects,
                          lowered_rule *added) {
  uint32_t *entries, *outputs, count = 0;
  ALLOC(work->scratch, entries, table->inputs.count);
  ALLOC(work->scratch, outputs, table->outputs.count);
  operation head = {.op = TERM_AND,
                    .origin = FROM_CELL,
                    .text = rule->head.label,
                    .where = rule->head.where,
                    .label = rule->head.label};
  for (size_t i = 0; i < table->inputs.count; i++) {
    if (!rule->entries[i].text)
      continue;
    work->input = &table->inputs.items[i];
    work->subject = subjects[i];
    work->cell = head;
    work->cell.text = rule->entries[i].text;
    work->cell.where.line = rule->entries[i].line;
    TRY(add_entry(work, &rule->entries[i], &entries[count++]));
  }
  *added = (lowered_rule){rule->head, dataflow_add(work->flow, head, entries, count), outputs};
  for (size_t i = 0; i < table->outputs.count; i++) {
    const output_clause *output = &table->outputs.items[i];
    operation value = head;
    value.op = TERM_DECIMAL;
    value.constant = rule->outputs[i];
    value.type = output->domain.type;
    value.domain = value.type == TYPE_TEXT ? &output->domain : NULL;
    value.text = output->name;
    outputs[i] = dataflow_add(work->flow, value, NULL, 0);
  }
  return work->flow->status;
}

cm_status lower_table(dataflow *flow, const decision_table *table, const uint32_t *subjects,
                      uint32_t *results) {
  entry_lowering work = {.flow = flow};
  lowered_rule *rules;
  lowered_output *outputs;
  NEED(work.scratch = arena_child(flow->arena));
  ALLOC(work.scratch, rules, table->rules.count);
  ALLOC(work.scratch, outputs, table->outputs.count);
  for (size_t i = 0; i < table->rules.count; i++)
    TRY(add_rule(&work, table, &table->rules.items[i], subjects, &rules[i]));
  for (size_t i = 0; i < table->outputs.count; i++) {
    const output_clause *output = &table->outputs.items[i];
    outputs[i] = (lowered_output){output->domain.type, &output->domain, .fallback = NODE_NULL};
    if (!rational_failed(output->fallback))
      outputs[i].fallback = dataflow_constant(flow, output->domain.type, output->fallback);
  }
  TRY(lower_hit_policy(work.scratch, flow,
                       &(lowered_table){table->name, table->where, table->policy, rules, outputs,
                                        table->rules.count, table->outputs.count}));
  for (size_t i = 0; i < table->outputs.count; i++)
    results[i] = outputs[i].result;
  arena_free(work.scratch);
  return CM_OK;
}

cm_status state_allowed_steps(arena *arena, const input_clause *input, input_entry *entry) {
  const value_domain *domain = &input->domain;
  *entry = (input_entry){input->name, input->where.line,
                         .takes_null = step_set_holds(&input->allowed, domain->high + 1)};
  for (size_t i = 0; i < input->allowed.count; i++) {
    step_interval each = {input->allowed.items[i].low,
                          MIN(input->allowed.items[i].high, domain->high)};
    if (is_ordered(domain) && each.low <= each.high)
      each = (step_interval){each.low > domain->low ? 2 * each.low : NO_LOW_END,
                             each.high < domain->high ? 2 * each.high : NO_HIGH_END};
    TRY(step_set_append(arena, &entry->stated, each));
  }
  return CM_OK;
}

cm_status lower_input_clause(dataflow *flow, const input_clause *input, uint32_t *node) {
  *node = dataflow_input(flow, input->name, input->where, &input->domain);
  TRY(flow->status);
  flow->inputs.items[flow->inputs.count - 1].description = input->description;
  if (allows_every_step(input))
    return CM_OK;
  entry_lowering work = {flow->arena, flow, input, *node, .cell.where = input->where};
  dataflow_condition constraint = {.where = input->where};
  input_entry allowed;
  NEED(constraint.label = text_format(flow->arena, "the values of %s", input->name));
  TRY(state_allowed_steps(flow->arena, input, &allowed));
  TRY(add_entry(&work, &allowed, &constraint.holds));
  constraint.holds = dataflow_join(flow, TERM_HOLDS, constraint.holds, NO_INDEX);
  PUSH(flow->arena, flow->constraints, constraint);
  flow->allowed = dataflow_join(flow, TERM_AND, flow->allowed, constraint.holds);
  flow->valid = dataflow_join(flow, TERM_AND, flow->valid, constraint.holds);
  return flow->status;
}
