#include "kernel/spec/count/exhaustive_plan.h"

#include "kernel/logic/order.h"
#include "kernel/spec/count/knobs.h"
#include "partition/topology.h"

_Static_assert(1 << TILE_CAUSES == RUN_WORDS * WORD_BITS, "a tile has the quickest width");

cm_status exhaustive_causes(arena *arena, const count_query *question, index_list *causes) {
  wire_list roots = {0};
  index_list gates = {0};
  for (size_t i = 0; i < question->condition_count; i++)
    PUSH(arena, roots, question->conditions[i]);
  for (size_t i = 0; i < question->wire_count; i++)
    PUSH(arena, roots, question->wires[i]);
  TRY(order_gates(arena, question->logic, roots.items, roots.count, &gates));
  for (size_t i = 0; i < gates.count; i++) {
    const gate *gate = &question->logic->gates.items[gates.items[i]];
    if (gate->op == GATE_INPUT && gate->first >= question->rules.causes)
      PUSH(arena, *causes, gate->first);
  }
  return CM_OK;
}

static cm_status build_network(arena *arena, const count_query *question,
                               const wire_list *conditions, network *net) {
  circuit logic;
  network plain;
  wire *outputs;
  TRY(circuit_copy(arena, question->logic, &logic));
  ALLOC(arena, outputs, question->wire_count);
  wire kept = circuit_fold(&logic, GATE_AND, conditions->items, conditions->count);
  for (size_t i = 0; i < question->wire_count; i++)
    outputs[i] = circuit_and(&logic, kept, question->wires[i]);
  TRY(logic.status);
  TRY(network_from_circuit(arena, &logic, outputs, question->wire_count, &plain));
  return network_pack(arena, &plain, NULL, net);
}

/* The causes with the largest cones make the tile, where they cost nothing. */
static cm_status assign_roles(arena *arena, const count_query *question, const index_list *causes,
                              const index_list *guarded, size_t tile_bits, size_t nodes,
                              exhaustive_plan *plan) {
  size_t free_bits = causes->count - MIN(causes->count, tile_bits);
  plan->tile.count = plan->outer.count = 0;
  for (size_t i = 0; i < causes->count; i++) {
    index_list *role = i < free_bits ? &plan->outer : &plan->tile;
    PUSH(arena, *role, causes->items[i]);
  }
  for (size_t i = 0; i < guarded->count; i++)
    PUSH(arena, plan->outer, guarded->items[i]);
  for (size_t cause = question->rules.causes; cause-- > 0;)
    PUSH(arena, plan->outer, (uint32_t)cause);
  plan->words = column_words((size_t)1 << plan->tile.count);
  plan->inner_bits = MIN(free_bits, INNER_LEAST);
  while (plan->inner_bits < free_bits &&
         (double)(nodes * plan->words / LINE_WORDS << plan->inner_bits) < ITEM_WORK)
    plan->inner_bits++;
  return CM_OK;
}

/* The tile shrinks if a worker's columns would overflow its cache by far. */
static size_t tile_causes_for(job *job, size_t column_count, double work) {
  size_t causes = TILE_CAUSES, bytes = column_count * RUN_WORDS * sizeof(uint64_t);
  if (bytes <= SURELY_CACHED || work < COUNT_WORK_QUICK)
    return causes;
  for (size_t cache = cache_bytes_per_worker(job); bytes > 2 * cache && causes > TILE_CAUSES_LEAST;
       bytes /= 2)
    causes--;
  return causes;
}

cm_status exhaustive_plan_make(job *job, arena *arena, const count_query *question, double work,
                               exhaustive_plan *plan) {
  index_list causes = {0}, guarded = {0};
  wire_list conditions = {0};
  network net;
  *plan = (exhaustive_plan){0};
  TRY(exhaustive_causes(arena, question, &causes));
  size_t spare = causes.count - MIN(causes.count, TILE_CAUSES + INNER_LEAST);
  TRY(exhaustive_choose_guards(arena, question, MIN(spare / 2, GUARDED_MOST), &causes, &guarded,
                               plan, &conditions));
  TRY(build_network(arena, question, &conditions, &net));
  size_t before = causes.count;
  TRY(exhaustive_unroll(arena, MIN(spare - guarded.count, UNROLLED_MOST), work, &causes, &net));
  plan->unrolled = before - causes.count;
  TRY(exhaustive_order_by_cone(arena, &net, &causes));
  TRY(assign_roles(arena, question, &causes, &guarded, TILE_CAUSES, net.nodes.count, plan));
  TRY(exhaustive_schedule(arena, &net, question->wire_count, plan));
  size_t fitting = tile_causes_for(job, plan->column_count, work);
  if (fitting == TILE_CAUSES)
    return CM_OK;
  TRY(assign_roles(arena, question, &causes, &guarded, fitting, net.nodes.count, plan));
  return exhaustive_schedule(arena, &net, question->wire_count, plan);
}
