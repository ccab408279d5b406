#include "kernel/logic/allocate.h"

cm_status allocator_open(arena *arena, const network *net, const index_list *steps, size_t reserved,
                         step_list *written, allocator *columns) {
  *columns = (allocator){.net = net, .column_count = reserved, .written = written};
  ALLOC(arena, columns->column_of, net->nodes.count);
  ALLOC(arena, columns->uses, net->nodes.count);
  RESERVE(arena, columns->spare, steps->count);
  for (uint32_t input = 0; input < net->input_count; input++)
    columns->column_of[input + 1] = input;
  for (size_t i = 0; i < steps->count; i++)
    for (size_t k = 0; k < 3; k++)
      allocator_hold(columns, net->nodes.items[steps->items[i]].operands[k]);
  return CM_OK;
}

/* The same function, with `node` as its first operand if it is one at all. */
static network_node bring_first(network_node form, uint32_t node) {
  if (form.operands[1] == node)
    return (network_node){{node, form.operands[0], form.operands[2]},
                          truth_compose(form.function, TRUTH_B, TRUTH_A, TRUTH_C)};
  if (form.operands[2] == node)
    return (network_node){{node, form.operands[1], form.operands[0]},
                          truth_compose(form.function, TRUTH_C, TRUTH_B, TRUTH_A)};
  return form;
}

void allocator_deliver(allocator *columns, network_node form, uint32_t out, uint64_t weight) {
  column_step *step = &columns->written->items[columns->written->count++];
  uint32_t latest = columns->latest;
  form = latest ? bring_first(form, latest) : form;
  *step = (column_step){.out = out,
                        .function = form.function,
                        .chained = latest && form.operands[0] == latest,
                        .weight = weight};
  for (size_t k = 0; k < 3; k++) {
    uint32_t operand = form.operands[k];
    step->operands[k] = columns->column_of[operand ? operand : form.operands[0]];
    if (network_is_step(columns->net, operand) && --columns->uses[operand] == 0)
      columns->spare.items[columns->spare.count++] = step->operands[k];
  }
  if (step->chained)
    step[-1].fleeting = columns->uses[latest] == 0;
  columns->latest = 0;
}

void allocator_compute(allocator *columns, uint32_t node) {
  allocator_deliver(columns, columns->net->nodes.items[node], 0, 0);
  /* The column freed last is the likeliest to be in the cache. */
  columns->column_of[node] = columns->spare.count ? columns->spare.items[--columns->spare.count]
                                                  : (uint32_t)columns->column_count++;
  columns->written->items[columns->written->count - 1].out = columns->column_of[node];
  columns->latest = node;
}
