/* A table's result, from the rules that match: the hit policies of DMN. */
#include "io/read/spec/dmn/builtins.h"
#include "io/read/spec/dmn/table.h"

/* The value of one output, or a context of several. */
static feel_value output_value(dmn_lowering *in, const dmn_cells *table, const feel_value *outputs,
                               uint32_t present) {
  feel_member_list members = {0};
  for (size_t i = 0; table->output_count > 1 && i < table->output_count; i++)
    (void)DMN_PUSH(in, members, (feel_member){table->output_names[i], NODE_TRUE, outputs[i]});
  return table->output_count > 1 ? feel_compound(in, FEEL_CONTEXT, present, members) : outputs[0];
}

/* Adds the rules and their hazards to the graph. Only under ANY do those depend on the outputs. */
static void add_single_hit_rules(dmn_lowering *in, const dmn_cells *table) {
  size_t width = table->policy == HIT_ANY ? table->output_count : 0;
  lowered_rule *rules = dmn_allocate(in, table->rows.count, sizeof *rules);
  lowered_output *outputs = dmn_allocate(in, width, sizeof *outputs);
  for (size_t i = 0; i < table->rows.count && !dmn_failed(in); i++) {
    const dmn_row *row = &table->rows.items[i];
    uint32_t *nodes = dmn_allocate(in, width, sizeof *nodes);
    for (size_t k = 0; nodes && k < width; k++) {
      feel_value output = row->outputs[k];
      nodes[k] = feel_is_scalar(output.kind) ? output.node : feel_single_node(in, output);
      outputs[k].type = MAX(outputs[k].type, dmn_node(in, nodes[k])->type);
    }
    rules[i] = (lowered_rule){row->head, row->condition, nodes};
  }
  lowered_table lowered = {dmn_format(in, "%s", table->title),
                           in->at.where,
                           table->policy,
                           rules,
                           outputs,
                           table->rows.count,
                           width};
  if (dmn_failed(in) || !dmn_try(in, lower_hit_policy(in->scratch, in->flow, &lowered)))
    return;
  dataflow_hazard *gap = &in->flow->hazards.items[in->flow->hazards.count - 1];
  gap->occurs = dmn_both(in, in->at.reached, gap->occurs);
}

/* Each output of the rule that applies. */
static feel_value single_hit(dmn_lowering *in, const dmn_cells *table) {
  size_t count = table->rows.count, first_rule = in->flow->rules.count;
  feel_member *choices = dmn_allocate(in, count, sizeof *choices);
  feel_value *results = dmn_allocate(in, table->output_count, sizeof *results);
  add_single_hit_rules(in, table);
  if (dmn_failed(in))
    return NULL_VALUE;
  uint32_t matched = NODE_FALSE;
  for (size_t i = 0; i < count; i++) {
    choices[i].guard = in->flow->rules.items[first_rule + i].applies;
    matched = table->output_count > 1 ? dmn_either(in, matched, choices[i].guard) : matched;
  }
  for (size_t column = 0; column < table->output_count; column++) {
    for (size_t i = 0; i < count; i++)
      choices[i].value = table->rows.items[i].outputs[column];
    results[column] = feel_select(in, choices, count);
    dmn_restrict(in, results[column], xml_child(table->outputs[column], "outputValues"),
                 table->output_names[column]);
  }
  return output_value(in, table, results, matched);
}

static cm_status add_rule(dataflow *flow, dataflow_rule rule) {
  PUSH(flow->arena, flow->rules, rule);
  return CM_OK;
}

static feel_value aggregate(dmn_lowering *in, const dmn_cells *table, const char *aggregation,
                            feel_value list) {
  static const char *const names[] = {"sum", "min", "max", "count"};
  if (table->output_count > 1)
    return dmn_error(in, "a table of several outputs can have no aggregation");
  in->at.origin = FROM_READER;
  in->at.text = slice_of(table->title);
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (slice_is_word(slice_of(aggregation), names[i]))
      return feel_find_builtin(slice_of(names[i]))->lower(in, &list, 1);
  return dmn_error(in, "'%s' is no aggregation; use SUM, MIN, MAX or COUNT", aggregation);
}

/* The outputs of all rules that match. Where none does, the result is the default or null, as
   clause 10.3.2.10 of DMN 1.5 has it for every policy. */
static feel_value multiple_hit(dmn_lowering *in, const dmn_cells *table) {
  const char *aggregation = dmn_name(in, table->node, "aggregation");
  feel_member_list items = {0};
  feel_member choices[] = {{.guard = NODE_FALSE}, {.guard = NODE_FALSE}};
  uint32_t matched = NODE_FALSE;
  for (size_t i = 0; i < table->rows.count && !dmn_failed(in); i++) {
    const dmn_row *row = &table->rows.items[i];
    feel_member item = {NULL, dmn_holds(in, row->condition),
                        output_value(in, table, row->outputs, NODE_TRUE)};
    if (row->head.otherwise)
      item.guard = dmn_both(in, item.guard, dmn_unless(in, matched));
    matched = dmn_either(in, matched, item.guard);
    dmn_try(in,
            add_rule(in->flow,
                     (dataflow_rule){
                         .label = row->head.label, row->head.where, row->condition, item.guard}));
    if (row->head.otherwise && (*aggregation || item.value.kind == FEEL_LIST))
      choices[0] = item;
    else
      (void)DMN_PUSH(in, items, item);
  }
  choices[1] = (feel_member){NULL, matched, feel_compound(in, FEEL_LIST, NODE_TRUE, items)};
  if (*aggregation) {
    choices[1].value = aggregate(in, table, aggregation, choices[1].value);
    dmn_hazard(in, HAZARD_GAP, dmn_format(in, "%s", table->title), dmn_unless(in, matched));
  } else if (choices[0].guard == NODE_FALSE) {
    return feel_compound(in, FEEL_LIST, matched, items);
  }
  return feel_select(in, choices, COUNT_OF(choices));
}

feel_value dmn_apply_hit_policy(dmn_lowering *in, const dmn_cells *table) {
  if (dmn_failed(in))
    return NULL_VALUE;
  return table->collects ? multiple_hit(in, table) : single_hit(in, table);
}
