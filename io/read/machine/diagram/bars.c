/* Forks and joins. People seldom draw the regions that a fork's branches run in, so those are
   worked out. An arrow into a join leads to a state of its own, which waits for the others. */
#include "io/read/machine/diagram/drawing.h"

#include "base/limits.h"

enum { LIMIT_BARS = 1000 };

static const uint32_t SHARED = UINT32_MAX; /* reached by several branches */

static uint32_t parent_of(const state_drawing *drawing, uint32_t node) {
  return drawing->chart.states.items[node].parent;
}

/* The node, or the state around it, that lies right in `outer`; NO_INDEX if it is not inside. */
static uint32_t lifted(const state_drawing *drawing, uint32_t node, uint32_t outer) {
  while (node != NO_INDEX && parent_of(drawing, node) != outer)
    node = parent_of(drawing, node);
  return node;
}

static uint32_t common_ancestor(const state_drawing *drawing, uint32_t a, uint32_t b) {
  uint32_t outer = parent_of(drawing, a);
  while (lifted(drawing, b, outer) == NO_INDEX)
    outer = parent_of(drawing, outer);
  return outer;
}

/* The region of `a`, if `b` is in another of the same state; else NO_INDEX. */
static uint32_t region_beside(const state_drawing *drawing, uint32_t a, uint32_t b) {
  uint32_t outer = common_ancestor(drawing, a, b), own = lifted(drawing, a, outer);
  bool apart = own != lifted(drawing, b, outer) && drawing->nodes.items[own].role == ROLE_REGION;
  return apart ? own : NO_INDEX;
}

static uint32_t end_of(const state_drawing *drawing, const index_list *arrows, size_t place,
                       bool target) {
  const drawn_arrow *arrow = &drawing->arrows.items[arrows->items[place]];
  return target ? arrow->to : arrow->from;
}

static bool are_apart(const state_drawing *drawing, const index_list *arrows, bool targets) {
  for (size_t i = 0; i < arrows->count; i++)
    for (size_t k = 0; k < i; k++)
      if (region_beside(drawing, end_of(drawing, arrows, i, targets),
                        end_of(drawing, arrows, k, targets)) == NO_INDEX)
        return false;
  return true;
}

/* ---- Regions for a fork -------------------------------------------------------------------- */

typedef struct branch_search {
  state_drawing *drawing;
  uint32_t fork, region;
  uint32_t *lifts;    /* for each node, as `lifted` gives it for the region */
  uint32_t *branches; /* for each node right in the region: 0, the branch from 1, or SHARED */
} branch_search;

static bool reach(branch_search *search, uint32_t node, uint32_t branch) {
  if (node == NO_INDEX || node == search->fork)
    return false;
  uint32_t *own = &search->branches[node], before = *own;
  *own = !before || before == branch ? branch : SHARED;
  return *own != before;
}

/* Passes the branches on along the arrows. What is entered from outside belongs to none. */
static cm_status spread_branches(branch_search *search) {
  const state_drawing *drawing = search->drawing;
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t i = 0; i < drawing->arrows.count; i++) {
      const drawn_arrow *arrow = &drawing->arrows.items[i];
      uint32_t from = search->lifts[arrow->from];
      bool outside = from == NO_INDEX || drawing->nodes.items[from].role == ROLE_INITIAL;
      uint32_t branch = outside ? SHARED : search->branches[from];
      if (branch && arrow->to != NO_INDEX)
        changed |= reach(search, search->lifts[arrow->to], branch);
    }
    TRY(job_poll(drawing->job));
  }
  return CM_OK;
}

static cm_status make_regions(const branch_search *search, size_t count, size_t nodes) {
  state_drawing *drawing = search->drawing;
  location where = drawing->chart.states.items[search->fork].where;
  uint32_t owner, region;
  TRY(drawing_add_node(drawing, NULL, ROLE_STATE, search->region, where, &owner));
  for (size_t branch = 0; branch < count; branch++)
    TRY(drawing_add_node(drawing, NULL, ROLE_REGION, owner, where, &region));
  for (size_t node = 0; node < nodes; node++)
    if (search->branches[node] && search->branches[node] != SHARED &&
        drawing->nodes.items[node].role != ROLE_FINAL)
      drawing->chart.states.items[node].parent = owner + search->branches[node];
  return CM_OK;
}

static cm_status settle_fork(state_drawing *drawing, uint32_t fork) {
  const index_list *arrows = &drawing->nodes.items[fork].ways_out;
  size_t nodes = drawing->nodes.count;
  arena *scratch = arena_child(drawing->scratch);
  branch_search search = {drawing, fork,
                          .region = parent_of(drawing, end_of(drawing, arrows, 0, true))};
  NEED(scratch);
  ALLOC(scratch, search.lifts, nodes);
  ALLOC(scratch, search.branches, nodes);
  for (uint32_t node = 0; node < nodes; node++)
    search.lifts[node] = lifted(drawing, node, search.region);
  for (uint32_t i = 0; i < arrows->count; i++)
    reach(&search, search.lifts[end_of(drawing, arrows, i, true)], i + 1);
  /* The fork's own arrows are no way in from outside. */
  search.lifts[fork] = fork;
  TRY(spread_branches(&search));
  for (uint32_t i = 0; i < arrows->count; i++) {
    uint32_t target = end_of(drawing, arrows, i, true), first = search.lifts[target];
    if (first == NO_INDEX || search.branches[first] != i + 1 ||
        drawing->nodes.items[first].role == ROLE_FINAL)
      return invalid(drawing->job, drawing->arrows.items[arrows->items[i]].where,
                     "the branches of the fork '%s' cannot be told apart at '%s'; draw them as the "
                     "regions of a state, with -- between them",
                     chart_state_title(&drawing->chart, fork),
                     chart_state_title(&drawing->chart, target));
  }
  TRY(make_regions(&search, arrows->count, nodes));
  arena_free(scratch);
  return CM_OK;
}

/* ---- Joins --------------------------------------------------------------------------------- */

/* Its arrows are bent into states that wait, which stay its `ways_in`. */
static cm_status settle_join(state_drawing *drawing, uint32_t join) {
  index_list arrows = drawing->nodes.items[join].ways_in;
  for (size_t i = 0; i < arrows.count; i++) {
    drawn_arrow *arrow = &drawing->arrows.items[arrows.items[i]];
    uint32_t region = NO_INDEX;
    for (size_t k = 0; k < arrows.count; k++) {
      uint32_t beside =
          k == i ? NO_INDEX
                 : region_beside(drawing, arrow->from, end_of(drawing, &arrows, k, false));
      if (beside != NO_INDEX && (region == NO_INDEX || lifted(drawing, beside, region) != NO_INDEX))
        region = beside;
    }
    if (region == NO_INDEX)
      return invalid(drawing->job, arrow->where,
                     "'%s' is in no region beside the other states that the join '%s' waits for",
                     chart_state_title(&drawing->chart, arrow->from),
                     chart_state_title(&drawing->chart, join));
    /* Several arrows from one region are its alternatives. */
    size_t first = 0;
    while (first < i && parent_of(drawing, end_of(drawing, &arrows, first, true)) != region)
      first++;
    const char *name =
        text_format(drawing->scratch, "%s done", chart_state_title(&drawing->chart, arrow->from));
    NEED(name);
    if (first < i)
      arrow->to = end_of(drawing, &arrows, first, true);
    else
      TRY(drawing_add_node(drawing, name, ROLE_STATE, region, arrow->where, &arrow->to));
  }
  return CM_OK;
}

static bool joins_regions(const state_drawing *drawing, const index_list *arrows) {
  for (size_t i = 1; i < arrows->count; i++)
    if (region_beside(drawing, end_of(drawing, arrows, 0, false),
                      end_of(drawing, arrows, i, false)) != NO_INDEX)
      return true;
  return false;
}

cm_status settle_bars(state_drawing *drawing) {
  size_t count = drawing->nodes.count, ways = 0;
  for (uint32_t bar = 0; bar < count; bar++) {
    const drawn_node *node = &drawing->nodes.items[bar];
    if (node->role == ROLE_BAR && (ways += node->ways_in.count + node->ways_out.count) > LIMIT_BARS)
      return refuse(drawing->job, drawing->chart.states.items[bar].where,
                    "a diagram's forks and joins have at most %s arrows; split it",
                    grouped(LIMIT_BARS).text);
    if (node->role == ROLE_BAR && !are_apart(drawing, &node->ways_out, true))
      TRY(settle_fork(drawing, bar));
  }
  for (uint32_t bar = 0; bar < count; bar++)
    if (drawing->nodes.items[bar].role == ROLE_BAR &&
        joins_regions(drawing, &drawing->nodes.items[bar].ways_in))
      TRY(settle_join(drawing, bar));
  return CM_OK;
}

/* ---- Transitions --------------------------------------------------------------------------- */

static cm_status add_join_transition(state_drawing *drawing, uint32_t join) {
  statechart *chart = &drawing->chart;
  const index_list *arrows = &drawing->nodes.items[join].ways_in;
  chart_transition all = {end_of(drawing, arrows, 0, true), NO_INDEX,
                          .arrow = (uint32_t)chart->transitions.count};
  chart_guard *guards;
  ALLOC(chart->arena, guards, arrows->count + 1);
  guards[0] = (chart_guard){GUARD_AND, .first = guards + 1};
  for (size_t i = 1; i <= arrows->count; i++)
    guards[i] = (chart_guard){GUARD_ACTIVE, .state = end_of(drawing, arrows, i - 1, true),
                              .next = i < arrows->count ? guards + i + 1 : NULL};
  all.guard = guards;
  PUSH(chart->arena, all.targets, join);
  return statechart_add_transition(drawing->job, chart, all);
}

cm_status add_bar_transitions(state_drawing *drawing, uint32_t bar) {
  statechart *chart = &drawing->chart;
  const drawn_node *node = &drawing->nodes.items[bar];
  chart_transition fork = {bar, NO_INDEX, .arrow = (uint32_t)chart->transitions.count,
                           .where = chart->states.items[bar].where};
  for (size_t i = 0; i < node->ways_out.count && node->ways_out.count > 1; i++) {
    const drawn_arrow *arrow = &drawing->arrows.items[node->ways_out.items[i]];
    if (*arrow->label.event || *arrow->label.guard)
      return invalid(drawing->job, arrow->where,
                     "the fork '%s' takes all its arrows at once, so they have no event or guard; "
                     "remove this one's, or make it a <<choice>>",
                     chart_state_title(chart, bar));
    PUSH(chart->arena, fork.targets, arrow->to);
    TRY(read_statements_of_label(drawing->formulas, chart, arrow->label.action, arrow->where,
                                 ACTION_SHOWN, &fork.actions));
  }
  if (fork.targets.count)
    TRY(statechart_add_transition(drawing->job, chart, fork));
  bool waits = node->ways_in.count && end_of(drawing, &node->ways_in, 0, true) != bar;
  return waits ? add_join_transition(drawing, bar) : CM_OK;
}
