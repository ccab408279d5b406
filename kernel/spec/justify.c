#include "kernel/spec/justify.h"

/* Most lanes arrive within five rounds. One that has not by now simply becomes its guide. */
enum { MOST_ROUNDS = 32 };

cm_status justifier_open(arena *arena, const xag *graph, rng random, justifier *opened) {
  *opened = (justifier){graph, random, .work = 0};
  ALLOC(arena, opened->values, 2 * graph->nodes.count);
  ALLOC(arena, opened->guide, 2 * graph->nodes.count);
  ALLOC(arena, opened->objectives, graph->nodes.count);
  return CM_OK;
}

cm_status justifier_open_for(arena *arena, const circuit *logic, wire goal, rng random,
                             justifier *opened) {
  xag *graph;
  ALLOC(arena, graph, 1);
  TRY(xag_open(arena, logic, graph));
  TRY(xag_add_cones(graph, &goal, 1));
  return justifier_open(arena, graph, random, opened);
}

/* The operands that differ from the guide are to flip. But one is enough to make an AND false: one
   that is to flip anyway, else either. */
void backtrace_objectives(justifier *tracer, const uint64_t *fixed, uint64_t *lanes) {
  const xag_node *nodes = tracer->graph->nodes.items;
  const uint64_t *values = tracer->values, *guide = tracer->guide;
  uint64_t *objectives = tracer->objectives, coins = rng_next(&tracer->random), visited = 0;
  size_t inputs = tracer->graph->input_count;
  for (size_t index = tracer->graph->nodes.count - 1; index > inputs; index--) {
    uint64_t wanted = objectives[index];
    if (!wanted)
      continue;
    wire a = nodes[index].operands[0], b = nodes[index].operands[1];
    uint64_t *for_a = &objectives[wire_gate(a)], *for_b = &objectives[wire_gate(b)];
    uint64_t by_a = wanted & (values[a] ^ guide[a]), by_b = wanted & (values[b] ^ guide[b]);
    uint64_t either = by_a & by_b & values[2 * index], takes_a = *for_a | (coins & ~*for_b);
    *for_a |= by_a & ~(either & ~takes_a);
    *for_b |= by_b & ~(either & takes_a);
    objectives[index] = 0;
    coins = coins << 1 | coins >> 63;
    visited++;
  }
  for (size_t i = 0; i < inputs; i++) {
    lanes[i] ^= objectives[1 + i] & ~(fixed ? fixed[i] : 0);
    objectives[1 + i] = 0;
  }
  tracer->work += tracer->graph->nodes.count / 2 + 5 * visited;
}

void justify(justifier *tracer, wire goal, const uint64_t *guides, uint64_t *lanes) {
  const xag *graph = tracer->graph;
  goal = xag_wire(graph, goal);
  xag_evaluate(graph, guides, tracer->guide);
  assert(tracer->guide[goal] == UINT64_MAX);
  for (size_t round = 0;; round++) {
    xag_evaluate(graph, lanes, tracer->values);
    tracer->work += graph->nodes.count;
    uint64_t astray = ~tracer->values[goal];
    if (!astray)
      return;
    if (round == MOST_ROUNDS) {
      for (size_t i = 0; i < graph->input_count; i++)
        lanes[i] ^= astray & (lanes[i] ^ guides[i]);
      return;
    }
    add_objective(tracer, goal, astray);
    backtrace_objectives(tracer, NULL, lanes);
  }
}
