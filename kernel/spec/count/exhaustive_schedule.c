/* A step's level is the fastest counter bit that it depends on. It runs once in 2^level turns,
   so the program lists the slow steps first, and each turn runs only its tail. */
#include "base/sort.h"
#include "kernel/logic/allocate.h"
#include "kernel/spec/count/exhaustive_plan.h"

/* For each node, a bit for each of the first `count` causes that it depends on. */
static cm_status find_supports(arena *arena, const network *net, const uint32_t *causes,
                               size_t count, uint64_t **supports) {
  uint64_t *support;
  ALLOC(arena, support, net->nodes.count);
  for (size_t i = 0; i < count; i++)
    support[causes[i] + 1] = UINT64_C(1) << i;
  for (size_t node = net->input_count + 1; node < net->nodes.count; node++)
    for (size_t k = 0; k < 3; k++)
      support[node] |= support[net->nodes.items[node].operands[k]];
  *supports = support;
  return CM_OK;
}

cm_status exhaustive_order_by_cone(arena *arena, const network *net, index_list *causes) {
  index_list steps = {0};
  uint64_t *support, placed = 0;
  uint32_t *order;
  TRY(network_walk(arena, net, &steps));
  TRY(find_supports(arena, net, causes->items, causes->count, &support));
  ALLOC(arena, order, causes->count);
  for (size_t place = 0; place < causes->count; place++) {
    size_t cone[EXHAUSTIVE_CAUSES_MOST] = {0}, best = lowest_one(~placed), unclaimed = 0;
    for (size_t i = 0; i < steps.count; i++)
      for (uint64_t bits = support[steps.items[i]]; bits; bits &= bits - 1)
        cone[lowest_one(bits)]++;
    for (size_t i = best; i < causes->count; i++)
      if (!(placed >> i & 1) && cone[i] < cone[best])
        best = i;
    placed |= UINT64_C(1) << best;
    order[place] = causes->items[best];
    for (size_t i = 0; i < steps.count; i++)
      if (!(support[steps.items[i]] >> best & 1))
        steps.items[unclaimed++] = steps.items[i];
    steps.count = unclaimed;
  }
  *causes = (index_list){order, causes->count, causes->count};
  return CM_OK;
}

static cm_status find_levels(arena *arena, const network *net, const exhaustive_plan *plan,
                             uint8_t **levels) {
  uint64_t *support;
  TRY(find_supports(arena, net, plan->outer.items, plan->inner_bits, &support));
  ALLOC(arena, *levels, net->nodes.count);
  for (size_t node = 0; node < net->nodes.count; node++)
    (*levels)[node] = (uint8_t)lowest_one(support[node] | UINT64_C(1) << plan->inner_bits);
  return CM_OK;
}

static cm_status pack_by_level(arena *arena, const network *net, const exhaustive_plan *plan,
                               network *packed) {
  uint8_t *level;
  float *costs;
  TRY(find_levels(arena, net, plan, &level));
  ALLOC(arena, costs, net->nodes.count);
  for (size_t node = 0; node < net->nodes.count; node++)
    costs[node] = 1 / (float)(UINT64_C(1) << level[node]);
  return network_pack(arena, net, costs, packed);
}

/* Outputs that are the same wire, and count for the same one of the query's. */
typedef struct output_sum {
  wire signal;
  uint32_t target, copies;
} output_sum;

typedef struct scheduler {
  const network *net;
  uint8_t *level;
  LIST(output_sum) sums;
  uint32_t *first_sum; /* of each node, and of the end */
  allocator columns;
} scheduler;

static cm_status list_sums(arena *arena, size_t wire_count, scheduler *writer) {
  const wire_list *outputs = &writer->net->outputs;
  uint64_t *keys;
  ALLOC(arena, keys, outputs->count);
  ALLOC(arena, writer->sums.items, outputs->count);
  ALLOC(arena, writer->first_sum, writer->net->nodes.count + 1);
  for (size_t i = 0; i < outputs->count; i++)
    keys[i] = (uint64_t)outputs->items[i] << 32 | i % wire_count;
  sort_words(keys, outputs->count);
  for (size_t i = 0, end = 0; i < outputs->count; i = end) {
    while (end < outputs->count && keys[end] == keys[i])
      end++;
    output_sum found = {(wire)(keys[i] >> 32), (uint32_t)keys[i], (uint32_t)(end - i)};
    if (found.signal != WIRE_FALSE) {
      writer->sums.items[writer->sums.count++] = found;
      writer->first_sum[wire_gate(found.signal) + 1]++;
    }
  }
  for (size_t node = 0; node < writer->net->nodes.count; node++)
    writer->first_sum[node + 1] += writer->first_sum[node];
  return CM_OK;
}

/* A node that is only counted, and once, is never stored. */
static void write_node(scheduler *writer, uint32_t node) {
  uint32_t first = writer->first_sum[node], end = writer->first_sum[node + 1];
  network_node form = network_form_of(gate_wire(node));
  for (uint32_t at = first; at < end; at++)
    allocator_hold(&writer->columns, node);
  if (network_is_step(writer->net, node) && first < end && writer->columns.uses[node] == 1)
    form = writer->net->nodes.items[node];
  else if (network_is_step(writer->net, node))
    allocator_compute(&writer->columns, node);
  for (uint32_t at = first; at < end; at++) {
    const output_sum *sum = &writer->sums.items[at];
    network_node counted = form;
    counted.function = wire_negated(sum->signal) ? TRUTH(~form.function) : form.function;
    allocator_deliver(&writer->columns, counted, sum->target,
                      (uint64_t)sum->copies << writer->level[node]);
  }
}

/* What a faster level reads must last through all of that level's turns. */
static void hold_across_levels(scheduler *writer, const index_list *steps) {
  for (size_t i = 0; i < steps->count; i++)
    for (size_t k = 0; k < 3; k++) {
      uint32_t operand = writer->net->nodes.items[steps->items[i]].operands[k];
      if (writer->level[operand] != writer->level[steps->items[i]])
        allocator_hold(&writer->columns, operand);
    }
}

cm_status exhaustive_schedule(arena *arena, const network *net, size_t wire_count,
                              exhaustive_plan *plan) {
  network packed;
  index_list steps = {0};
  scheduler writer = {.net = &packed};
  TRY(pack_by_level(arena, net, plan, &packed));
  TRY(find_levels(arena, &packed, plan, &writer.level));
  TRY(list_sums(arena, wire_count, &writer));
  TRY(network_walk(arena, &packed, &steps));
  TRY(allocator_open(arena, &packed, &steps, MAX(packed.input_count, 1), &plan->steps,
                     &writer.columns));
  hold_across_levels(&writer, &steps);
  plan->steps.count = 0;
  RESERVE(arena, plan->steps, steps.count + writer.sums.count);
  for (size_t level = plan->inner_bits + 1; level-- > 0;) {
    allocator_break(&writer.columns);
    plan->resume[level] = plan->steps.count;
    for (uint32_t node = 0; node <= packed.input_count; node++)
      if (writer.level[node] == level)
        write_node(&writer, node);
    for (size_t i = 0; i < steps.count; i++)
      if (writer.level[steps.items[i]] == level)
        write_node(&writer, steps.items[i]);
  }
  plan->column_count = writer.columns.column_count;
  return CM_OK;
}
