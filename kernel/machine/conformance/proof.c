#include "kernel/machine/conformance/proof.h"

#include "base/bits.h"

/* The two nodes that one word leads to. */
typedef struct traversal_level {
  uint32_t after_move, after_target;
  uint32_t next_input;
  uint32_t first_below;
} traversal_level;

static cm_status descend(observation_tree *tree, uint32_t at, uint32_t input, gap_filler *fill,
                         void *context, uint32_t *child) {
  if (child_of(tree, at, input) == NO_INDEX)
    TRY(fill ? fill(context, at, input) : CM_NEGATIVE);
  *child = child_of(tree, at, input);
  return CM_OK;
}

cm_status list_traversal_set(observation_tree *tree, uint32_t move, uint32_t extra,
                             gap_filler *fill, void *context, traversal_set *listed) {
  traversal_level top = {.after_target = tree->m->moves[move].next};
  TRY(descend(tree, move_source(tree->m, move), move_input(tree->m, move), fill, context,
              &top.after_move));
  listed->nodes.count = listed->levels.count = 0;
  PUSH(tree->arena, listed->levels, top);
  while (listed->levels.count > 0) {
    traversal_level *level = &listed->levels.items[listed->levels.count - 1];
    uint32_t count = (uint32_t)listed->nodes.count;
    if (listed->levels.count <= extra && level->next_input < tree->m->inputs) {
      traversal_level below = {.first_below = count};
      uint32_t input = level->next_input++;
      TRY(descend(tree, level->after_move, input, fill, context, &below.after_move));
      TRY(descend(tree, level->after_target, input, fill, context, &below.after_target));
      PUSH(tree->arena, listed->levels, below);
      continue;
    }
    if (!in_basis(tree, level->after_target))
      PUSH(tree->arena, listed->nodes,
           (traversal_node){level->after_target, level->first_below, count});
    PUSH(tree->arena, listed->nodes,
         (traversal_node){level->after_move, level->first_below, count});
    listed->levels.count--;
  }
  tree->work += listed->nodes.count;
  return CM_OK;
}

static cm_status list_other_states(observation_tree *tree, uint32_t state, index_list *rivals) {
  RESERVE(tree->arena, *rivals, tree->m->states);
  for (uint32_t other = 0; other < tree->m->states; other++)
    if (other != state)
      rivals->items[rivals->count++] = other;
  return CM_OK;
}

cm_status find_rivals(observation_tree *tree, traversal_set *listed, size_t index) {
  traversal_node subject = listed->nodes.items[index];
  uint32_t state = tree->nodes.items[subject.at].state;
  index_list *rivals = &listed->rivals;
  rivals->count = 0;
  if (!tree->nodes.items[subject.at].identified)
    TRY(list_other_states(tree, state, rivals));
  for (uint32_t below = subject.first_below; below < subject.end_below; below++)
    if (tree->nodes.items[listed->nodes.items[below].at].state != state)
      PUSH(tree->arena, *rivals, listed->nodes.items[below].at);
  TRY(drop_apart(tree, subject.at, rivals));
  tree->nodes.items[subject.at].identified =
      rivals->count == 0 || !in_basis(tree, rivals->items[0]);
  return CM_OK;
}

cm_status find_basis_rivals(observation_tree *tree, uint32_t state, index_list *rivals) {
  rivals->count = 0;
  TRY(list_other_states(tree, state, rivals));
  return drop_apart(tree, state, rivals);
}

/* CM_NEGATIVE if the tests do not suffice. */
static cm_status try_confirming(observation_tree *tree, uint32_t move, uint32_t extra,
                                traversal_set *listed) {
  TRY(list_traversal_set(tree, move, extra, NULL, NULL, listed));
  for (size_t i = 0; i < listed->nodes.count; i++) {
    TRY(find_rivals(tree, listed, i));
    if (listed->rivals.count > 0)
      return CM_NEGATIVE;
  }
  return observation_fold(tree, move);
}

/* Moves to try, first come, first served; none is in it twice. */
typedef struct move_queue {
  uint32_t *ring;
  uint64_t *listed;
  size_t size, first, count;
} move_queue;

static void enqueue(move_queue *a, uint32_t move) {
  if (!bit_get(a->listed, move))
    a->ring[(a->first + a->count++) % a->size] = move;
  bit_set(a->listed, move);
}

static uint32_t dequeue(move_queue *a) {
  uint32_t move = a->ring[a->first];
  a->first = (a->first + 1) % a->size;
  a->count--;
  bit_clear(a->listed, move);
  return move;
}

/* A fold mostly helps the moves whose trees it adds to, but may help any. */
cm_status confirm_all(job *job, observation_tree *tree, uint32_t extra) {
  move_queue a = {.size = move_count(tree->m)};
  ALLOC(tree->arena, a.ring, a.size);
  ALLOC(tree->arena, a.listed, words_for(a.size));
  traversal_set listed = {0};
  size_t confirmed = tree->m->states - 1;
  for (size_t before = SIZE_MAX; before != confirmed;) {
    before = confirmed;
    for (uint32_t state = 0; state < tree->m->states; state++)
      for (uint32_t input = 0; input < tree->m->inputs; input++)
        enqueue(&a, move_index(tree->m, state, input));
    while (a.count > 0) {
      uint32_t move = dequeue(&a);
      cm_status status =
          is_confirmed(tree, move) ? CM_NEGATIVE : try_confirming(tree, move, extra, &listed);
      TRY(status == CM_NEGATIVE ? job_poll(job) : status);
      if (status == CM_NEGATIVE)
        continue;
      for (size_t i = 0; i < tree->enriched.count; i++)
        enqueue(&a, tree->enriched.items[i]);
      TRY(progress(job, "proving", (double)++confirmed / (double)a.size));
    }
  }
  return CM_OK;
}

cm_status add_tests(const fault_domain *d, const machine *machine, const suite *tests,
                    observation_tree *tree) {
  for (size_t t = 0; t < tests->tests.count; t++) {
    const test *walk = &tests->tests.items[t];
    uint32_t at = 0;
    if (!walks_from_start(d, machine, walk))
      continue;
    for (uint32_t i = 0; i < walk->step_count; i++)
      TRY(observation_add(tree, &at, (word){&d->input_of[walk->steps[i]], 1}));
  }
  return CM_OK;
}
