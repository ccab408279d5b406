#include "kernel/spec/independence/decision.h"

static uint32_t both(dataflow *flow, uint32_t a, uint32_t b) {
  return a == NODE_TRUE ? b : b == NODE_TRUE ? a : dataflow_join(flow, TERM_AND, a, b);
}

static uint32_t negation(dataflow *flow, uint32_t node) {
  return dataflow_join(flow, TERM_NOT, dataflow_join(flow, TERM_HOLDS, node, NO_INDEX), NO_INDEX);
}

/* The operand leaves the operator's value to the others. */
static uint32_t leaves_open(dataflow *flow, term_op op, uint32_t operand) {
  return op == TERM_AND ? operand : op == TERM_OR ? negation(flow, operand) : NODE_TRUE;
}

static cm_status add_use(arena *arena, decision_list *list, decision *in, condition_use use) {
  const operation *nodes = list->flow.nodes.items;
  for (use.first = in->first_use; use.first < list->uses.count; use.first++)
    if (nodes[list->uses.items[use.first].node].canonical == nodes[use.node].canonical)
      break;
  PUSH(arena, list->uses, use);
  in->use_count++;
  return CM_OK;
}

/* `at` is a part of the decision. The depth is that of the brackets. */
static cm_status add_uses(arena *arena, decision_list *list, decision *in, condition_use at) {
  dataflow *flow = &list->flow;
  operation part = flow->nodes.items[at.node];
  if (part.op == TERM_DECIMAL)
    return CM_OK;
  if (!is_connective(part.op) && part.op != TERM_HOLDS)
    return add_use(arena, list, in, at);
  uint32_t *open, *open_after, open_before = NODE_TRUE;
  ALLOC(arena, open, part.count);
  ALLOC(arena, open_after, part.count);
  for (size_t i = part.count; i--;) {
    open[i] = leaves_open(flow, part.op, node_operands(flow, at.node)[i]);
    open_after[i] = i + 1 < part.count ? both(flow, open[i + 1], open_after[i + 1]) : NODE_TRUE;
  }
  for (size_t i = 0; i < part.count; i++) {
    uint32_t others_open = both(flow, open_before, open_after[i]);
    if (others_open != NODE_TRUE)
      in->sensitive = both(flow, in->sensitive, dataflow_join(flow, TERM_OR, open[i], others_open));
    condition_use operand = {node_operands(flow, at.node)[i], .first = 0};
    operand.evaluated = both(flow, at.evaluated, open_before);
    operand.critical = both(flow, at.critical, others_open);
    TRY(add_uses(arena, list, in, operand));
    open_before = both(flow, open_before, open[i]);
  }
  return CM_OK;
}

cm_status list_decisions(arena *arena, const dataflow *flow, decision_list *list) {
  *list = (decision_list){0};
  TRY(dataflow_copy(arena, flow, &list->flow));
  uint32_t reached = NODE_TRUE;
  for (size_t i = 0; i < flow->rules.count; i++) {
    const dataflow_rule *rule = &flow->rules.items[i];
    reached = rule->is_else ? both(&list->flow, reached, negation(&list->flow, rule[-1].condition))
                            : NODE_TRUE;
    decision found = {rule, reached, NODE_TRUE, .first_use = (uint32_t)list->uses.count};
    TRY(add_uses(arena, list, &found,
                 (condition_use){rule->condition, NODE_TRUE, .critical = NODE_TRUE}));
    if (found.use_count)
      PUSH(arena, list->decisions, found);
  }
  return list->flow.status;
}

void describe_use(buffer *out, const decision_list *list, const decision *in, size_t use,
                  bool this_use) {
  const condition_use *uses = list->uses.items;
  size_t place = 0, count = 0;
  for (size_t other = in->first_use; other < in->first_use + in->use_count; other++) {
    count += uses[other].first == uses[use].first;
    place = other == use ? count : place;
  }
  const char *text = node_text(&list->flow, uses[use].node);
  buffer_format(out, strchr(text, ' ') ? "'%s'" : "%s", text);
  if (this_use && count > 1)
    buffer_format(out, ", use %zu of %zu,", place, count);
  buffer_format(out, " in %s (line %u)", in->rule->label, in->rule->where.line);
}
