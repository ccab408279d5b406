#include "kernel/logic/order.h"

#include "base/bits.h"
#include "base/sort.h"

enum {
  CENTRING_ROUNDS = 10, /* of moving each gate to the middle of its neighbours */
  HUB_NEIGHBOURS = 16,  /* a gate with more says little of where they belong */
  REACH_WORDS_MOST = 8, /* of the wires that are told apart in counting an input's reach */
};

static int by_rising_key(const void *context, uint32_t a, uint32_t b) {
  const double *key = context;
  return (key[a] > key[b]) - (key[a] < key[b]);
}

/* Pushes the wires' gates so that the deepest is popped first, and of equals the first declared. */
static cm_status push_by_depth(arena *arena, const wire *wires, size_t count, const double *depth,
                               index_list *stack) {
  RESERVE(arena, *stack, stack->count + count);
  uint32_t *pushed = stack->items + stack->count;
  for (size_t i = 0; i < count; i++)
    pushed[i] = wire_gate(wires[i]);
  sort_indexes(pushed, count, by_rising_key, depth);
  stack->count += count;
  return CM_OK;
}

cm_status order_gates(arena *arena, const circuit *logic, const wire *wires, size_t count,
                      index_list *gates) {
  enum { UNSEEN, OPEN, LISTED };
  size_t gate_count = logic->gates.count;
  double *depth;
  uint8_t *state;
  ALLOC(arena, depth, gate_count);
  ALLOC(arena, state, gate_count);
  for (size_t index = 1; index < gate_count; index++) {
    const gate *gate = &logic->gates.items[index];
    depth[index] = -(double)index / (double)gate_count;
    for (size_t i = 0; i < gate->count; i++)
      depth[index] = MAX(depth[index], depth[wire_gate(gate_operands(logic, gate)[i])] + 1);
  }
  state[0] = LISTED;
  index_list stack = {0};
  TRY(push_by_depth(arena, wires, count, depth, &stack));
  while (stack.count) {
    uint32_t index = stack.items[stack.count - 1];
    const gate *gate = &logic->gates.items[index];
    if (state[index] == UNSEEN) {
      state[index] = OPEN;
      if (gate->count)
        TRY(push_by_depth(arena, gate_operands(logic, gate), gate->count, depth, &stack));
      continue;
    }
    if (state[index] == OPEN)
      PUSH(arena, *gates, index);
    state[index] = LISTED;
    stack.count--;
  }
  return CM_OK;
}

/* The gates as an undirected graph. */
typedef struct gate_graph {
  uint32_t *first; /* of each gate's neighbours, and of the end */
  uint32_t *neighbours;
} gate_graph;

static cm_status link_gates(arena *arena, const circuit *logic, const index_list *gates,
                            gate_graph *links) {
  ALLOC(arena, links->first, logic->gates.count + 1);
  ALLOC(arena, links->neighbours, 2 * logic->operands.count);
  for (size_t i = 0; i < gates->count; i++) {
    const gate *gate = &logic->gates.items[gates->items[i]];
    links->first[gates->items[i]] += gate->count;
    for (size_t k = 0; k < gate->count; k++)
      links->first[wire_gate(gate_operands(logic, gate)[k])]++;
  }
  for (size_t index = 1; index <= logic->gates.count; index++)
    links->first[index] += links->first[index - 1];
  for (size_t i = 0; i < gates->count; i++) {
    const gate *gate = &logic->gates.items[gates->items[i]];
    for (size_t k = 0; k < gate->count; k++) {
      uint32_t operand = wire_gate(gate_operands(logic, gate)[k]);
      links->neighbours[--links->first[gates->items[i]]] = operand;
      links->neighbours[--links->first[operand]] = gates->items[i];
    }
  }
  return CM_OK;
}

static bool is_hub(const gate_graph *links, uint32_t gate) {
  return links->first[gate + 1] - links->first[gate] > HUB_NEIGHBOURS;
}

/* Lists the gates that `start` leads to, the nearest first, and marks them. A hub is listed but
   leads nowhere, since through it everything is near everything. Returns how many there are. */
static size_t spread(const gate_graph *links, uint32_t start, uint8_t mark, uint8_t *marks,
                     uint32_t *reached) {
  size_t count = 0;
  marks[reached[count++] = start] = mark;
  for (size_t at = 0; at < count; at++) {
    if (is_hub(links, reached[at]))
      continue;
    for (uint32_t i = links->first[reached[at]]; i < links->first[reached[at] + 1]; i++)
      if (marks[links->neighbours[i]] < mark)
        marks[reached[count++] = links->neighbours[i]] = mark;
  }
  return count;
}

/* Cuthill and McKee's order: each connected part breadth first, from one of its far ends. */
static cm_status band_gates(arena *arena, const circuit *logic, index_list *gates) {
  enum { SCOUTED = 1, PLACED };
  gate_graph links;
  uint8_t *marks;
  uint32_t *banded;
  TRY(link_gates(arena, logic, gates, &links));
  ALLOC(arena, marks, logic->gates.count);
  ALLOC(arena, banded, gates->count);
  marks[0] = PLACED;
  for (size_t i = 0, placed = 0; i < gates->count; i++)
    if (marks[gates->items[i]] != PLACED) {
      size_t scouted = spread(&links, gates->items[i], SCOUTED, marks, banded + placed);
      while (scouted > 1 && is_hub(&links, banded[placed + scouted - 1]))
        scouted--;
      placed += spread(&links, banded[placed + scouted - 1], PLACED, marks, banded + placed);
    }
  gates->items = banded;
  return CM_OK;
}

/* Pulls a gate and its operands towards their centre. Wide gates say little, and pull less. */
static void pull_together(const circuit *logic, uint32_t index, const double *place, double *pull,
                          double *weight) {
  const gate *gate = &logic->gates.items[index];
  const wire *operands = gate_operands(logic, gate);
  double centre = place[index], share = 1.0 / (gate->count + 1);
  for (size_t i = 0; i < gate->count; i++)
    centre += place[wire_gate(operands[i])];
  for (size_t i = 0; i <= gate->count; i++) {
    uint32_t member = i < gate->count ? wire_gate(operands[i]) : index;
    pull[member] += centre * share * share;
    weight[member] += share;
  }
}

/* Aloul, Markov and Sakallah's FORCE. */
static cm_status centre_gates(arena *arena, const circuit *logic, index_list *gates) {
  double *place, *pull, *weight;
  ALLOC(arena, place, logic->gates.count);
  ALLOC(arena, pull, logic->gates.count);
  ALLOC(arena, weight, logic->gates.count);
  for (size_t round = 0; round < CENTRING_ROUNDS; round++) {
    for (size_t i = 0; i < gates->count; i++) {
      place[gates->items[i]] = (double)i;
      pull[gates->items[i]] = weight[gates->items[i]] = 0;
    }
    for (size_t i = 0; i < gates->count; i++)
      if (logic->gates.items[gates->items[i]].count)
        pull_together(logic, gates->items[i], place, pull, weight);
    for (size_t i = 0; i < gates->count; i++)
      if (weight[gates->items[i]] > 0)
        place[gates->items[i]] = pull[gates->items[i]] / weight[gates->items[i]];
    sort_indexes(gates->items, gates->count, by_rising_key, place);
  }
  return CM_OK;
}

/* Moves each input up by a whole list's length for every wire that depends on it. Of very many
   wires, only an even sample counts. */
static cm_status raise_by_reach(arena *arena, const circuit *logic, const wire *wires, size_t count,
                                double *place) {
  size_t sampled = MIN(count, REACH_WORDS_MOST * WORD_BITS), words = words_for(sampled);
  uint64_t *reach;
  ALLOC(arena, reach, logic->gates.count * words);
  for (size_t i = 0; i < sampled; i++)
    bit_set(reach + wire_gate(wires[i * count / sampled]) * words, i);
  for (size_t index = logic->gates.count; index-- > 1;) {
    const gate *gate = &logic->gates.items[index];
    for (size_t word = 0; word < words; word++) {
      uint64_t own = reach[index * words + word];
      for (size_t i = 0; i < gate->count; i++)
        reach[wire_gate(gate_operands(logic, gate)[i]) * words + word] |= own;
      if (gate->op == GATE_INPUT)
        place[gate->first] -= (double)count_ones(own) * (double)logic->gates.count;
    }
  }
  return CM_OK;
}

cm_status order_variables(arena *arena, const circuit *logic, const wire *wires, size_t count,
                          order_kind kind, uint32_t **order) {
  NEED(*order = identity_indexes(arena, logic->input_count));
  if (kind == ORDER_DECLARED)
    return CM_OK;
  index_list gates = {0};
  TRY(order_gates(arena, logic, wires, count, &gates));
  if (kind == ORDER_CENTRED) {
    TRY(band_gates(arena, logic, &gates));
    TRY(centre_gates(arena, logic, &gates));
  }
  double *place;
  ALLOC(arena, place, logic->input_count);
  for (size_t i = 0; i < gates.count; i++) {
    const gate *gate = &logic->gates.items[gates.items[i]];
    if (gate->op == GATE_INPUT)
      place[gate->first] = kind == ORDER_CHAINED ? -(double)i : (double)i;
  }
  if (kind == ORDER_REACH)
    TRY(raise_by_reach(arena, logic, wires, count, place));
  sort_indexes(*order, logic->input_count, by_rising_key, place);
  return CM_OK;
}
