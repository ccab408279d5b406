/* Two faults are independent if their necessary assignments contradict each other. */
#include "kernel/spec/fault/independent_faults.h"

#include "base/sort.h"
#include "kernel/logic/max_clique.h"
#include "kernel/spec/fault/implication.h"
#include "kernel/spec/fault/knobs.h"

typedef struct independence_search {
  arena *arena;
  const fault_rows *rows;
  implier implier;
  LIST(fault_bit) faults;
  bit_matrix needing;  /* for each wire, the faults that need it to hold */
  bit_matrix needs;    /* the other way round */
  uint32_t *dominator; /* for each node, the next that every way to an effect passes; or 0 */
  uint64_t *reached;
  uint64_t work;
} independence_search;

static int by_falling_weight(const void *context, uint32_t a, uint32_t b) {
  const weighted_fault *faults = context;
  return (faults[a].weight < faults[b].weight) - (faults[a].weight > faults[b].weight);
}

/* The lost ones, and an equal share from each rule: those that were hardest to keep. */
static cm_status choose_faults(independence_search *state, const detection_counts *counts) {
  size_t rules = 0,
         most = MIN(BOUND_MOST_FAULTS, BOUND_MOST_WORK / state->rows->regions.graph.nodes.count);
  for (size_t i = 0; i < MIN(counts->lost.count, most / 8); i++)
    PUSH(state->arena, state->faults, counts->lost.items[i].fault.at);
  for (size_t rule = 0; rule < rule_count(&counts->rules); rule++)
    rules += counts->essentials[rule].faults.count > 0;
  for (size_t rule = 0; rule < rule_count(&counts->rules) && state->faults.count < most; rule++) {
    const essential_faults *own = &counts->essentials[rule];
    uint32_t *order;
    NEED(order = identity_indexes(state->arena, own->faults.count));
    sort_indexes(order, own->faults.count, by_falling_weight, own->faults.items);
    for (size_t i = 0; i < MIN(own->faults.count, divide_up(most, MAX(rules, 1))); i++)
      PUSH(state->arena, state->faults, own->faults.items[order[i]].at);
  }
  return CM_OK;
}

/* Cooper, Harvey and Kennedy's intersection, on ways that lead to higher nodes and end at 0. */
static uint32_t first_shared(const uint32_t *dominator, uint32_t a, uint32_t b) {
  while (a != b && a && b)
    if (a < b)
      a = dominator[a];
    else
      b = dominator[b];
  return a == b ? a : 0;
}

static cm_status find_dominators(independence_search *state) {
  const region_graph *regions = &state->rows->regions;
  bool *has_way;
  ALLOC(state->arena, state->dominator, regions->relation_nodes);
  ALLOC(state->arena, state->reached, words_for(regions->relation_nodes));
  ALLOC(state->arena, has_way, regions->relation_nodes);
  for (size_t i = 0; i < regions->effects.count; i++)
    has_way[wire_gate(regions->effects.items[i])] = true;
  for (uint32_t node = (uint32_t)regions->relation_nodes - 1; node > regions->graph.input_count;
       node--)
    for (size_t k = 0; k < 2 && has_way[node]; k++) {
      uint32_t from = wire_gate(regions->graph.nodes.items[node].operands[k]);
      state->dominator[from] =
          has_way[from] ? first_shared(state->dominator, state->dominator[from], node) : node;
      has_way[from] = true;
    }
  return CM_OK;
}

/* Unique sensitization (Fujiwara and Shimono, 1983): an AND that every way from the stem passes
   needs the operand that the change cannot reach. */
static void imply_way_from(independence_search *state, uint32_t stem) {
  const region_graph *regions = &state->rows->regions;
  uint64_t *reached = state->reached;
  memset(reached, 0, words_for(regions->relation_nodes) * sizeof *reached);
  bit_set(reached, stem);
  for (uint32_t node = stem + 1, next = state->dominator[stem]; next; node++) {
    const xag_node *each = &regions->graph.nodes.items[node];
    bool by[] = {bit_get(reached, wire_gate(each->operands[0])),
                 bit_get(reached, wire_gate(each->operands[1]))};
    if (by[0] || by[1])
      bit_set(reached, node);
    if (node == next && !each->is_xor && by[0] != by[1])
      imply(&state->implier, each->operands[by[0]]);
    next = node == next ? state->dominator[node] : next;
    state->work += 2;
  }
}

static void list_needs(independence_search *state, size_t index) {
  const region_graph *regions = &state->rows->regions;
  fault_bit each = state->faults.items[index];
  implier *known = &state->implier;
  size_t always = known->trail.count;
  for (uint32_t edge = each.edge; edge != NO_EDGE; edge = next_edge(regions, edge))
    imply(known, side_input(regions, edge));
  if (each.stem != NO_STEM)
    imply_way_from(state, each.stem);
  for (int value = 0; value < 2; value++)
    if (known->holds[wire_is(each.cause, value)] || known->holds[wire_not(each.holds[!value])]) {
      imply(known, wire_is(each.cause, value));
      imply(known, each.holds[value]);
      break;
    }
  assert(!known->contradicts);
  for (size_t i = always; i < known->trail.count; i++) {
    bit_set(matrix_row(&state->needing, known->trail.items[i]), index);
    bit_set(matrix_row(&state->needs, index), known->trail.items[i]);
  }
  retract(known, always);
}

static cm_status link_independent(independence_search *state, bit_matrix *independent) {
  size_t count = state->faults.count, wires = 2 * state->rows->regions.graph.nodes.count;
  TRY(matrix_open(state->arena, wires, count, &state->needing));
  TRY(matrix_open(state->arena, count, wires, &state->needs));
  TRY(matrix_open(state->arena, count, count, independent));
  for (size_t index = 0; index < count; index++)
    list_needs(state, index);
  for (size_t index = 0; index < count; index++)
    FOR_EACH_ONE (needed, &state->needs, index) {
      const uint64_t *against = matrix_row(&state->needing, wire_not((wire)needed));
      uint64_t *row = matrix_row(independent, index);
      for (size_t word = 0, words = independent->stride; word < words; word++)
        row[word] |= against[word];
      state->work += 4 + independent->stride / 2;
    }
  return CM_OK;
}

cm_status count_independent_faults(job *job, const detection_counts *counts, rng *random,
                                   uint64_t *work, size_t *found) {
  const region_graph *regions = &counts->rows->regions;
  independence_search state = {.arena = arena_child(counts->arena), .rows = counts->rows};
  bit_matrix independent;
  index_list clique;
  NEED(state.arena);
  TRY(choose_faults(&state, counts));
  TRY(find_dominators(&state));
  TRY(implier_open(state.arena, &regions->graph, &state.implier));
  imply(&state.implier, regions->valid);
  TRY(link_independent(&state, &independent));
  TRY(find_large_clique(job, state.arena, &independent, BOUND_CLIQUE_WORK, random, &clique));
  *found = clique.count;
  *work += state.work + state.implier.work + BOUND_CLIQUE_WORK;
  arena_free(state.arena);
  return CM_OK;
}
