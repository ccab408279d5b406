/* Swapping two levels in place needs reference counts and a table for each variable, which would
   slow every other operation. So sifting works on a copy that has them. */
#include "kernel/logic/sift.h"

#include "base/sort.h"

enum {
  VISITS_IN_A_STEP = 2,
  GROWTH_SHARE = 6, /* a variable turns back once the diagram has grown by one part in this many */
};

typedef struct counted_node {
  uint32_t variable;
  bdd low, high;
  uint32_t next, uses;
} counted_node;

/* The nodes of one variable. */
typedef struct sifted_level {
  index_list buckets;
  size_t size;
} sifted_level;

typedef struct sifter {
  job *job;
  arena *arena;
  size_t variable_count, size;
  uint32_t *variable_at, *level_of;
  sifted_level *layers;
  LIST(counted_node) nodes;
  uint32_t unused; /* a chain of nodes */
  uint64_t visits, most_visits;
} sifter;

static uint32_t *bucket_of(const sifted_level *own, bdd low, bdd high) {
  uint64_t hash = low * 0x9e3779b97f4a7c15 + high * 0xc2b2ae3d27d4eb4f;
  return &own->buckets.items[(hash >> 32) & (own->buckets.count - 1)];
}

static void link_node(sifter *work, uint32_t index) {
  counted_node *node = &work->nodes.items[index];
  sifted_level *own = &work->layers[node->variable];
  uint32_t *bucket = bucket_of(own, node->low, node->high);
  node->next = *bucket;
  *bucket = index;
  own->size++;
}

/* Empties a layer into a chain, and sizes its table for `expected` nodes. */
static cm_status drain_layer(sifter *work, sifted_level *own, size_t expected, uint32_t *chain) {
  *chain = 0;
  for (size_t i = 0; i < own->buckets.count; i++) {
    for (uint32_t index = own->buckets.items[i], next; index; index = next) {
      next = work->nodes.items[index].next;
      work->nodes.items[index].next = *chain;
      *chain = index;
    }
    own->buckets.items[i] = 0;
  }
  work->visits += own->size + 1;
  own->size = 0;
  size_t buckets = 1;
  while (buckets < expected)
    buckets *= 2;
  RESERVE(work->arena, own->buckets, buckets);
  own->buckets.count = buckets;
  return CM_OK;
}

/* The function with these cofactors, with one more use. There must be room for a node. */
static bdd use_branch(sifter *work, uint32_t variable, bdd low, bdd high) {
  counted_node *nodes = work->nodes.items;
  if (low == high) {
    nodes[low / 2].uses++;
    return low;
  }
  bdd negated = low & 1;
  low ^= negated;
  high ^= negated;
  uint32_t index = *bucket_of(&work->layers[variable], low, high);
  while (index && (nodes[index].low != low || nodes[index].high != high))
    index = nodes[index].next;
  if (!index) {
    index = work->unused ? work->unused : (uint32_t)work->nodes.count++;
    work->unused = work->unused ? nodes[index].next : 0;
    nodes[index] = (counted_node){.variable = variable, .low = low, .high = high};
    nodes[low / 2].uses++;
    nodes[high / 2].uses++;
    link_node(work, index);
    work->size++;
  }
  nodes[index].uses++;
  return 2 * index + negated;
}

static bdd cofactor(const sifter *work, bdd f, uint32_t variable, bool value) {
  const counted_node *top = &work->nodes.items[f / 2];
  return top->variable == variable ? (value ? top->high : top->low) ^ (f & 1) : f;
}

/* Rewrites a node that branches on `lower` next, so that it branches on `lower` first. */
static void turn_node(sifter *work, uint32_t index, uint32_t lower) {
  counted_node *node = &work->nodes.items[index], old = *node;
  node->low = use_branch(work, old.variable, cofactor(work, old.low, lower, false),
                         cofactor(work, old.high, lower, false));
  node->high = use_branch(work, old.variable, cofactor(work, old.low, lower, true),
                          cofactor(work, old.high, lower, true));
  node->variable = lower;
  work->nodes.items[old.low / 2].uses--;
  work->nodes.items[old.high / 2].uses--;
  work->visits += 2;
}

/* Links a chain's nodes, and frees those without a use. Their branches always have other uses. */
static void link_or_free(sifter *work, uint32_t chain) {
  counted_node *nodes = work->nodes.items;
  for (uint32_t index = chain, next; index; index = next) {
    next = nodes[index].next;
    if (nodes[index].uses) {
      link_node(work, index);
      continue;
    }
    nodes[nodes[index].low / 2].uses--;
    nodes[nodes[index].high / 2].uses--;
    nodes[index].next = work->unused;
    work->unused = index;
    work->size--;
  }
}

static cm_status swap_with_next(sifter *work, size_t level) {
  uint32_t upper = work->variable_at[level], lower = work->variable_at[level + 1];
  uint32_t chain, turning = 0, below;
  size_t upper_size = work->layers[upper].size, turned = 0;
  work->variable_at[level] = lower;
  work->variable_at[level + 1] = upper;
  work->level_of[lower]--;
  work->level_of[upper]++;
  RESERVE(work->arena, work->nodes, work->nodes.count + 2 * upper_size);
  TRY(drain_layer(work, &work->layers[upper], upper_size, &chain));
  counted_node *nodes = work->nodes.items;
  for (uint32_t index = chain, next; index; index = next) {
    next = nodes[index].next;
    if (nodes[nodes[index].low / 2].variable != lower &&
        nodes[nodes[index].high / 2].variable != lower) {
      link_node(work, index);
      continue;
    }
    nodes[index].next = turning;
    turning = index;
    turned++;
  }
  if (!turned)
    return CM_OK;
  for (uint32_t index = turning; index; index = nodes[index].next)
    turn_node(work, index, lower);
  TRY(drain_layer(work, &work->layers[lower], MAX(work->layers[lower].size, turned), &below));
  link_or_free(work, turning);
  link_or_free(work, below);
  return CM_OK;
}

static cm_status step_towards(sifter *work, uint32_t variable, size_t goal) {
  size_t level = work->level_of[variable];
  TRY(job_poll(work->job));
  return swap_with_next(work, goal < level ? level - 1 : level);
}

static cm_status move_to(sifter *work, uint32_t variable, size_t goal) {
  while (work->level_of[variable] != goal)
    TRY(step_towards(work, variable, goal));
  return CM_OK;
}

static cm_status sift_variable(sifter *work, uint32_t variable) {
  size_t start = work->level_of[variable], best = start, least = work->size;
  size_t bottom = work->variable_count - 1, nearer = 2 * start < bottom ? 0 : bottom;
  const size_t ends[] = {nearer, bottom - nearer};
  for (size_t i = 0; i < COUNT_OF(ends); i++) {
    TRY(move_to(work, variable, start));
    while (work->level_of[variable] != ends[i] && work->size <= least + least / GROWTH_SHARE &&
           work->visits < work->most_visits) {
      TRY(step_towards(work, variable, ends[i]));
      best = work->size < least ? work->level_of[variable] : best;
      least = MIN(least, work->size);
    }
  }
  return move_to(work, variable, best);
}

static cm_status copy_in(sifter *work, const diagram *dd, bdd *functions, size_t count) {
  uint32_t *moved, none;
  NEED(moved = diagram_uses(work->arena, dd, functions, count));
  PUSH(work->arena, work->nodes, (counted_node){.variable = (uint32_t)work->variable_count});
  moved[0] = 0;
  for (size_t index = 1; index < dd->node_count; index++) {
    if (!moved[index])
      continue;
    const diagram_node *old = &dd->nodes[index];
    counted_node copy = {dd->variable_at[old->level], 2 * moved[old->low / 2],
                         2 * moved[old->high / 2] + (old->high & 1), .uses = moved[index]};
    moved[index] = (uint32_t)++work->size;
    PUSH(work->arena, work->nodes, copy);
    work->layers[copy.variable].size++;
  }
  for (sifted_level *own = work->layers; own < work->layers + work->variable_count; own++)
    TRY(drain_layer(work, own, own->size, &none));
  for (uint32_t index = 1; index < work->nodes.count; index++)
    link_node(work, index);
  for (size_t i = 0; i < count; i++)
    functions[i] = 2 * moved[functions[i] / 2] + (functions[i] & 1);
  return CM_OK;
}

static cm_status copy_out(sifter *work, bdd *functions, size_t count, diagram *dd) {
  bdd *copy_of;
  ALLOC(work->arena, copy_of, work->nodes.count);
  for (uint32_t level = (uint32_t)work->variable_count; level-- > 0;) {
    uint32_t chain;
    TRY(drain_layer(work, &work->layers[work->variable_at[level]], 0, &chain));
    for (uint32_t index = chain; index; index = work->nodes.items[index].next) {
      const counted_node *node = &work->nodes.items[index];
      copy_of[index] = diagram_branch(dd, level, copy_of[node->low / 2],
                                      copy_of[node->high / 2] ^ (node->high & 1));
    }
  }
  for (size_t i = 0; i < count; i++)
    functions[i] = copy_of[functions[i] / 2] ^ (functions[i] & 1);
  return dd->status;
}

static int by_falling_size(const void *context, uint32_t a, uint32_t b) {
  const sifted_level *layers = context;
  return (layers[a].size < layers[b].size) - (layers[a].size > layers[b].size);
}

static cm_status sift_all(sifter *work, const diagram *dd, bdd *functions, size_t count,
                          arena *arena, diagram **sifted) {
  size_t variables = work->variable_count;
  uint32_t *queue;
  NEED(work->variable_at = arena_copy(work->arena, dd->variable_at, variables, sizeof(uint32_t)));
  NEED(work->level_of = arena_copy(work->arena, dd->level_of, variables, sizeof(uint32_t)));
  NEED(queue = identity_indexes(work->arena, variables));
  ALLOC(work->arena, work->layers, variables);
  TRY(copy_in(work, dd, functions, count));
  sort_indexes(queue, variables, by_falling_size, work->layers);
  for (size_t i = 0; i < variables && work->layers[queue[i]].size; i++)
    TRY(sift_variable(work, queue[i]));
  TRY(diagram_open(work->job, arena, variables, work->variable_at, UINT64_MAX, sifted));
  return copy_out(work, functions, count, *sifted);
}

cm_status diagram_sift(const diagram *dd, bdd *functions, size_t count, uint64_t *budget,
                       arena *arena, diagram **sifted) {
  sifter work = {.job = dd->job,
                 .arena = arena_child(arena),
                 .variable_count = dd->variable_count,
                 .most_visits = saturating_multiply(*budget, VISITS_IN_A_STEP)};
  NEED(work.arena);
  cm_status status = sift_all(&work, dd, functions, count, arena, sifted);
  *budget -= MIN(*budget, work.visits / VISITS_IN_A_STEP);
  arena_free(work.arena);
  return status;
}
