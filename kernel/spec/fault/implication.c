#include "kernel/spec/fault/implication.h"

static void assign(implier *state, wire signal) {
  state->contradicts |= state->holds[wire_not(signal)];
  if (state->holds[signal] || state->contradicts)
    return;
  state->holds[signal] = true;
  state->trail.items[state->trail.count++] = signal;
}

cm_status implier_open(arena *arena, const xag *graph, implier *opened) {
  size_t count = graph->nodes.count, first_edge = 2 * (1 + graph->input_count);
  *opened = (implier){.graph = graph};
  ALLOC(arena, opened->first_user, count + 1);
  ALLOC(arena, opened->users, 2 * count);
  ALLOC(arena, opened->holds, 2 * count);
  RESERVE(arena, opened->trail, count);
  for (size_t edge = first_edge; edge < 2 * count; edge++)
    opened->first_user[wire_gate(graph->nodes.items[edge / 2].operands[edge % 2])]++;
  for (size_t node = 1; node <= count; node++)
    opened->first_user[node] += opened->first_user[node - 1];
  for (size_t edge = first_edge; edge < 2 * count; edge++)
    opened
        ->users[--opened->first_user[wire_gate(graph->nodes.items[edge / 2].operands[edge % 2])]] =
        (uint32_t)(edge / 2);
  imply(opened, WIRE_TRUE);
  return CM_OK;
}

static void follow_and(implier *state, wire out, wire a, wire b) {
  const bool *holds = state->holds;
  if (holds[out]) {
    assign(state, a);
    assign(state, b);
  } else if (holds[wire_not(a)] || holds[wire_not(b)]) {
    assign(state, wire_not(out));
  } else if (holds[a] && holds[b]) {
    assign(state, out);
  } else if (holds[wire_not(out)] && (holds[a] || holds[b])) {
    assign(state, wire_not(holds[a] ? b : a));
  }
}

/* Any two of its three wires decide the third. */
static void follow_xor(implier *state, wire out, wire a, wire b) {
  const wire wires[] = {out, a, b, out, a};
  const bool *holds = state->holds;
  for (size_t i = 0; i < 3; i++) {
    wire one = wires[i + 1], other = wires[i + 2];
    if ((holds[one] || holds[wire_not(one)]) && (holds[other] || holds[wire_not(other)]))
      assign(state, wire_is(wires[i], holds[one] != holds[other]));
  }
}

static void follow_node(implier *state, uint32_t index) {
  const xag_node *node = &state->graph->nodes.items[index];
  (node->is_xor ? follow_xor : follow_and)(state, gate_wire(index), node->operands[0],
                                           node->operands[1]);
  state->work += 6;
}

void imply(implier *state, wire assumed) {
  assign(state, assumed);
  while (state->followed < state->trail.count && !state->contradicts) {
    uint32_t node = wire_gate(state->trail.items[state->followed++]);
    if (node > state->graph->input_count)
      follow_node(state, node);
    for (uint32_t i = state->first_user[node]; i < state->first_user[node + 1]; i++)
      follow_node(state, state->users[i]);
  }
}

void retract(implier *state, size_t length) {
  while (state->trail.count > length)
    state->holds[state->trail.items[--state->trail.count]] = false;
  state->followed = length;
  state->contradicts = false;
}
