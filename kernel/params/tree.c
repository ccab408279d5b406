#include "kernel/params/tree.h"

#include "base/bits.h"

enum { STEPS_PER_GATE = 64 }; /* that a diagram takes at best */

static uint32_t digits_of(const parameter *encoded) {
  uint32_t digits = 0;
  while ((encoded->values.count - 1) >> digits)
    digits++;
  return digits;
}

cm_status tree_open(arena *arena, const params *model, index_list levels, row_tree *tree) {
  *tree = (row_tree){.model = model, .levels = levels};
  ALLOC(arena, tree->first_bit, levels.count + 1);
  for (size_t level = 0; level < levels.count; level++)
    tree->first_bit[level + 1] = tree->first_bit[level] + digits_of(tree_parameter(tree, level));
  return CM_OK;
}

/* ---- The model's circuit, over binary digits ------------------------------------------------- */

typedef struct recoding {
  circuit logic;
  wire *wire_of; /* each gate of the model */
  wire_list rules, negatives;
} recoding;

/* Takes the next inputs as the parameter's digits, the highest first; `fixed` overrides them. */
static cm_status recode_parameter(recoding *work, const parameter *encoded, cell fixed) {
  circuit *logic = &work->logic;
  uint32_t count = digits_of(encoded);
  wire digits[16], cube[16], in_range = WIRE_TRUE, negative = WIRE_FALSE;
  for (uint32_t d = count; d--;) {
    digits[d] = circuit_input(logic);
    if (fixed != CELL_NONE)
      digits[d] = (fixed >> d) & 1;
  }
  for (uint32_t d = 0; d < count; d++)
    in_range = ((encoded->values.count - 1) >> d) & 1
                   ? circuit_or(logic, wire_not(digits[d]), in_range)
                   : circuit_and(logic, wire_not(digits[d]), in_range);
  for (size_t v = 0; v < encoded->values.count; v++) {
    const value *each = &encoded->values.items[v];
    for (uint32_t d = 0; d < count; d++)
      cube[d] = wire_is(digits[d], (v >> d) & 1);
    wire holds = circuit_fold(logic, GATE_AND, cube, count);
    work->wire_of[wire_gate(each->holds)] = holds ^ wire_negated(each->holds);
    if (each->negative)
      negative = circuit_or(logic, negative, holds);
  }
  PUSH(logic->arena, work->rules, in_range);
  PUSH(logic->arena, work->negatives, negative);
  return CM_OK;
}

/* From the bottom up, so that each level adds only its own nodes. */
static wire at_most_one_negative(recoding *work) {
  circuit *logic = &work->logic;
  wire none = WIRE_TRUE, at_most_one = WIRE_TRUE;
  for (size_t i = work->negatives.count; i--;) {
    wire positive = wire_not(work->negatives.items[i]);
    if (positive == WIRE_TRUE)
      continue;
    at_most_one = circuit_or(logic, none, circuit_and(logic, positive, at_most_one));
    none = circuit_and(logic, positive, none);
  }
  return at_most_one;
}

static cm_status recode(arena *scratch, const subtree *part, recoding *work, wire *valid) {
  const row_tree *tree = part->tree;
  const params *model = tree->model;
  TRY(circuit_open(scratch, &work->logic));
  ALLOC(scratch, work->wire_of, model->logic.gates.count);
  for (size_t level = 0; level < tree->levels.count; level++)
    TRY(recode_parameter(work, tree_parameter(tree, level),
                         level < part->depth ? part->prefix[tree->levels.items[level]]
                                             : CELL_NONE));
  for (size_t p = 0; p < model->parameters.count; p++)
    if (model->parameters.items[p].result)
      TRY(recode_parameter(work, &model->parameters.items[p], CELL_NONE));
  for (size_t g = 1; g < model->logic.gates.count; g++)
    if (model->logic.gates.items[g].op != GATE_INPUT)
      work->wire_of[g] = circuit_fold_image(&work->logic, &model->logic, g, work->wire_of);
  PUSH(scratch, work->rules, at_most_one_negative(work));
  for (size_t c = 0; c < model->constraints.count; c++)
    PUSH(scratch, work->rules, wire_image(work->wire_of, model->constraints.items[c].holds));
  *valid = circuit_fold(&work->logic, GATE_AND, work->rules.items, work->rules.count);
  return work->logic.status;
}

/* ---- Leaves -------------------------------------------------------------------------------- */

static uint32_t input_bits(const subtree *part) {
  return part->tree->first_bit[part->tree->levels.count];
}

/* The ways to set the inputs' digits from `bit` on that leave the function possible. */
static uint64_t leaves_from(const subtree *part, bdd f, uint32_t bit) {
  uint32_t skipped = MIN(diagram_level(part->dd, f), input_bits(part)) - bit;
  uint64_t leaves = part->leaves[f];
  if (skipped >= WORD_BITS)
    return leaves ? UINT64_MAX : 0;
  return leaves > UINT64_MAX >> skipped ? UINT64_MAX : leaves << skipped;
}

static cm_status count_leaves(arena *arena, subtree *part) {
  const diagram *dd = part->dd;
  ALLOC(arena, part->leaves, 2 * dd->node_count);
  for (bdd f = BDD_TRUE; f < 2 * dd->node_count; f++) {
    uint32_t bit = diagram_level(dd, f);
    part->leaves[f] =
        bit >= input_bits(part)
            ? 1
            : saturating_add(leaves_from(part, diagram_cofactor(dd, f, bit, false), bit + 1),
                             leaves_from(part, diagram_cofactor(dd, f, bit, true), bit + 1));
  }
  part->size = leaves_from(part, part->root, part->tree->first_bit[part->depth]);
  return CM_OK;
}

uint64_t tree_least_steps(const row_tree *tree) {
  return STEPS_PER_GATE * tree->model->logic.gates.count;
}

cm_status subtree_open(job *job, arena *arena, const row_tree *tree, size_t depth,
                       const cell *prefix, uint64_t budget, subtree *opened) {
  const params *model = tree->model;
  *opened = (subtree){.tree = tree, .depth = depth};
  ALLOC(arena, opened->prefix, model->parameters.count);
  if (depth)
    memcpy(opened->prefix, prefix, model->parameters.count * sizeof *prefix);
  struct arena *scratch = arena_child(arena);
  NEED(scratch);
  recoding work = {0};
  wire valid;
  TRY(recode(scratch, opened, &work, &valid));
  TRY(diagram_open(job, arena, work.logic.input_count, NULL, budget, &opened->dd));
  TRY(diagram_add_wires(opened->dd, &work.logic, &valid, 1, &opened->root));
  arena_free(scratch);
  return count_leaves(arena, opened);
}

tree_position subtree_go_on(const subtree *part, tree_position node, size_t from, size_t depth,
                            cell *row) {
  const row_tree *tree = part->tree;
  assert(node.rank < node.size);
  bdd f = node.below;
  uint64_t rank = node.rank;
  for (size_t level = from; level < depth; level++) {
    unsigned chosen = 0;
    for (uint32_t bit = tree->first_bit[level]; bit < tree->first_bit[level + 1]; bit++) {
      uint64_t low = leaves_from(part, diagram_cofactor(part->dd, f, bit, false), bit + 1);
      bool high = rank >= low;
      rank -= high ? low : 0;
      f = diagram_cofactor(part->dd, f, bit, high);
      chosen = 2 * chosen + high;
    }
    row[tree->levels.items[level]] = (cell)chosen;
  }
  return (tree_position){f, rank, leaves_from(part, f, tree->first_bit[depth])};
}

tree_position subtree_descend(const subtree *part, uint64_t rank, size_t depth, cell *row) {
  memcpy(row, part->prefix, part->tree->model->parameters.count * sizeof *row);
  return subtree_go_on(part, (tree_position){part->root, rank, part->size}, part->depth, depth,
                       row);
}

uint64_t subtree_rank(const subtree *part, const cell *row) {
  const row_tree *tree = part->tree;
  for (size_t level = 0; level < part->depth; level++)
    if (row[tree->levels.items[level]] != part->prefix[tree->levels.items[level]])
      return UINT64_MAX;
  uint64_t rank = 0;
  bdd f = part->root;
  for (size_t level = part->depth; level < tree->levels.count; level++)
    for (uint32_t bit = tree->first_bit[level], end = tree->first_bit[level + 1]; bit < end;
         bit++) {
      bool high = (row[tree->levels.items[level]] >> (end - 1 - bit)) & 1;
      if (high)
        rank = saturating_add(
            rank, leaves_from(part, diagram_cofactor(part->dd, f, bit, false), bit + 1));
      f = diagram_cofactor(part->dd, f, bit, high);
    }
  return rank;
}

static void set_bits(uint64_t *words, size_t first, size_t end) {
  for (; first < end; first = (first | (WORD_BITS - 1)) + 1)
    words[first / WORD_BITS] |= low_ones(end - first) << (first % WORD_BITS);
}

/* The node has `span` leaves, valid or not, from position `first` on. */
static void mark(const subtree *part, bdd f, size_t level, size_t first, size_t span,
                 uint64_t *valid) {
  const row_tree *tree = part->tree;
  uint64_t leaves = leaves_from(part, f, tree->first_bit[level]);
  if (leaves == span)
    set_bits(valid, first, first + span);
  if (leaves == span || leaves == 0)
    return;
  size_t size = tree_parameter(tree, level)->values.count, step = span / size;
  for (size_t v = 0; v < size; v++) {
    bdd child = f;
    for (uint32_t bit = tree->first_bit[level], end = tree->first_bit[level + 1]; bit < end; bit++)
      child = diagram_cofactor(part->dd, child, bit, (v >> (end - 1 - bit)) & 1);
    mark(part, child, level + 1, first + v * step, step, valid);
  }
}

void subtree_mark_leaves(const subtree *part, bdd below, size_t depth, uint64_t *valid) {
  size_t span = 1;
  for (size_t level = depth; level < part->tree->levels.count; level++)
    span *= tree_parameter(part->tree, level)->values.count;
  mark(part, below, depth, 0, span, valid);
}
