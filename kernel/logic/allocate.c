#include "kernel/logic/allocate.h"

cm_status allocator_open(arena *arena, const network *net, const index_list *steps, size_t reserved,
                         allocator *columns) {
  *columns = (allocator){.net = net, .column_count = reserved};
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

column_step allocator_read(allocator *columns, const network_node *form) {
  column_step step = {.function = form->function};
  for (size_t k = 0; k < 3; k++) {
    uint32_t operand = form->operands[k];
    step.operands[k] = columns->column_of[operand ? operand : form->operands[0]];
    if (network_is_step(columns->net, operand) && --columns->uses[operand] == 0)
      columns->spare.items[columns->spare.count++] = step.operands[k];
  }
  return step;
}

column_step allocator_compute(allocator *columns, uint32_t node) {
  column_step step = allocator_read(columns, &columns->net->nodes.items[node]);
  /* The column freed last is the likeliest to be in the cache. */
  step.out = columns->spare.count ? columns->spare.items[--columns->spare.count]
                                  : (uint32_t)columns->column_count++;
  columns->column_of[node] = step.out;
  return step;
}
