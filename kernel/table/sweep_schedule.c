/* A step's level is the fastest counter bit that it depends on. It runs once in 2^level turns,
   so the program lists the slow steps first, and each turn runs only its tail. */
#include <string.h>

#include "kernel/logic/allocate.h"
#include "kernel/table/sweep_plan.h"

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

cm_status sweep_order_by_cone(arena *arena, const network *net, index_list *causes) {
  index_list steps = {0};
  uint64_t *support, placed = 0;
  uint32_t *order;
  TRY(network_walk(arena, net, &steps));
  TRY(find_supports(arena, net, causes->items, causes->count, &support));
  ALLOC(arena, order, causes->count);
  for (size_t place = 0; place < causes->count; place++) {
    size_t cone[SWEPT_CAUSES_MOST] = {0}, best = lowest_one(~placed), unclaimed = 0;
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
  memcpy(causes->items, order, causes->count * sizeof *order);
  return CM_OK;
}

static cm_status find_levels(arena *arena, const network *net, const sweep_plan *plan,
                             uint8_t **levels) {
  uint64_t *support;
  TRY(find_supports(arena, net, plan->outer.items, plan->inner_bits, &support));
  ALLOC(arena, *levels, net->nodes.count);
  for (size_t node = 0; node < net->nodes.count; node++)
    (*levels)[node] = (uint8_t)lowest_one(support[node] | UINT64_C(1) << plan->inner_bits);
  return CM_OK;
}

static cm_status pack_by_level(arena *arena, const network *net, const sweep_plan *plan,
                               network *packed) {
  uint8_t *level;
  float *costs;
  TRY(find_levels(arena, net, plan, &level));
  ALLOC(arena, costs, net->nodes.count);
  for (size_t node = 0; node < net->nodes.count; node++)
    costs[node] = 1 / (float)(UINT64_C(1) << level[node]);
  return network_pack(arena, net, costs, packed);
}

/* Outputs that are the same wire and count for the same one of the census's. */
typedef struct tally {
  wire signal;
  uint32_t target, copies, next; /* the node's next tally, from 1 */
} tally;

typedef struct scheduler {
  arena *arena;
  const network *net;
  sweep_plan *plan;
  uint8_t *level;
  uint32_t *first_tally; /* of each node, from 1 */
  LIST(tally) tallies;
  allocator columns;
} scheduler;

static cm_status list_tallies(scheduler *writer, size_t wire_count) {
  ALLOC(writer->arena, writer->first_tally, writer->net->nodes.count);
  for (size_t i = 0; i < writer->net->outputs.count; i++) {
    tally wanted = {writer->net->outputs.items[i], (uint32_t)(i % wire_count), 1, 0};
    if (wanted.signal == WIRE_FALSE)
      continue;
    uint32_t *first = &writer->first_tally[wire_gate(wanted.signal)], at = *first;
    for (; at; at = writer->tallies.items[at - 1].next)
      if (writer->tallies.items[at - 1].signal == wanted.signal &&
          writer->tallies.items[at - 1].target == wanted.target)
        break;
    if (at) {
      writer->tallies.items[at - 1].copies++;
      continue;
    }
    wanted.next = *first;
    PUSH(writer->arena, writer->tallies, wanted);
    *first = (uint32_t)writer->tallies.count;
  }
  return CM_OK;
}

/* A node that is only counted, and once, is never stored. */
static void write_node(scheduler *writer, uint32_t node) {
  const tally *tallies = writer->tallies.items;
  uint32_t first = writer->first_tally[node];
  network_node form = network_form_of(gate_wire(node));
  for (uint32_t at = first; at; at = tallies[at - 1].next)
    allocator_hold(&writer->columns, node);
  if (network_is_step(writer->net, node) && first && writer->columns.uses[node] == 1)
    form = writer->net->nodes.items[node];
  else if (network_is_step(writer->net, node))
    allocator_compute(&writer->columns, node);
  for (uint32_t at = first; at; at = tallies[at - 1].next) {
    const tally *sum = &tallies[at - 1];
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

cm_status sweep_schedule(arena *arena, const network *net, size_t wire_count, sweep_plan *plan) {
  network packed;
  index_list steps = {0};
  scheduler writer = {.arena = arena, .net = &packed, .plan = plan};
  TRY(pack_by_level(arena, net, plan, &packed));
  TRY(find_levels(arena, &packed, plan, &writer.level));
  TRY(list_tallies(&writer, wire_count));
  TRY(network_walk(arena, &packed, &steps));
  TRY(allocator_open(arena, &packed, &steps, MAX(packed.input_count, 1), &plan->steps,
                     &writer.columns));
  hold_across_levels(&writer, &steps);
  plan->steps.count = 0;
  RESERVE(arena, plan->steps, steps.count + writer.tallies.count);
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
