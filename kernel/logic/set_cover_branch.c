/* Branch and bound with a Lagrangian bound, after Beasley. Each uncovered element has a price,
   tuned by subgradient steps. Whatever the prices, a cover costs at least what they add up to,
   less the amounts by which sets are worth more than their costs. */
#include "kernel/logic/set_cover_core.h"

enum {
  ROOT_STEPS = 400, /* subgradient steps at the root */
  NODE_STEPS = 12,  /* and at any other node */
  ROOT_STALL = 12,  /* steps without a higher bound, after which the pace halves */
  NODE_STALL = 3,
};

/* Far above the rounding errors of a bound. */
static double margin(const cover_core *core) { return 1e-6 + 1e-11 * (double)core->best_cost; }

typedef enum set_state { SET_OPEN, SET_TAKEN, SET_BARRED } set_state;

typedef struct branch_decision {
  uint32_t set;
  bool forced; /* the other way needs no trying */
} branch_decision;

typedef struct branch_and_bound {
  cover_core *core;
  uint64_t until;
  uint8_t *state;
  uint32_t *times_covered;
  branch_decision *trail;
  size_t depth;
  int64_t spent;                   /* on the taken sets */
  index_list open_sets, uncovered; /* at this node */
  double *price;
  double *cost;   /* of an open set: its own less the prices of its uncovered elements */
  int32_t *slope; /* of the bound, as an element's price rises */
} branch_and_bound;

static void count_covered(branch_and_bound *node, uint32_t set, int change) {
  index_list elements = node->core->elements_of[set];
  for (size_t i = 0; i < elements.count; i++)
    node->times_covered[elements.items[i]] += change;
  node->spent += change * (int64_t)cost_in(node->core->costs, set);
}

static void decide(branch_and_bound *node, uint32_t set, set_state state, bool forced) {
  node->trail[node->depth++] = (branch_decision){set, forced};
  node->state[set] = (uint8_t)state;
  if (state == SET_TAKEN)
    count_covered(node, set, 1);
}

/* Moves to the next untried branch; false if there is none. */
static bool backtrack(branch_and_bound *node) {
  while (node->depth > 0) {
    branch_decision last = node->trail[--node->depth];
    if (node->state[last.set] == SET_TAKEN)
      count_covered(node, last.set, -1);
    node->state[last.set] = SET_OPEN;
    if (!last.forced) {
      decide(node, last.set, SET_BARRED, true);
      return true;
    }
  }
  return false;
}

static void list_open(branch_and_bound *node) {
  node->open_sets.count = node->uncovered.count = 0;
  for (uint32_t set = 0; set < node->core->set_count; set++)
    if (node->state[set] == SET_OPEN)
      node->open_sets.items[node->open_sets.count++] = set;
  for (uint32_t element = 0; element < node->core->element_count; element++)
    if (node->times_covered[element] == 0)
      node->uncovered.items[node->uncovered.count++] = element;
    else
      node->price[element] = 0;
  node->core->work += 2 * (node->core->set_count + node->core->element_count);
}

/* The bound that the prices give. Sets the costs and the slopes. */
static double priced_bound(branch_and_bound *node) {
  double bound = (double)node->spent;
  for (size_t i = 0; i < node->uncovered.count; i++) {
    bound += node->price[node->uncovered.items[i]];
    node->slope[node->uncovered.items[i]] = 1;
  }
  for (size_t i = 0; i < node->open_sets.count; i++) {
    uint32_t set = node->open_sets.items[i];
    index_list elements = node->core->elements_of[set];
    double cost = (double)cost_in(node->core->costs, set);
    for (size_t k = 0; k < elements.count; k++)
      cost -= node->price[elements.items[k]];
    node->cost[set] = cost;
    node->core->work += elements.count + 4;
    if (cost >= 0)
      continue;
    bound += cost;
    for (size_t k = 0; k < elements.count; k++)
      node->slope[elements.items[k]]--;
  }
  return bound;
}

/* Moves the prices up the slopes, far enough to gain `rise` if the slopes held. */
static void adjust_prices(branch_and_bound *node, double rise) {
  double norm = 0;
  for (size_t i = 0; i < node->uncovered.count; i++) {
    uint32_t element = node->uncovered.items[i];
    double slope = node->slope[element];
    norm += slope > 0 || node->price[element] > 0 ? slope * slope : 0;
  }
  for (size_t i = 0; i < node->uncovered.count && norm > 0; i++) {
    uint32_t element = node->uncovered.items[i];
    node->price[element] = MAX(0, node->price[element] + rise * node->slope[element] / norm);
  }
  node->core->work += 4 * node->uncovered.count;
}

static bool rules_out_better(const branch_and_bound *node, double bound) {
  return bound > (double)node->core->best_cost - 1 + margin(node->core);
}

static double tune_prices(branch_and_bound *node) {
  size_t steps = node->depth == 0 ? ROOT_STEPS : NODE_STEPS, stalled = 0;
  double bound = priced_bound(node), highest = bound, pace = 1;
  while (steps-- > 0 && !rules_out_better(node, bound) && node->core->work < node->until) {
    adjust_prices(node, pace * ((double)node->core->best_cost - bound));
    bound = priced_bound(node);
    stalled = bound > highest ? 0 : stalled + 1;
    highest = MAX(highest, bound);
    if (stalled == (node->depth == 0 ? ROOT_STALL : NODE_STALL)) {
      pace /= 2;
      stalled = 0;
    }
  }
  if (node->depth == 0)
    node->core->bound =
        MAX(node->core->bound, (uint64_t)(MAX(highest, 0) + 1 - margin(node->core)));
  return bound;
}

/* Takes the cheapest set of the element that has the fewest left. False if that has none. */
static bool branch(branch_and_bound *node) {
  size_t fewest = SIZE_MAX;
  uint32_t choice = NO_INDEX;
  for (size_t i = 0; i < node->uncovered.count && fewest > 0; i++) {
    index_list sets = node->core->sets_of[node->uncovered.items[i]];
    size_t open = 0;
    uint32_t cheapest = NO_INDEX;
    for (size_t k = 0; k < sets.count && open < fewest; k++) {
      uint32_t set = sets.items[k];
      if (node->state[set] == SET_OPEN && (open++ == 0 || node->cost[set] < node->cost[cheapest]))
        cheapest = set;
    }
    node->core->work += sets.count;
    if (open < fewest) {
      fewest = open;
      choice = cheapest;
    }
  }
  if (choice != NO_INDEX)
    decide(node, choice, SET_TAKEN, fewest == 1);
  return choice != NO_INDEX;
}

/* Keeps the taken sets, which cover everything, less those that later ones made needless. */
static void record_cover(branch_and_bound *node) {
  index_list *best = &node->core->best;
  best->count = 0;
  for (size_t i = 0; i < node->depth; i++) {
    uint32_t set = node->trail[i].set;
    if (node->state[set] != SET_TAKEN)
      continue;
    index_list elements = node->core->elements_of[set];
    bool needed = false;
    for (size_t k = 0; k < elements.count; k++)
      needed |= node->times_covered[elements.items[k]] == 1;
    if (needed)
      best->items[best->count++] = set;
    else
      count_covered(node, set, -1);
  }
  node->core->best_cost = (uint64_t)node->spent;
  for (size_t i = 0; i < best->count; i++)
    count_covered(node, best->items[i], -1);
  for (size_t i = 0; i < node->depth; i++)
    if (node->state[node->trail[i].set] == SET_TAKEN)
      count_covered(node, node->trail[i].set, 1);
}

/* Goes one level down; false if no better cover lies there. */
static bool descend(branch_and_bound *node) {
  if ((uint64_t)node->spent >= node->core->best_cost)
    return false;
  list_open(node);
  if (node->uncovered.count == 0) {
    record_cover(node);
    return false;
  }
  double bound = tune_prices(node);
  if (rules_out_better(node, bound))
    return false;
  for (size_t i = 0; i < node->open_sets.count; i++)
    if (rules_out_better(node, bound + node->cost[node->open_sets.items[i]]))
      decide(node, node->open_sets.items[i], SET_BARRED, true);
  return branch(node);
}

cm_status cover_branch(arena *arena, cover_core *core, uint64_t until) {
  branch_and_bound node = {.core = core, .until = until};
  ALLOC(arena, node.state, core->set_count);
  ALLOC(arena, node.trail, core->set_count);
  ALLOC(arena, node.open_sets.items, core->set_count);
  ALLOC(arena, node.cost, core->set_count);
  ALLOC(arena, node.times_covered, core->element_count);
  ALLOC(arena, node.uncovered.items, core->element_count);
  ALLOC(arena, node.price, core->element_count);
  ALLOC(arena, node.slope, core->element_count);
  while (core->work < until && !core_is_solved(core)) {
    TRY(job_poll(core->job));
    if (!descend(&node) && !backtrack(&node))
      core->bound = core->best_cost;
  }
  return CM_OK;
}
