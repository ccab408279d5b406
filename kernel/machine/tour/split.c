/* Beasley's "route first, cluster second", in linear time by a sliding minimum. A test takes a
   stretch of the route from one first visit of a goal to a later one, with the shortest ways in
   and out. Stretching either end never shortens it, so the starts that fit form a window. */
#include <assert.h>

#include "kernel/machine/tour/route.h"

typedef struct goal_visit {
  uint32_t position;  /* in the route */
  uint32_t earliest;  /* the first stop of its test there */
  uint32_t start;     /* the first stop of the best test that ends here */
  int64_t lead, cost; /* its way in less its position; the least cost of all stops before it */
} goal_visit;

typedef LIST(goal_visit) goal_visit_list;

static cm_status list_visits(const routing_problem *problem, const route *whole, arena *arena,
                             goal_visit_list *visits) {
  const graph *digraph = problem->digraph;
  bool *reached;
  ALLOC(arena, reached, problem->goal_count);
  for (uint32_t i = 0, earliest = 0; i < whole->count; i++) {
    if (whole->items[i] == ROUTE_RESET) {
      earliest = (uint32_t)visits->count;
      continue;
    }
    const arc *step = &digraph->arcs.items[whole->items[i]];
    if (step->goal == NO_INDEX || reached[step->goal])
      continue;
    reached[step->goal] = true;
    PUSH(arena, *visits,
         (goal_visit){i, earliest, .lead = (int64_t)digraph->nodes.items[step->from].depth - i});
  }
  return CM_OK;
}

static int64_t opening_cost(const goal_visit *start) { return start->cost + start->lead; }

static void choose_starts(const routing_problem *problem, const route *whole,
                          const goal_visit_list *all, uint32_t *window) {
  const graph *digraph = problem->digraph;
  goal_visit *visits = all->items;
  int64_t cost = 0;
  for (uint32_t last = 0, head = 0, tail = 0; last < all->count; last++) {
    goal_visit *end = &visits[last];
    end->cost = cost;
    while (tail > head && opening_cost(&visits[window[tail - 1]]) >= opening_cost(end))
      tail--;
    window[tail++] = last;
    uint32_t to = digraph->arcs.items[whole->items[end->position]].to;
    int64_t closing = (int64_t)end->position + 1 + digraph->nodes.items[to].to_end;
    while (window[head] < end->earliest ||
           visits[window[head]].lead + closing > problem->max_length)
      head++;
    assert(head < tail); /* the graph is trimmed, so a visit fits on its own */
    end->start = window[head];
    cost = opening_cost(&visits[end->start]) + closing + 1;
  }
}

cm_status split_route(routing_problem *problem, const route *whole, arena *arena, route *found) {
  const graph *digraph = problem->digraph;
  goal_visit_list visits = {0};
  uint32_t *window;
  TRY(list_visits(problem, whole, arena, &visits));
  ALLOC(arena, window, visits.count);
  choose_starts(problem, whole, &visits, window);
  for (size_t left = visits.count; left > 0; left = visits.items[left - 1].start) {
    uint32_t last = visits.items[left - 1].position;
    uint32_t first = visits.items[visits.items[left - 1].start].position;
    TRY(append_way_in(arena, digraph, digraph->arcs.items[whole->items[first]].from, found));
    for (uint32_t i = first; i <= last; i++)
      PUSH(arena, *found, whole->items[i]);
    TRY(append_way_out(arena, digraph, digraph->arcs.items[whole->items[last]].to, found));
    PUSH(arena, *found, ROUTE_RESET);
    TRY(route_admit(problem->job, found->count));
  }
  problem->work += 4 * (whole->count + found->count);
  return CM_OK;
}
