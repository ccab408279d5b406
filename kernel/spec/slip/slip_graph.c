#include "kernel/spec/slip/slip_graph.h"

#include "base/sort.h"

static cm_status add_once(arena *arena, index_list *list, uint32_t node) {
  if (!list->count || list->items[list->count - 1] != node)
    PUSH(arena, *list, node);
  return CM_OK;
}

cm_status link_nodes(arena *arena, slip_list *list) {
  const dataflow *flow = &list->flow;
  uint32_t *nodes;
  NEED(nodes = identity_indexes(arena, list->node_count));
  ALLOC(arena, list->users, list->node_count);
  ALLOC(arena, list->dependents, list->node_count);
  ALLOC(arena, list->is_result, list->node_count);
  for (size_t node = 0; node < list->node_count; node++)
    PUSH(arena, list->members, (index_list){nodes + node, 1, 1});
  for (size_t i = 0; i < flow->results.count; i++)
    list->is_result[flow->results.items[i].node] = true;
  for (uint32_t node = (uint32_t)list->node_count; node--;)
    for (size_t i = 0; i < node_at(list, node)->count; i++) {
      uint32_t operand = node_operands(flow, node)[i];
      if (list->is_result[node] || list->users[node].count)
        TRY(add_once(arena, &list->users[operand], node));
      if (node_at(list, node)->canonical == node)
        TRY(add_once(arena, &list->dependents[node_at(list, operand)->canonical], node));
    }
  return CM_OK;
}

static bool is_operand(const slip_list *list, uint32_t node, uint32_t user) {
  for (size_t i = 0; i < node_at(list, user)->count; i++)
    if (node_operands(&list->flow, user)[i] == node)
      return true;
  return false;
}

/* `read` is what the nodes before have given. */
static uint32_t add_read(const slip_list *list, uint32_t own, uint32_t node, uint32_t read) {
  const operation *each = node_at(list, node);
  if (node >= list->node_count && each->op != TERM_VARIABLE) {
    for (size_t i = 0; i < each->count && read != NO_INDEX; i++)
      read = add_read(list, own, node_operands(&list->flow, node)[i], read);
    return read;
  }
  if (each->op == TERM_DECIMAL || node == own || is_operand(list, node, own))
    return read;
  node = each->op == TERM_VARIABLE ? list->flow.inputs.items[each->index].node : node;
  return read == own || read == node ? node : NO_INDEX;
}

uint32_t node_read_beside(const slip_list *list, uint32_t site, uint32_t wrong) {
  uint32_t own = site_node(list, site);
  return node_at(list, own)->count > WORD_BITS ? NO_INDEX : add_read(list, own, wrong, own);
}

static plain_comparison range_of(const slip_list *list, size_t node) {
  const plain_comparison none = {.input = NO_INDEX};
  term_op op = node_at(list, node)->op;
  if (!is_comparison(op))
    return none;
  const uint32_t *operands = node_operands(&list->flow, node);
  bool mirrored = node_at(list, node_at(list, operands[0])->canonical)->op == TERM_DECIMAL;
  const operation *input = node_at(list, node_at(list, operands[mirrored])->canonical);
  const operation *constant = node_at(list, node_at(list, operands[!mirrored])->canonical);
  if (input->op != TERM_VARIABLE || constant->op != TERM_DECIMAL ||
      (!is_equality(op) && (input->domain->nullable || rational_failed(constant->constant))))
    return none;
  int64_t step;
  bool exact = domain_step(input->domain, constant->constant, &step);
  if (is_equality(op))
    return (plain_comparison){exact ? step : 1, exact ? step : 0, input->index, op == TERM_UNEQUAL};
  op = mirrored ? comparison_mirror(op) : op;
  step = domain_step_at_most(input->domain, constant->constant);
  step -= exact && (op == TERM_LESS || op == TERM_AT_LEAST);
  return (plain_comparison){input->domain->low, step, input->index,
                            op == TERM_GREATER || op == TERM_AT_LEAST};
}

cm_status find_plain_comparisons(arena *arena, slip_list *list) {
  while (list->ranges.count < list->flow.nodes.count)
    PUSH(arena, list->ranges, range_of(list, list->ranges.count));
  return CM_OK;
}
