/* Beasley's "route first, cluster second", in linear time by a sliding minimum. A test takes a
   stretch of the route from one first visit of a goal to a later one, with the shortest ways in
   and out. Stretching either end never shortens it, so the starts that fit form a window. */
#include "kernel/machine/tour/route.h"

typedef struct stop {
  uint32_t position;  /* in the route */
  uint32_t earliest;  /* the first stop of its test there */
  uint32_t start;     /* the first stop of the best test that ends here */
  int64_t lead, cost; /* its way in less its position; the least cost of all stops before it */
} stop;

typedef LIST(stop) stop_list;

static cm_status list_stops(const errand *task, const route *whole, arena *arena,
                            stop_list *stops) {
  const graph *places = task->places;
  bool *reached;
  ALLOC(arena, reached, task->goal_count);
  for (uint32_t i = 0, earliest = 0; i < whole->count; i++) {
    if (whole->items[i] == ROUTE_RESET) {
      earliest = (uint32_t)stops->count;
      continue;
    }
    const arc *step = &places->arcs.items[whole->items[i]];
    if (step->goal == NO_INDEX || reached[step->goal])
      continue;
    reached[step->goal] = true;
    PUSH(arena, *stops,
         (stop){i, earliest, .lead = (int64_t)places->nodes.items[step->from].depth - i});
  }
  return CM_OK;
}

static int64_t opening_cost(const stop *start) { return start->cost + start->lead; }

static void choose_starts(const errand *task, const route *whole, const stop_list *all,
                          uint32_t *window) {
  const graph *places = task->places;
  stop *stops = all->items;
  int64_t cost = 0;
  for (uint32_t last = 0, head = 0, tail = 0; last < all->count; last++) {
    stop *end = &stops[last];
    end->cost = cost;
    while (tail > head && opening_cost(&stops[window[tail - 1]]) >= opening_cost(end))
      tail--;
    window[tail++] = last;
    uint32_t to = places->arcs.items[whole->items[end->position]].to;
    int64_t closing = (int64_t)end->position + 1 + places->nodes.items[to].to_end;
    while (window[head] < end->earliest || stops[window[head]].lead + closing > task->max_length)
      head++;
    end->start = window[head];
    cost = opening_cost(&stops[end->start]) + closing + 1;
  }
}

cm_status split_route(errand *task, const route *whole, arena *arena, route *found) {
  const graph *places = task->places;
  stop_list stops = {0};
  uint32_t *window;
  TRY(list_stops(task, whole, arena, &stops));
  ALLOC(arena, window, stops.count);
  choose_starts(task, whole, &stops, window);
  for (size_t left = stops.count; left > 0; left = stops.items[left - 1].start) {
    uint32_t last = stops.items[left - 1].position;
    uint32_t first = stops.items[stops.items[left - 1].start].position;
    TRY(append_way_in(arena, places, places->arcs.items[whole->items[first]].from, found));
    for (uint32_t i = first; i <= last; i++)
      PUSH(arena, *found, whole->items[i]);
    TRY(append_way_out(arena, places, places->arcs.items[whole->items[last]].to, found));
    PUSH(arena, *found, ROUTE_RESET);
    TRY(route_admit(task->job, found->count));
  }
  task->work += 4 * (whole->count + found->count);
  return CM_OK;
}
