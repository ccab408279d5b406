#include "kernel/machine/conformance/observation_tree.h"

#include <assert.h>

/* Where a rival has got to, on the word that leads from the subject to some node. */
typedef struct rival_position {
  uint32_t rival; /* its place in the list */
  uint32_t at, state;
} rival_position;

/* A node of the subject's tree, with the rivals that have come along. */
typedef struct apartness_frame {
  uint32_t at;
  uint32_t next; /* the child to visit next; in the basis, the input */
  size_t first, end;
} apartness_frame;

static tree_node new_node(uint32_t state, uint32_t parent, uint32_t input) {
  return (tree_node){state,
                     parent,
                     input,
                     .child = NO_INDEX,
                     .sibling = NO_INDEX,
                     .row = NO_INDEX,
                     .first_end = NO_INDEX};
}

cm_status observation_open(arena *arena, const mealy *m, observation_tree *opened) {
  *opened = (observation_tree){.arena = arena, .m = m};
  ALLOC(arena, opened->after, move_count(m));
  memset(opened->after, 0xff, move_count(m) * sizeof *opened->after);
  for (uint32_t state = 0; state < m->states; state++) {
    PUSH(arena, opened->nodes, new_node(state, NO_INDEX, NO_INDEX));
    if (state > 0)
      opened->after[m->arrival[state]] = state;
  }
  return CM_OK;
}

/* A row is worth its memory once the list of children is slow to search. */
static cm_status index_children(observation_tree *tree, tree_node *parent) {
  enum { SHORT_LIST = 6, SPARSEST_ROW = 32 };
  const tree_node *nodes = tree->nodes.items;
  size_t inputs = tree->m->inputs, children = 0;
  for (uint32_t child = parent->child; child != NO_INDEX; child = nodes[child].sibling)
    children++;
  if (children <= MAX(SHORT_LIST, inputs / SPARSEST_ROW))
    return CM_OK;
  RESERVE(tree->arena, tree->rows, tree->rows.count + inputs);
  uint32_t *row = memset(tree->rows.items + tree->rows.count, 0xff, inputs * sizeof *row);
  for (uint32_t child = parent->child; child != NO_INDEX; child = nodes[child].sibling)
    row[nodes[child].input] = child;
  parent->row = (uint32_t)(tree->rows.count / inputs);
  tree->rows.count += inputs;
  return CM_OK;
}

static cm_status attach(observation_tree *tree, uint32_t parent, uint32_t child) {
  tree_node *nodes = tree->nodes.items;
  nodes[child].parent = parent;
  if (in_basis(tree, parent)) {
    tree->after[move_index(tree->m, parent, nodes[child].input)] = child;
    return CM_OK;
  }
  nodes[child].sibling = nodes[parent].child;
  nodes[parent].child = child;
  if (nodes[parent].row == NO_INDEX)
    return index_children(tree, &nodes[parent]);
  tree->rows.items[(size_t)nodes[parent].row * tree->m->inputs + nodes[child].input] = child;
  return CM_OK;
}

cm_status observation_add(observation_tree *tree, uint32_t *at, word tried) {
  for (size_t i = 0; i < tried.length; i++) {
    uint32_t input = tried.inputs[i], child = child_of(tree, *at, input);
    if (child == NO_INDEX) {
      uint32_t state = mealy_step(tree->m, tree->nodes.items[*at].state, input).next;
      child = (uint32_t)tree->nodes.count;
      PUSH(tree->arena, tree->nodes, new_node(state, *at, input));
      TRY(attach(tree, *at, child));
    }
    *at = child;
  }
  tree->work += tried.length;
  return CM_OK;
}

cm_status observation_path(const observation_tree *tree, uint32_t at, index_list *inputs,
                           uint32_t *from) {
  size_t length = 0;
  for (*from = at; !in_basis(tree, *from); *from = tree->nodes.items[*from].parent)
    length++;
  RESERVE(tree->arena, *inputs, inputs->count + length);
  inputs->count += length;
  for (size_t i = 1; i <= length; i++, at = tree->nodes.items[at].parent)
    inputs->items[inputs->count - i] = tree->nodes.items[at].input;
  return CM_OK;
}

/* ---- Apartness ----------------------------------------------------------------------------- */

static apartness_frame frame_at(const observation_tree *tree, uint32_t at, size_t first) {
  return (apartness_frame){at, in_basis(tree, at) ? 0 : tree->nodes.items[at].child, first,
                           tree->positions.count};
}

static uint32_t take_child(const observation_tree *tree, apartness_frame *b, uint32_t *input) {
  uint32_t child = NO_INDEX;
  if (in_basis(tree, b->at)) {
    while (child == NO_INDEX && b->next < tree->m->inputs)
      child = child_of(tree, b->at, *input = b->next++);
  } else if (b->next != NO_INDEX) {
    child = b->next;
    *input = tree->nodes.items[child].input;
    b->next = tree->nodes.items[child].sibling;
  }
  return child;
}

/* Takes the rivals one input on. One ends where its tests do, or where it meets the subject's
   state. Returns how many rivals give another output; these become NO_INDEX. */
static size_t advance_rivals(observation_tree *tree, apartness_frame *b, uint32_t input,
                             uint32_t *rivals) {
  move own = mealy_step(tree->m, tree->nodes.items[b->at].state, input);
  rival_position *positions = tree->positions.items;
  size_t parted = 0, kept = b->first, count = tree->positions.count;
  for (size_t i = b->first; i < b->end; i++) {
    rival_position from = positions[i];
    if (rivals[from.rival] == NO_INDEX)
      continue;
    move other = mealy_step(tree->m, from.state, input);
    bool differs = other.output != own.output;
    uint32_t child = differs || other.next != own.next ? child_of(tree, from.at, input) : NO_INDEX;
    if (child != NO_INDEX && differs) {
      rivals[from.rival] = NO_INDEX;
      parted++;
      continue;
    }
    positions[kept++] = from;
    if (child != NO_INDEX)
      positions[count++] = (rival_position){from.rival, child, other.next};
  }
  tree->work += b->end - b->first;
  tree->positions.count = count;
  b->end = kept;
  return parted;
}

/* Follows the subject's tree with all rivals at once, and sets those that are apart to NO_INDEX. */
static cm_status mark_apart(observation_tree *tree, uint32_t subject, uint32_t *rivals,
                            size_t count) {
  size_t left = count;
  RESERVE(tree->arena, tree->positions, left);
  for (uint32_t r = 0; r < left; r++)
    tree->positions.items[r] = (rival_position){r, rivals[r], tree->nodes.items[rivals[r]].state};
  tree->positions.count = left;
  tree->frames.count = 0;
  PUSH(tree->arena, tree->frames, frame_at(tree, subject, 0));
  while (left > 0 && tree->frames.count > 0) {
    apartness_frame *top = &tree->frames.items[tree->frames.count - 1];
    uint32_t input = 0, child = top->first < top->end ? take_child(tree, top, &input) : NO_INDEX;
    if (child == NO_INDEX) {
      tree->frames.count--;
      continue;
    }
    size_t first = tree->positions.count = top->end;
    RESERVE(tree->arena, tree->positions, 2 * top->end - top->first);
    left -= advance_rivals(tree, top, input, rivals);
    PUSH(tree->arena, tree->frames, frame_at(tree, child, first));
  }
  return CM_OK;
}

/* Being apart is mutual. With very many inputs, a rival with few children is better followed along
   its own tree than along all of the subject's. Such rivals are moved behind the `others`. */
static cm_status mark_narrow_rivals(observation_tree *tree, uint32_t subject, index_list *rivals,
                                    size_t *others) {
  enum { MANY_INPUTS = 64 };
  *others = rivals->count;
  if (tree->m->inputs < MANY_INPUTS || tree->nodes.items[subject].row == NO_INDEX)
    return CM_OK;
  for (size_t r = rivals->count; r-- > 0 && !in_basis(tree, rivals->items[r]);) {
    uint32_t rival = rivals->items[r], opposite = subject;
    if (tree->nodes.items[rival].row != NO_INDEX)
      continue;
    TRY(mark_apart(tree, rival, &opposite, 1));
    rivals->items[r] = rivals->items[--*others];
    rivals->items[*others] = opposite == NO_INDEX ? NO_INDEX : rival;
  }
  return CM_OK;
}

cm_status drop_apart(observation_tree *tree, uint32_t subject, index_list *rivals) {
  if (!in_basis(tree, subject) && tree->nodes.items[subject].child == NO_INDEX)
    return CM_OK;
  size_t others, kept = 0;
  TRY(mark_narrow_rivals(tree, subject, rivals, &others));
  TRY(mark_apart(tree, subject, rivals->items, others));
  for (size_t r = 0; r < rivals->count; r++)
    if (rivals->items[r] != NO_INDEX)
      rivals->items[kept++] = rivals->items[r];
  rivals->count = kept;
  return CM_OK;
}

/* ---- Folding ------------------------------------------------------------------------------- */

static void merge_node(observation_tree *tree, const tree_node *from, tree_node *into) {
  for (uint32_t end = from->first_end, next; end != NO_INDEX; end = next) {
    next = tree->next_end.items[end];
    tree->next_end.items[end] = into->first_end;
    into->first_end = end;
  }
  into->ends_below += from->ends_below;
  into->identified |= from->identified;
}

cm_status observation_fold(observation_tree *tree, uint32_t move) {
  tree_node *nodes = tree->nodes.items;
  index_list *pairs = &tree->pairs;
  assert(tree->after[move] != NO_INDEX && !is_confirmed(tree, move));
  tree->enriched.count = 0;
  PUSH(tree->arena, *pairs, tree->after[move]);
  tree->after[move] = tree->m->moves[move].next;
  PUSH(tree->arena, *pairs, tree->after[move]);
  while (pairs->count > 0) {
    uint32_t into = pairs->items[--pairs->count], from = pairs->items[--pairs->count];
    assert(nodes[from].state == nodes[into].state);
    merge_node(tree, &nodes[from], &nodes[into]);
    for (uint32_t child = nodes[from].child, next; child != NO_INDEX; child = next) {
      uint32_t twin = child_of(tree, into, nodes[child].input);
      next = nodes[child].sibling;
      if (in_basis(tree, into) && !in_basis(tree, twin))
        PUSH(tree->arena, tree->enriched, move_index(tree->m, into, nodes[child].input));
      if (twin == NO_INDEX) {
        TRY(attach(tree, into, child));
      } else {
        PUSH(tree->arena, *pairs, child);
        PUSH(tree->arena, *pairs, twin);
      }
      tree->work++;
    }
  }
  return CM_OK;
}
