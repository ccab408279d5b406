/* The declarations and statements of a draft as the parts of a dataflow graph. */
#include "io/read/spec/ceg/lowering.h"

/* An error ends only its expression, so that one run reports those of all lines. */
static cm_status carry_on(ceg_lowering *lower, size_t base, cm_status status) {
  if (status != CM_INVALID || draft_gives_up(lower->file))
    return status;
  lower->stack.count = base;
  return CM_OK;
}

static cm_status make_domain(ceg_lowering *lower, const symbol *named, value_domain **made) {
  dataflow *flow = lower->flow;
  const input *values = named->values;
  ALLOC(flow->arena, *made, 1);
  **made = (value_domain){TYPE_BOOLEAN, .high = 1};
  if (!values)
    return CM_OK;
  term_type type = named->choices ? TYPE_TEXT : named->dates ? TYPE_DATE : TYPE_NUMBER;
  **made = (value_domain){type, values->low, values->high, .decimals = values->decimals};
  for (size_t i = 0; i < values->choices.count; i++)
    PUSH(flow->arena, (*made)->symbols, dataflow_symbol(flow, slice_of(values->choices.items[i])));
  return flow->status;
}

static cm_status lower_declarations(ceg_lowering *lower) {
  dataflow *flow = lower->flow;
  for (size_t i = 0; i < lower->file->symbols.count; i++) {
    const symbol *named = &lower->file->symbols.items[i];
    if (named->kind == SYMBOL_CAUSE || named->values)
      TRY(make_domain(lower, named, &lower->domain_of[i]));
    if (named->kind > SYMBOL_INPUT)
      continue;
    if (flow->inputs.count == LIMIT_CAUSES && lower->file->computes)
      return refuse(lower->file->job, named->where,
                    "this is past the limit of %s causes and inputs; split the spec",
                    grouped(LIMIT_CAUSES).text);
    lower->node_of[i] = dataflow_input(flow, named->name, named->where, lower->domain_of[i]);
    TRY(flow->status);
    flow->inputs.items[flow->inputs.count - 1].description = named->description;
  }
  return CM_OK;
}

static const char *label_of(const spec *spec, const spec_statement *line) {
  switch (line->kind) {
  case STATEMENT_RELATION:
    return spec->relations.items[line->index].label;
  case STATEMENT_MASK:
    return spec->masks.items[line->index].label;
  case STATEMENT_CONSTRAINT:
    return spec->constraints.items[line->index].label;
  case STATEMENT_LET:
    return spec->definitions.items[line->index].label;
  default:
    return NULL;
  }
}

static uint32_t rule_of(const spec_statement *line) {
  return line->kind == STATEMENT_RELATION ? line->index : NO_INDEX;
}

/* The statement above it in its chain must be lowered. */
static cm_status lower_statement(ceg_lowering *lower, uint32_t index) {
  dataflow *flow = lower->flow;
  const spec_statement *line = &lower->file->statements.items[index];
  lowered_statement *own = &lower->statements[index];
  lower->label = label_of(lower->file->spec, line);
  size_t base = lower->stack.count;
  cm_status status =
      line->condition ? lower_condition(lower, line->condition, &own->condition) : CM_OK;
  if (!line->condition || status != CM_OK)
    own->condition = dataflow_constant(flow, TYPE_BOOLEAN, rational_of(true));
  own->taken = own->applies = dataflow_join(flow, TERM_HOLDS, own->condition, NO_INDEX);
  own->reached = NODE_TRUE;
  own->chain_head = index;
  if (line->before != NO_INDEX) {
    const lowered_statement *above = &lower->statements[line->before];
    own->reached = dataflow_join(flow, TERM_NOT, above->taken, NO_INDEX);
    own->applies = dataflow_join(flow, TERM_AND, own->taken, own->reached);
    own->taken = dataflow_join(flow, TERM_OR, above->taken, own->taken);
    own->chain_head = above->chain_head;
  }
  if (line->kind == STATEMENT_RELATION || line->kind == STATEMENT_MASK)
    PUSH(lower->file->scratch, lower->needs,
         (needed_value){own->condition, own->reached, rule_of(line)});
  return carry_on(lower, base, status);
}

/* Lowers a statement, after those above it in its chain, unless that is done. */
static cm_status lower_chain_to(ceg_lowering *lower, uint32_t index) {
  size_t base = lower->stack.count;
  for (; index != NO_INDEX && lower->statements[index].condition == NO_INDEX;
       index = lower->file->statements.items[index].before)
    TRY(push_node(lower, index));
  while (lower->stack.count > base)
    TRY(lower_statement(lower, lower->stack.items[--lower->stack.count]));
  return CM_OK;
}

/* Pushes whether each relation of an effect or a node applies, or whether each mask does not. */
static cm_status push_setters(ceg_lowering *lower, const symbol *named, statement_kind kind) {
  for (size_t i = 0; i < named->setters.count; i++) {
    uint32_t index = named->setters.items[i].statement;
    const spec_statement *line = &lower->file->statements.items[index];
    if (line->kind != kind)
      continue;
    TRY(lower_chain_to(lower, index));
    operation use = {.op = TERM_NOT};
    if (kind == STATEMENT_RELATION) {
      const relation *written = &lower->file->spec->relations.items[line->index];
      use = (operation){.op = TERM_NAME,
                        .origin = FROM_TARGET,
                        .text = line->condition ? written->condition_text : written->text,
                        .where = written->where,
                        .label = written->label};
    }
    TRY(push_node(lower, dataflow_add(lower->flow, use, &lower->statements[index].applies, 1)));
  }
  return CM_OK;
}

static cm_status lower_target(ceg_lowering *lower, const symbol *named, uint32_t *node) {
  operation joined = {
      .op = TERM_OR, .origin = FROM_TARGET, .text = named->name, .where = named->where};
  TRY(push_setters(lower, named, STATEMENT_RELATION));
  *node = reduce_nodes(lower, 0, joined);
  TRY(push_node(lower, *node));
  TRY(push_setters(lower, named, STATEMENT_MASK));
  joined.op = TERM_AND;
  if (lower->stack.count > 1)
    *node = reduce_nodes(lower, 0, joined);
  lower->stack.count = 0;
  spec *built = lower->file->spec;
  (named->kind == SYMBOL_EFFECT ? built->effects.items : built->nodes.items)[named->index].node =
      *node;
  return lower->flow->status;
}

/* Pushes the setter's condition and its value, rounded. */
static cm_status push_assignment(ceg_lowering *lower, const symbol *named,
                                 const value_domain *domain, const setter *given) {
  const spec_statement *line = &lower->file->statements.items[given->statement];
  uint32_t value;
  lower->label = label_of(lower->file->spec, line);
  TRY(lower_value(lower, given->value, domain, &value));
  if (node_type(lower, value) != domain->type)
    return invalid(lower->file->job, given->value->where, "'%s' takes %s, and this is %s",
                   named->name, type_with_article(domain->type),
                   type_with_article(node_type(lower, value)));
  if (domain->type == TYPE_NUMBER) {
    operation rounding = {.op = TERM_ROUND, TYPE_NUMBER, .index = domain->decimals};
    value = dataflow_add(lower->flow, rounding, &value, 1);
    TRY(check_digits(lower, given->value));
  }
  uint32_t applies =
      line->kind == STATEMENT_LET ? NODE_TRUE : lower->statements[given->statement].applies;
  PUSH(lower->file->scratch, lower->needs, (needed_value){value, applies, rule_of(line)});
  TRY(push_node(lower, applies));
  return push_node(lower, value);
}

static cm_status lower_output(ceg_lowering *lower, const symbol *named, const value_domain *domain,
                              uint32_t *node) {
  for (size_t i = 0; i < named->setters.count; i++) {
    const setter *given = &named->setters.items[i];
    if (lower->file->statements.items[given->statement].kind != STATEMENT_LET)
      TRY(lower_chain_to(lower, given->statement));
    size_t base = lower->stack.count;
    TRY(carry_on(lower, base, push_assignment(lower, named, domain, given)));
  }
  operation selection = {.op = TERM_SELECT,
                         domain->type,
                         .domain = domain,
                         .text = named->name,
                         .where = named->where};
  *node = dataflow_add(lower->flow, selection, lower->stack.items, lower->stack.count);
  if (lower->stack.count == 2 * named->setters.count)
    TRY(add_output_hazards(lower, named, *node));
  lower->stack.count = 0;
  return lower->flow->status;
}

static cm_status lower_let(ceg_lowering *lower, const symbol *named, uint32_t *node) {
  const setter *given = named->setters.items;
  uint32_t value;
  lower->label = label_of(lower->file->spec, &lower->file->statements.items[given->statement]);
  TRY(lower_value(lower, given->value, NULL, &value));
  if (node_type(lower, value) == TYPE_TEXT)
    return invalid(lower->file->job, given->value->where,
                   "a let names a number, a date or a condition; for a choice, declare '%s' as an "
                   "output",
                   named->name);
  *node = value;
  return CM_OK;
}

static cm_status lower_symbol(ceg_lowering *lower, uint32_t index) {
  const symbol *named = &lower->file->symbols.items[index];
  uint32_t *node = &lower->node_of[index];
  TRY(is_target(named)               ? lower_target(lower, named, node)
      : named->kind == SYMBOL_OUTPUT ? lower_output(lower, named, lower->domain_of[index], node)
                                     : carry_on(lower, 0, lower_let(lower, named, node)));
  const spec_statement *first =
      named->setters.count ? &lower->file->statements.items[named->setters.items[0].statement]
                           : NULL;
  if (first && first->kind == STATEMENT_LET)
    lower->file->spec->definitions.items[first->index].node = *node;
  return job_poll(lower->file->job);
}

static cm_status list_results(ceg_lowering *lower) {
  dataflow *flow = lower->flow;
  for (size_t i = 0; i < lower->file->symbols.count; i++) {
    const symbol *named = &lower->file->symbols.items[i];
    if (named->kind != SYMBOL_EFFECT && named->kind != SYMBOL_OUTPUT)
      continue;
    if (flow->results.count == LIMIT_EFFECTS)
      return refuse(lower->file->job, named->where,
                    "this is past the limit of %s effects and outputs; split the spec",
                    grouped(LIMIT_EFFECTS).text);
    PUSH(flow->arena, flow->results,
         (dataflow_port){named->name, lower->node_of[i], named->description});
  }
  return CM_OK;
}

/* Lists a rule, a constraint or a test. A COMPLETE line joins `*complete`. */
static cm_status list_statement(ceg_lowering *lower, uint32_t index, uint32_t *complete) {
  dataflow *flow = lower->flow;
  const spec *built = lower->file->spec;
  const spec_statement *line = &lower->file->statements.items[index];
  const lowered_statement *own = &lower->statements[index];
  if (line->kind == STATEMENT_LET || line->kind == STATEMENT_MASK)
    return CM_OK;
  /* In a plain spec, a constraint's comparisons are causes, and may stand in for others. */
  lower->origin =
      line->kind != STATEMENT_TEST && !lower->file->computes ? FROM_FORMULA : FROM_READER;
  TRY(lower_chain_to(lower, index));
  if (line->kind == STATEMENT_RELATION) {
    const relation *written = &built->relations.items[line->index];
    PUSH(flow->arena, flow->rules,
         (dataflow_rule){written->label, written->where, own->condition, own->applies,
                         .is_else = written->is_else});
  } else if (line->kind == STATEMENT_CONSTRAINT) {
    const constraint *written = &built->constraints.items[line->index];
    PUSH(flow->arena, flow->constraints,
         (dataflow_condition){written->label, written->text, written->where, own->applies});
  } else if (line->kind == STATEMENT_TEST) {
    const hand_test *written = &built->hand_tests.items[line->index];
    PUSH(flow->arena, flow->hand_tests,
         (dataflow_condition){written->name, written->text, written->where, own->applies});
  } else {
    *complete = dataflow_join(flow, TERM_AND, *complete, own->applies);
  }
  return CM_OK;
}

cm_status lower_to_dataflow(spec_draft *file, const index_list *order) {
  ceg_lowering lower = {file, .origin = FROM_FORMULA};
  ALLOC(file->kept, lower.flow, 1);
  ALLOC(file->scratch, lower.node_of, file->symbols.count);
  ALLOC(file->scratch, lower.domain_of, file->symbols.count);
  ALLOC(file->scratch, lower.statements, file->statements.count);
  RESERVE(file->scratch, lower.stack, 1);
  for (size_t i = 0; i < file->statements.count; i++)
    lower.statements[i].condition = NO_INDEX;
  TRY(dataflow_open(file->kept, lower.flow));
  TRY(lower_declarations(&lower));
  for (size_t i = 0; i < order->count; i++)
    TRY(lower_symbol(&lower, order->items[i]));
  TRY(list_results(&lower));
  uint32_t complete = NODE_TRUE;
  for (uint32_t i = 0; i < file->statements.count; i++)
    TRY(list_statement(&lower, i, &complete));
  if (file->job->errors > file->errors_before)
    return CM_INVALID;
  for (size_t i = 0; i < lower.flow->constraints.count; i++)
    TRY(push_node(&lower, lower.flow->constraints.items[i].holds));
  if (lower.stack.count > 0)
    lower.flow->allowed = reduce_nodes(&lower, 0, (operation){.op = TERM_AND});
  TRY(finish_hazards(&lower, complete));
  file->spec->flow = lower.flow;
  return lower.flow->status;
}
