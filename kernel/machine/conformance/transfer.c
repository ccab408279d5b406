#include "kernel/machine/conformance/transfer.h"

#include <assert.h>

/* Link s, for each state s, ends that state's access sequence. */
typedef struct step_link {
  uint32_t before, input;
} step_link;

static const float cost_smoothing = TRANSFER_SMOOTHING / 100.0F;

cm_status growing_add_confirmed(growing_suite *r, uint32_t move) {
  const mealy *m = r->tree->m;
  r->stale = true;
  index_list *confirmed = &r->confirmed[move_source(m, move)];
  for (size_t i = 0; i < confirmed->count; i++)
    if (m->moves[confirmed->items[i]].next == m->moves[move].next)
      return CM_OK;
  PUSH(r->tree->arena, *confirmed, move);
  return CM_OK;
}

cm_status growing_open(observation_tree *tree, growing_suite *opened) {
  const mealy *m = tree->m;
  *opened = (growing_suite){.tree = tree, .stale = true};
  ALLOC(tree->arena, opened->transfer_cost, m->states);
  ALLOC(tree->arena, opened->confirmed, m->states);
  ALLOC(tree->arena, opened->distance, m->states);
  ALLOC(tree->arena, opened->via, m->states);
  RESERVE(tree->arena, opened->nearest, m->states);
  for (uint32_t state = 0; state < m->states; state++) {
    uint32_t arrival = m->arrival[state];
    opened->transfer_cost[state] = (float)m->depth[state] + 1;
    PUSH(tree->arena, opened->links, (step_link){move_source(m, arrival), move_input(m, arrival)});
    if (state > 0)
      TRY(growing_add_confirmed(opened, arrival));
  }
  return CM_OK;
}

/* ---- The cheapest way to a state ----------------------------------------------------------- */

static void discover(growing_suite *r, uint32_t state, uint32_t distance, uint32_t via) {
  if (r->distance[state] != NO_INDEX)
    return;
  r->distance[state] = distance;
  r->via[state] = via;
  r->nearest.items[r->nearest.count++] = state;
}

static void restart_search(growing_suite *r) {
  const mealy *m = r->tree->m;
  r->stale = false;
  r->nearest.count = r->expanded = 0;
  memset(r->distance, 0xff, m->states * sizeof *r->distance);
  for (uint32_t state = 0; state < m->states; state++)
    if (r->tree->nodes.items[state].first_end != NO_INDEX)
      discover(r, state, 0, NO_INDEX);
  discover(r, 0, 1, NO_INDEX);
  r->tree->work += m->states / 4;
}

static void expand_search(growing_suite *r) {
  assert(r->expanded < r->nearest.count); /* the access sequences lead to every state */
  uint32_t state = r->nearest.items[r->expanded++];
  const index_list *confirmed = &r->confirmed[state];
  for (size_t i = 0; i < confirmed->count; i++)
    discover(r, r->tree->m->moves[confirmed->items[i]].next, r->distance[state] + 1,
             confirmed->items[i]);
  r->tree->work += confirmed->count / 2;
}

uint32_t growing_nearest(growing_suite *r, size_t rank) {
  if (r->stale)
    restart_search(r);
  while (r->nearest.count <= rank)
    expand_search(r);
  return r->nearest.items[rank];
}

/* ---- Growing tests ------------------------------------------------------------------------- */

/* Counts an end that comes or goes at the node and those above it. */
static void count_end(growing_suite *r, uint32_t at, bool comes) {
  tree_node *nodes = r->tree->nodes.items;
  for (; !in_basis(r->tree, at); at = nodes[at].parent)
    comes ? nodes[at].ends_below++ : nodes[at].ends_below--;
}

static uint32_t take_end(growing_suite *r, uint32_t at) {
  tree_node *host = &r->tree->nodes.items[at];
  uint32_t test = host->first_end;
  host->first_end = r->tree->next_end.items[test];
  r->stale |= in_basis(r->tree, at) && host->first_end == NO_INDEX;
  count_end(r, at, false);
  return test;
}

static cm_status extend(growing_suite *r, uint32_t test, word inputs) {
  for (size_t i = 0; i < inputs.length; i++) {
    PUSH(r->tree->arena, r->links, (step_link){r->last_link.items[test], inputs.inputs[i]});
    r->last_link.items[test] = (uint32_t)r->links.count - 1;
  }
  r->cost += inputs.length;
  return CM_OK;
}

static cm_status begin_test(growing_suite *r, uint32_t state, uint32_t *test) {
  *test = (uint32_t)r->last_link.count;
  PUSH(r->tree->arena, r->last_link, state);
  PUSH(r->tree->arena, r->tree->next_end, NO_INDEX);
  r->cost += 1 + r->tree->m->depth[state];
  return CM_OK;
}

static cm_status bring_test(growing_suite *r, uint32_t state, uint32_t *test) {
  const mealy *m = r->tree->m;
  growing_nearest(r, 0);
  while (r->distance[state] == NO_INDEX)
    expand_search(r);
  uint32_t distance = r->distance[state], from = state;
  r->transfer_cost[state] =
      cost_smoothing * r->transfer_cost[state] + (1 - cost_smoothing) * (float)distance;
  if (distance > m->depth[state])
    return begin_test(r, state, test);
  RESERVE(r->tree->arena, r->path, r->path.count + distance);
  uint32_t *transfer = r->path.items + r->path.count;
  for (uint32_t i = distance; i-- > 0; from = move_source(m, r->via[from]))
    transfer[i] = move_input(m, r->via[from]);
  *test = take_end(r, from);
  return extend(r, *test, (word){transfer, distance});
}

cm_status growing_apply(growing_suite *r, uint32_t at, word tried) {
  observation_tree *tree = r->tree;
  r->path.count = 0;
  TRY(observation_path(tree, at, &r->path, &at));
  for (size_t i = 0; i < tried.length; i++)
    PUSH(tree->arena, r->path, tried.inputs[i]);

  /* The last node on the way that a test ends at or can be brought to. */
  uint32_t start = at, test;
  size_t done = 0;
  for (size_t i = 0; i < r->path.count && at != NO_INDEX; i++) {
    at = child_of(tree, at, r->path.items[i]);
    if (at != NO_INDEX && (in_basis(tree, at) || tree->nodes.items[at].first_end != NO_INDEX)) {
      start = at;
      done = i + 1;
    }
  }
  if (at != NO_INDEX)
    return CM_OK;
  if (in_basis(tree, start))
    TRY(bring_test(r, start, &test));
  else
    test = take_end(r, start);

  word rest = {r->path.items + done, r->path.count - done};
  TRY(extend(r, test, rest));
  TRY(observation_add(tree, &start, rest));
  tree->next_end.items[test] = NO_INDEX;
  tree->nodes.items[start].first_end = test;
  count_end(r, start, true);
  return CM_OK;
}

cm_status growing_tests(const growing_suite *r, arena *arena, word_list *tests) {
  RESERVE(arena, tests->inputs, r->cost);
  for (size_t t = 0; t < r->last_link.count; t++) {
    for (uint32_t at = r->last_link.items[t]; at != 0; at = r->links.items[at].before)
      tests->inputs.count++;
    uint32_t *input = tests->inputs.items + tests->inputs.count;
    for (uint32_t at = r->last_link.items[t]; at != 0; at = r->links.items[at].before)
      *--input = r->links.items[at].input;
    TRY(word_close(arena, tests));
  }
  return CM_OK;
}
