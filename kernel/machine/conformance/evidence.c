#include "kernel/machine/conformance/evidence.h"

/* Where a rival has got to, on the word that leads from the subject to some node. */
typedef struct trail {
  uint32_t rival; /* its place in the list */
  uint32_t at, state;
} trail;

/* A node of the subject's tree, with the trails that have come along. */
typedef struct branching {
  uint32_t at;
  uint32_t next; /* the child to visit next; in the basis, the input */
  size_t first, end;
} branching;

static tree_node new_node(uint32_t state, uint32_t parent, uint32_t input) {
  return (tree_node){state,
                     parent,
                     input,
                     .child = NO_INDEX,
                     .sibling = NO_INDEX,
                     .row = NO_INDEX,
                     .first_end = NO_INDEX};
}

cm_status evidence_open(arena *arena, const mealy *m, evidence *opened) {
  *opened = (evidence){.arena = arena, .m = m};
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
static cm_status index_children(evidence *e, tree_node *parent) {
  enum { SHORT_LIST = 6, SPARSEST_ROW = 32 };
  const tree_node *nodes = e->nodes.items;
  size_t inputs = e->m->inputs, children = 0;
  for (uint32_t child = parent->child; child != NO_INDEX; child = nodes[child].sibling)
    children++;
  if (children <= MAX(SHORT_LIST, inputs / SPARSEST_ROW))
    return CM_OK;
  RESERVE(e->arena, e->rows, e->rows.count + inputs);
  uint32_t *row = memset(e->rows.items + e->rows.count, 0xff, inputs * sizeof *row);
  for (uint32_t child = parent->child; child != NO_INDEX; child = nodes[child].sibling)
    row[nodes[child].input] = child;
  parent->row = (uint32_t)(e->rows.count / inputs);
  e->rows.count += inputs;
  return CM_OK;
}

static cm_status attach(evidence *e, uint32_t parent, uint32_t child) {
  tree_node *nodes = e->nodes.items;
  nodes[child].parent = parent;
  if (in_basis(e, parent)) {
    e->after[move_index(e->m, parent, nodes[child].input)] = child;
    return CM_OK;
  }
  nodes[child].sibling = nodes[parent].child;
  nodes[parent].child = child;
  if (nodes[parent].row == NO_INDEX)
    return index_children(e, &nodes[parent]);
  e->rows.items[(size_t)nodes[parent].row * e->m->inputs + nodes[child].input] = child;
  return CM_OK;
}

cm_status evidence_add(evidence *e, uint32_t *at, word tried) {
  for (size_t i = 0; i < tried.length; i++) {
    uint32_t input = tried.inputs[i], child = child_of(e, *at, input);
    if (child == NO_INDEX) {
      uint32_t state = mealy_step(e->m, e->nodes.items[*at].state, input).next;
      child = (uint32_t)e->nodes.count;
      PUSH(e->arena, e->nodes, new_node(state, *at, input));
      TRY(attach(e, *at, child));
    }
    *at = child;
  }
  e->work += tried.length;
  return CM_OK;
}

cm_status evidence_path(const evidence *e, uint32_t at, index_list *inputs, uint32_t *from) {
  size_t length = 0;
  for (*from = at; !in_basis(e, *from); *from = e->nodes.items[*from].parent)
    length++;
  RESERVE(e->arena, *inputs, inputs->count + length);
  inputs->count += length;
  for (size_t i = 1; i <= length; i++, at = e->nodes.items[at].parent)
    inputs->items[inputs->count - i] = e->nodes.items[at].input;
  return CM_OK;
}

/* ---- Apartness ----------------------------------------------------------------------------- */

static branching branching_at(const evidence *e, uint32_t at, size_t first) {
  return (branching){at, in_basis(e, at) ? 0 : e->nodes.items[at].child, first, e->trails.count};
}

static uint32_t take_child(const evidence *e, branching *b, uint32_t *input) {
  uint32_t child = NO_INDEX;
  if (in_basis(e, b->at)) {
    while (child == NO_INDEX && b->next < e->m->inputs)
      child = child_of(e, b->at, *input = b->next++);
  } else if (b->next != NO_INDEX) {
    child = b->next;
    *input = e->nodes.items[child].input;
    b->next = e->nodes.items[child].sibling;
  }
  return child;
}

/* Takes the trails one input on. One ends where its tests do, or where it meets the subject's
   state. Returns how many rivals give another output; these become NO_INDEX. */
static size_t follow_trails(evidence *e, branching *b, uint32_t input, uint32_t *rivals) {
  move own = mealy_step(e->m, e->nodes.items[b->at].state, input);
  trail *trails = e->trails.items;
  size_t parted = 0, kept = b->first, count = e->trails.count;
  for (size_t i = b->first; i < b->end; i++) {
    trail from = trails[i];
    if (rivals[from.rival] == NO_INDEX)
      continue;
    move other = mealy_step(e->m, from.state, input);
    bool differs = other.output != own.output;
    uint32_t child = differs || other.next != own.next ? child_of(e, from.at, input) : NO_INDEX;
    if (child != NO_INDEX && differs) {
      rivals[from.rival] = NO_INDEX;
      parted++;
      continue;
    }
    trails[kept++] = from;
    if (child != NO_INDEX)
      trails[count++] = (trail){from.rival, child, other.next};
  }
  e->work += b->end - b->first;
  e->trails.count = count;
  b->end = kept;
  return parted;
}

/* Follows the subject's tree with all rivals at once, and sets those that are apart to NO_INDEX. */
static cm_status mark_apart(evidence *e, uint32_t subject, uint32_t *rivals, size_t count) {
  size_t left = count;
  RESERVE(e->arena, e->trails, left);
  for (uint32_t r = 0; r < left; r++)
    e->trails.items[r] = (trail){r, rivals[r], e->nodes.items[rivals[r]].state};
  e->trails.count = left;
  e->branchings.count = 0;
  PUSH(e->arena, e->branchings, branching_at(e, subject, 0));
  while (left > 0 && e->branchings.count > 0) {
    branching *top = &e->branchings.items[e->branchings.count - 1];
    uint32_t input = 0, child = top->first < top->end ? take_child(e, top, &input) : NO_INDEX;
    if (child == NO_INDEX) {
      e->branchings.count--;
      continue;
    }
    size_t first = e->trails.count = top->end;
    RESERVE(e->arena, e->trails, 2 * top->end - top->first);
    left -= follow_trails(e, top, input, rivals);
    PUSH(e->arena, e->branchings, branching_at(e, child, first));
  }
  return CM_OK;
}

/* Being apart is mutual. With very many inputs, a rival with few children is better followed along
   its own tree than along all of the subject's. Such rivals are moved behind the `others`. */
static cm_status mark_narrow_rivals(evidence *e, uint32_t subject, index_list *rivals,
                                    size_t *others) {
  enum { MANY_INPUTS = 64 };
  *others = rivals->count;
  if (e->m->inputs < MANY_INPUTS || e->nodes.items[subject].row == NO_INDEX)
    return CM_OK;
  for (size_t r = rivals->count; r-- > 0 && !in_basis(e, rivals->items[r]);) {
    uint32_t rival = rivals->items[r], opposite = subject;
    if (e->nodes.items[rival].row != NO_INDEX)
      continue;
    TRY(mark_apart(e, rival, &opposite, 1));
    rivals->items[r] = rivals->items[--*others];
    rivals->items[*others] = opposite == NO_INDEX ? NO_INDEX : rival;
  }
  return CM_OK;
}

cm_status drop_apart(evidence *e, uint32_t subject, index_list *rivals) {
  if (!in_basis(e, subject) && e->nodes.items[subject].child == NO_INDEX)
    return CM_OK;
  size_t others, kept = 0;
  TRY(mark_narrow_rivals(e, subject, rivals, &others));
  TRY(mark_apart(e, subject, rivals->items, others));
  for (size_t r = 0; r < rivals->count; r++)
    if (rivals->items[r] != NO_INDEX)
      rivals->items[kept++] = rivals->items[r];
  rivals->count = kept;
  return CM_OK;
}

/* ---- Folding ------------------------------------------------------------------------------- */

static void merge_node(evidence *e, const tree_node *from, tree_node *into) {
  for (uint32_t end = from->first_end, next; end != NO_INDEX; end = next) {
    next = e->next_end.items[end];
    e->next_end.items[end] = into->first_end;
    into->first_end = end;
  }
  into->ends_below += from->ends_below;
  into->identified |= from->identified;
}

cm_status evidence_fold(evidence *e, uint32_t move) {
  tree_node *nodes = e->nodes.items;
  index_list *pairs = &e->pairs;
  e->enriched.count = 0;
  PUSH(e->arena, *pairs, e->after[move]);
  e->after[move] = e->m->moves[move].next;
  PUSH(e->arena, *pairs, e->after[move]);
  while (pairs->count > 0) {
    uint32_t into = pairs->items[--pairs->count], from = pairs->items[--pairs->count];
    merge_node(e, &nodes[from], &nodes[into]);
    for (uint32_t child = nodes[from].child, next; child != NO_INDEX; child = next) {
      uint32_t twin = child_of(e, into, nodes[child].input);
      next = nodes[child].sibling;
      if (in_basis(e, into) && !in_basis(e, twin))
        PUSH(e->arena, e->enriched, move_index(e->m, into, nodes[child].input));
      if (twin == NO_INDEX) {
        TRY(attach(e, into, child));
      } else {
        PUSH(e->arena, *pairs, child);
        PUSH(e->arena, *pairs, twin);
      }
      e->work++;
    }
  }
  return CM_OK;
}
