#include "kernel/machine/conformance/routes.h"

/* Link s, for each state s, ends that state's access sequence. */
typedef struct link {
  uint32_t before, input;
} link;

static const float toll_memory = 0.75F;

cm_status routes_add_road(routes *r, uint32_t move) {
  const mealy *m = r->e->m;
  r->stale = true;
  index_list *roads = &r->roads[move_source(m, move)];
  for (size_t i = 0; i < roads->count; i++)
    if (m->moves[roads->items[i]].next == m->moves[move].next)
      return CM_OK;
  PUSH(r->e->arena, *roads, move);
  return CM_OK;
}

cm_status routes_open(evidence *e, routes *opened) {
  const mealy *m = e->m;
  *opened = (routes){.e = e, .stale = true};
  ALLOC(e->arena, opened->toll, m->states);
  ALLOC(e->arena, opened->roads, m->states);
  ALLOC(e->arena, opened->distance, m->states);
  ALLOC(e->arena, opened->via, m->states);
  RESERVE(e->arena, opened->nearest, m->states);
  for (uint32_t state = 0; state < m->states; state++) {
    uint32_t arrival = m->arrival[state];
    opened->toll[state] = (float)m->depth[state] + 1;
    PUSH(e->arena, opened->links, (link){move_source(m, arrival), move_input(m, arrival)});
    if (state > 0)
      TRY(routes_add_road(opened, arrival));
  }
  return CM_OK;
}

/* ---- The cheapest way to a state ----------------------------------------------------------- */

static void discover(routes *r, uint32_t state, uint32_t distance, uint32_t via) {
  if (r->distance[state] != NO_INDEX)
    return;
  r->distance[state] = distance;
  r->via[state] = via;
  r->nearest.items[r->nearest.count++] = state;
}

static void restart_search(routes *r) {
  const mealy *m = r->e->m;
  r->stale = false;
  r->nearest.count = r->expanded = 0;
  memset(r->distance, 0xff, m->states * sizeof *r->distance);
  for (uint32_t state = 0; state < m->states; state++)
    if (r->e->nodes.items[state].first_end != NO_INDEX)
      discover(r, state, 0, NO_INDEX);
  discover(r, 0, 1, NO_INDEX);
  r->e->work += m->states / 4;
}

static void expand_search(routes *r) {
  uint32_t state = r->nearest.items[r->expanded++];
  const index_list *roads = &r->roads[state];
  for (size_t i = 0; i < roads->count; i++)
    discover(r, r->e->m->moves[roads->items[i]].next, r->distance[state] + 1, roads->items[i]);
  r->e->work += roads->count / 2;
}

uint32_t routes_nearest(routes *r, size_t rank) {
  if (r->stale)
    restart_search(r);
  while (r->nearest.count <= rank)
    expand_search(r);
  return r->nearest.items[rank];
}

/* ---- Growing tests ------------------------------------------------------------------------- */

/* Counts an end that comes or goes at the node and those above it. */
static void count_end(routes *r, uint32_t at, bool comes) {
  tree_node *nodes = r->e->nodes.items;
  for (; !in_basis(r->e, at); at = nodes[at].parent)
    comes ? nodes[at].ends_below++ : nodes[at].ends_below--;
}

static uint32_t take_end(routes *r, uint32_t at) {
  tree_node *host = &r->e->nodes.items[at];
  uint32_t test = host->first_end;
  host->first_end = r->e->next_end.items[test];
  r->stale |= in_basis(r->e, at) && host->first_end == NO_INDEX;
  count_end(r, at, false);
  return test;
}

static cm_status extend(routes *r, uint32_t test, word inputs) {
  for (size_t i = 0; i < inputs.length; i++) {
    PUSH(r->e->arena, r->links, (link){r->last_link.items[test], inputs.inputs[i]});
    r->last_link.items[test] = (uint32_t)r->links.count - 1;
  }
  r->cost += inputs.length;
  return CM_OK;
}

static cm_status begin_test(routes *r, uint32_t state, uint32_t *test) {
  *test = (uint32_t)r->last_link.count;
  PUSH(r->e->arena, r->last_link, state);
  PUSH(r->e->arena, r->e->next_end, NO_INDEX);
  r->cost += 1 + r->e->m->depth[state];
  return CM_OK;
}

static cm_status bring_test(routes *r, uint32_t state, uint32_t *test) {
  const mealy *m = r->e->m;
  routes_nearest(r, 0);
  while (r->distance[state] == NO_INDEX)
    expand_search(r);
  uint32_t distance = r->distance[state], from = state;
  r->toll[state] = toll_memory * r->toll[state] + (1 - toll_memory) * (float)distance;
  if (distance > m->depth[state])
    return begin_test(r, state, test);
  RESERVE(r->e->arena, r->path, r->path.count + distance);
  uint32_t *transfer = r->path.items + r->path.count;
  for (uint32_t i = distance; i-- > 0; from = move_source(m, r->via[from]))
    transfer[i] = move_input(m, r->via[from]);
  *test = take_end(r, from);
  return extend(r, *test, (word){transfer, distance});
}

cm_status routes_try(routes *r, uint32_t at, word tried) {
  evidence *e = r->e;
  r->path.count = 0;
  TRY(evidence_path(e, at, &r->path, &at));
  for (size_t i = 0; i < tried.length; i++)
    PUSH(e->arena, r->path, tried.inputs[i]);

  /* The last node on the way that a test ends at or can be brought to. */
  uint32_t start = at, test;
  size_t done = 0;
  for (size_t i = 0; i < r->path.count && at != NO_INDEX; i++) {
    at = child_of(e, at, r->path.items[i]);
    if (at != NO_INDEX && (in_basis(e, at) || e->nodes.items[at].first_end != NO_INDEX)) {
      start = at;
      done = i + 1;
    }
  }
  if (at != NO_INDEX)
    return CM_OK;
  if (in_basis(e, start))
    TRY(bring_test(r, start, &test));
  else
    test = take_end(r, start);

  word rest = {r->path.items + done, r->path.count - done};
  TRY(extend(r, test, rest));
  TRY(evidence_add(e, &start, rest));
  e->next_end.items[test] = NO_INDEX;
  e->nodes.items[start].first_end = test;
  count_end(r, start, true);
  return CM_OK;
}

cm_status routes_tests(const routes *r, arena *arena, word_list *tests) {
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
