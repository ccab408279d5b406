#include "kernel/spec/slip/selective_trace.h"

cm_status change_trace_open(arena *arena, const slip_list *list, change_trace *trace) {
  *trace = (change_trace){.list = list};
  ALLOC(arena, trace->of_input, list->flow.inputs.count);
  ALLOC(arena, trace->of_node, list->node_count);
  ALLOC(arena, trace->of_site, list->members.count);
  return CM_OK;
}

void trace_changes(change_trace *trace) {
  const slip_list *list = trace->list;
  for (uint32_t node = 0; node < list->node_count; node++) {
    const operation *each = node_at(list, node);
    uint64_t changed = each->op == TERM_VARIABLE ? trace->of_input[each->index] : 0;
    for (size_t i = 0; i < each->count; i++)
      changed |= trace->of_node[node_operands(&list->flow, node)[i]];
    trace->of_node[node] = changed;
  }
  for (size_t node = list->node_count; node--;) {
    trace->of_site[node] = trace->of_node[node];
    for (size_t i = 0; i < list->users[node].count; i++)
      trace->of_site[node] |= trace->of_site[list->users[node].items[i]];
  }
  for (size_t site = list->node_count; site < list->members.count; site++) {
    index_list members = list->members.items[site];
    trace->of_site[site] = 0;
    for (size_t i = 0; i < members.count; i++)
      trace->of_site[site] |= trace->of_site[members.items[i]];
  }
}
