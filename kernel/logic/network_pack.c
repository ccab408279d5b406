/* Mapping to three-input functions by priority cuts and area flow (Mishchenko, Cho, Chatterjee
   and Brayton). A cut states a node as one function of up to three nodes further down. */
#include <string.h>

#include "kernel/logic/network.h"

enum { CUTS_KEPT = 4 };

typedef struct cut {
  network_node form;
  float flow; /* the cost of its leaves, each shared among its users */
} cut;

/* The cheapest cuts first; then the node itself, which its users may take as a leaf. */
typedef struct cut_set {
  cut cuts[CUTS_KEPT + 1];
  uint32_t count, users;
} cut_set;

/* Adds a cut's leaves to the falling `leaves`. False if they pass three. */
static bool join_leaves(uint32_t *leaves, const cut *part) {
  for (size_t i = 0; i < 3 && part->form.operands[i]; i++) {
    uint32_t leaf = part->form.operands[i];
    if (leaf == leaves[0] || leaf == leaves[1] || leaf == leaves[2])
      continue;
    if (leaves[2])
      return false;
    size_t at = 2;
    for (; at > 0 && leaves[at - 1] < leaf; at--)
      leaves[at] = leaves[at - 1];
    leaves[at] = leaf;
  }
  return true;
}

static truth on_leaves(const uint32_t *leaves, const cut *part) {
  truth moved[3];
  for (size_t i = 0; i < 3; i++) {
    uint32_t leaf = part->form.operands[i];
    moved[i] = truth_operand((leaf != leaves[0]) + (leaf < leaves[1]));
  }
  return truth_compose(part->form.function, moved[0], moved[1], moved[2]);
}

static float leaf_flow(const cut_set *set) { return set->cuts[set->count - 1].flow; }

static void offer_cut(const cut_set *sets, cut_set *set, truth function, const uint32_t *leaves,
                      const cut *const *parts) {
  float flow = 0;
  for (size_t i = 0; i < 3; i++)
    flow += leaf_flow(&sets[leaves[i]]);
  size_t place = 0;
  for (; place < set->count && set->cuts[place].flow <= flow; place++)
    if (memcmp(set->cuts[place].form.operands, leaves, 3 * sizeof *leaves) == 0)
      return;
  if (place == CUTS_KEPT)
    return;
  set->count = MIN(set->count + 1, CUTS_KEPT);
  for (size_t at = set->count - 1; at > place; at--)
    set->cuts[at] = set->cuts[at - 1];
  truth joined = truth_compose(function, on_leaves(leaves, parts[0]), on_leaves(leaves, parts[1]),
                               on_leaves(leaves, parts[2]));
  set->cuts[place] = (cut){{{leaves[0], leaves[1], leaves[2]}, joined}, flow};
}

static void find_cuts(const cut_set *sets, const network_node *node, cut_set *set) {
  const cut_set *a = &sets[node->operands[0]], *b = &sets[node->operands[1]];
  const cut_set *c = &sets[node->operands[2]];
  for (const cut *x = a->cuts; x < a->cuts + a->count; x++)
    for (const cut *y = b->cuts; y < b->cuts + b->count; y++) {
      network_node pair = x->form;
      if (!join_leaves(pair.operands, y))
        continue;
      for (const cut *z = c->cuts; z < c->cuts + c->count; z++) {
        network_node all = pair;
        if (join_leaves(all.operands, z))
          offer_cut(sets, set, node->function, all.operands, (const cut *[]){x, y, z});
      }
    }
}

static void add_own_cut(cut_set *set, uint32_t node, float flow) {
  set->cuts[set->count++] = (cut){network_form_of(gate_wire(node)), flow};
}

/* Restates each step by its cheapest cut. Steps that the cuts span fall out of use. */
static cm_status choose_cuts(arena *scratch, const network *net, const float *costs,
                             network *chosen) {
  index_list steps = {0};
  cut_set *sets;
  TRY(network_walk(scratch, net, &steps));
  ALLOC(scratch, sets, net->nodes.count);
  *chosen = *net;
  ALLOC(scratch, chosen->nodes.items, net->nodes.count);
  for (size_t i = 0; i < net->outputs.count; i++)
    sets[wire_gate(net->outputs.items[i])].users++;
  for (size_t i = 0; i < steps.count; i++)
    for (size_t k = 0; k < 3; k++)
      sets[net->nodes.items[steps.items[i]].operands[k]].users++;
  for (uint32_t node = 0; node <= net->input_count; node++)
    add_own_cut(&sets[node], node, 0);
  for (size_t i = 0; i < steps.count; i++) {
    uint32_t node = steps.items[i];
    cut_set *set = &sets[node];
    find_cuts(sets, &net->nodes.items[node], set);
    chosen->nodes.items[node] = set->cuts[0].form;
    add_own_cut(set, node, (set->cuts[0].flow + (costs ? costs[node] : 1)) / (float)set->users);
  }
  return CM_OK;
}

static cm_status pack(arena *arena, struct arena *scratch, const network *net, const float *costs,
                      network *packed) {
  network chosen;
  index_list steps = {0};
  wire *wire_of;
  TRY(choose_cuts(scratch, net, costs, &chosen));
  TRY(network_walk(scratch, &chosen, &steps));
  TRY(network_open(arena, net->input_count, net->input_count + 1 + steps.count, packed));
  ALLOC(scratch, wire_of, net->nodes.count);
  for (size_t node = 0; node <= net->input_count; node++)
    wire_of[node] = gate_wire(node);
  for (size_t i = 0; i < steps.count; i++) {
    const network_node *form = &chosen.nodes.items[steps.items[i]];
    wire_of[steps.items[i]] = network_add(packed, form->function, wire_of[form->operands[0]],
                                          wire_of[form->operands[1]], wire_of[form->operands[2]]);
  }
  for (size_t i = 0; i < net->outputs.count; i++) {
    wire output = net->outputs.items[i];
    PUSH(arena, packed->outputs, wire_of[wire_gate(output)] ^ wire_negated(output));
  }
  return packed->status;
}

cm_status network_pack(arena *arena, const network *net, const float *costs, network *packed) {
  struct arena *scratch = arena_child(arena);
  NEED(scratch);
  cm_status status = pack(arena, scratch, net, costs, packed);
  arena_free(scratch);
  return status;
}
