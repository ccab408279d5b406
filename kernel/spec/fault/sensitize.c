#include "kernel/spec/fault/sensitize.h"

#include "kernel/spec/fault/knobs.h"
#include "kernel/spec/gate_word.h"

cm_status sensitizer_open(arena *arena, const fault_rows *rows, sensitizer *opened) {
  const region_graph *regions = &rows->regions;
  *opened = (sensitizer){.rows = rows};
  RESERVE(arena, opened->sides, regions->relation_nodes);
  RESERVE(arena, opened->changed, regions->relation_nodes);
  RESERVE(arena, opened->ends, regions->effects.count + 1);
  ALLOC(arena, opened->flipped, 2 * regions->relation_nodes);
  ALLOC(arena, opened->guide_flipped, 2 * regions->relation_nodes);
  ALLOC(arena, opened->blocked, regions->relation_nodes);
  ALLOC(arena, opened->guide_lanes, regions->graph.input_count);
  return justifier_open(arena, &regions->graph, (rng){0}, &opened->tracer);
}

/* Returns the lanes in which the flip changes an effect. */
static uint64_t flip_stem(sensitizer *state, const uint64_t *values, uint64_t *flipped) {
  const region_graph *regions = &state->rows->regions;
  size_t first = MAX(state->stem, regions->graph.input_count) + 1;
  wire stem = gate_wire(state->stem);
  memcpy(flipped, values, 2 * first * sizeof *values);
  flipped[stem] = values[wire_not(stem)];
  flipped[wire_not(stem)] = values[stem];
  xag_evaluate_range(&regions->graph, first, regions->relation_nodes, flipped);
  uint64_t seen = 0;
  for (size_t i = 0; i < regions->effects.count; i++)
    seen |= values[regions->effects.items[i]] ^ flipped[regions->effects.items[i]];
  state->tracer.work += regions->relation_nodes - first + first / 4;
  return seen;
}

static bool changes_in_guide(const sensitizer *state, wire signal) {
  return state->tracer.guide[signal] != state->guide_flipped[signal];
}

static void study_guide(sensitizer *state, const fault_bit *wanted, const uint64_t *guide) {
  const region_graph *regions = &state->rows->regions;
  for (size_t i = 0; i < regions->graph.input_count; i++)
    state->guide_lanes[i] = all_or_none(bit_get(guide, i));
  xag_evaluate(&regions->graph, state->guide_lanes, state->tracer.guide);
  state->tracer.work += regions->graph.nodes.count;
  state->stem = wanted->stem;
  state->sides.count = state->changed.count = state->ends.count = 0;
  state->sides.items[state->sides.count++] = regions->valid;
  for (uint32_t edge = wanted->edge; edge != NO_EDGE; edge = next_edge(regions, edge))
    state->sides.items[state->sides.count++] = side_input(regions, edge);
  if (state->stem == NO_STEM)
    return;
  flip_stem(state, state->tracer.guide, state->guide_flipped);
  for (uint32_t node = (uint32_t)regions->relation_nodes - 1; node > state->stem; node--) {
    state->changed.items[state->changed.count] = node;
    state->changed.count += changes_in_guide(state, gate_wire(node));
  }
  for (size_t i = 0; i < regions->effects.count; i++)
    if (changes_in_guide(state, regions->effects.items[i]))
      state->ends.items[state->ends.count++] = wire_gate(regions->effects.items[i]);
  assert(state->ends.count > 0);
}

/* Leads each of the lanes back from an effect, along the guide's paths, for as long as its own
   change has not come that far. What stands beside that way is to be as in the guide. */
static void open_paths(sensitizer *state, uint64_t lanes) {
  justifier *tracer = &state->tracer;
  for (; lanes; lanes &= lanes - 1)
    state->blocked[state->ends.items[rng_below(&tracer->random, state->ends.count)]] |=
        lanes & (0 - lanes);
  for (size_t i = 0; i < state->changed.count; i++) {
    uint32_t index = state->changed.items[i];
    const xag_node *node = &tracer->graph->nodes.items[index];
    uint64_t blocked = state->blocked[index];
    state->blocked[index] = 0;
    for (size_t k = 0; k < 2 && blocked; k++) {
      wire operand = node->operands[k];
      if (!changes_in_guide(state, operand))
        continue;
      state->blocked[wire_gate(operand)] |=
          blocked & ~(tracer->values[operand] ^ state->flipped[operand]);
      if (!node->is_xor)
        add_objective(tracer, node->operands[!k], blocked);
    }
  }
  state->blocked[state->stem] = 0;
  tracer->work += 100 + 4 * state->changed.count;
}

/* A lane that is long on its way changes too much to be chosen, unless there are few others, as
   behind parity trees. */
static bool is_enough(uint64_t arrived, size_t round) {
  if (round < SENSITIZE_ROUNDS)
    return arrived == UINT64_MAX;
  return count_ones(arrived) >= (round < SENSITIZE_PATIENT_ROUNDS ? SENSITIZE_FEW_LANES : 1) ||
         round > SENSITIZE_MOST_ROUNDS;
}

uint64_t sensitize_fault(sensitizer *state, fault_bit wanted, const uint64_t *guide,
                         const uint64_t *fixed, uint64_t *lanes) {
  justifier *tracer = &state->tracer;
  const uint64_t *values = tracer->values;
  study_guide(state, &wanted, guide);
  for (size_t round = 0;; round++) {
    xag_evaluate(tracer->graph, lanes, tracer->values);
    tracer->work += tracer->graph->nodes.count;
    uint64_t excited = lanes_exciting(values, &wanted);
    uint64_t seen = state->stem == NO_STEM ? UINT64_MAX : flip_stem(state, values, state->flipped);
    uint64_t arrived = excited & seen;
    for (size_t i = 0; i < state->sides.count; i++)
      arrived &= values[state->sides.items[i]];
    if (is_enough(arrived, round))
      return arrived;
    if (round == SENSITIZE_MOST_ROUNDS) {
      for (size_t i = 0; i < tracer->graph->input_count; i++)
        lanes[i] ^= ~fixed[i] & (lanes[i] ^ state->guide_lanes[i]);
      continue;
    }
    add_objective(tracer, wanted.cause, ~excited);
    add_objective(tracer, wanted.holds[tracer->guide[wanted.cause] & 1], ~excited);
    for (size_t i = 0; i < state->sides.count; i++)
      add_objective(tracer, state->sides.items[i], UINT64_MAX);
    if (~seen)
      open_paths(state, ~seen);
    backtrace_objectives(tracer, fixed, lanes);
  }
}
