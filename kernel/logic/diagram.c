/* The node store and the operations: Brace, Rudell and Bryant's scheme, on a stack of our own. */
#include "kernel/logic/diagram.h"

#include "base/sort.h"

enum { FIRST_CAPACITY = 1 << 10, MOST_NODES = 1 << 30, POLL_STEPS = 1 << 16 };

#define PENDING UINT32_MAX

typedef enum bdd_operator { OPERATION_AND, OPERATION_XOR } bdd_operator;

/* A remembered result. The operands of an AND rise and those of an XOR fall. */
typedef struct diagram_memo {
  bdd f, g, result;
} memo;

/* An operation that waits for those on its cofactors. */
typedef struct diagram_frame {
  bdd f, g, f_high, g_high, low;
  uint32_t level;
  bool negated;
} frame;

static inline size_t slot_of(size_t slots, uint64_t a, uint64_t b) {
  return ((a * 0x9e3779b97f4a7c15 + b * 0xc2b2ae3d27d4eb4f) >> 32) & (slots - 1);
}

static inline uint32_t *bucket_of(const diagram *dd, uint32_t level, bdd low, bdd high) {
  return &dd->buckets[slot_of(dd->capacity, low + ((uint64_t)level << 24), high)];
}

static inline size_t memo_count(size_t capacity) { return capacity / 2; }

static inline memo *memo_of(const diagram *dd, bdd f, bdd g) {
  return &dd->memos[slot_of(memo_count(dd->capacity), f, g)];
}

/* Leaves the diagram as it was if there is no room. */
static cm_status resize(diagram *dd, size_t capacity) {
  arena *tables = arena_child(dd->arena);
  NEED(tables);
  uint32_t *buckets = arena_alloc(tables, capacity, sizeof *buckets);
  memo *memos = arena_alloc(tables, memo_count(capacity), sizeof *memos);
  diagram_node *nodes = NULL;
  if (buckets && memos)
    nodes = arena_resize(dd->arena, dd->nodes, dd->capacity, capacity, sizeof *nodes);
  if (!nodes) {
    arena_free(tables);
    return CM_NO_MEMORY;
  }
  arena_free(dd->tables);
  dd->tables = tables;
  dd->nodes = nodes;
  dd->buckets = buckets;
  dd->memos = memos;
  dd->capacity = capacity;
  for (uint32_t index = 1; index < dd->node_count; index++) {
    uint32_t *bucket = bucket_of(dd, nodes[index].level, nodes[index].low, nodes[index].high);
    nodes[index].next = *bucket;
    *bucket = index;
  }
  return CM_OK;
}

cm_status diagram_open(job *job, arena *arena, size_t variable_count, const uint32_t *order,
                       uint64_t budget, diagram **opened) {
  diagram *dd;
  ALLOC(arena, dd, 1);
  *dd = (diagram){.job = job, .arena = arena, .variable_count = variable_count, .budget = budget};
  NEED(dd->variable_at = order ? arena_copy(arena, order, variable_count, sizeof *order)
                               : identity_indexes(arena, variable_count));
  ALLOC(arena, dd->level_of, variable_count);
  for (uint32_t level = 0; level < variable_count; level++)
    dd->level_of[dd->variable_at[level]] = level;
  ALLOC(arena, dd->stack, variable_count + 1);
  TRY(resize(dd, FIRST_CAPACITY));
  dd->nodes[dd->node_count++].level = (uint32_t)variable_count;
  *opened = dd;
  return CM_OK;
}

static inline bdd find_or_add(diagram *dd, uint32_t level, bdd low, bdd high) {
  if (low == high)
    return low;
  bdd negated = low & 1;
  low ^= negated;
  high ^= negated;
  uint32_t *bucket = bucket_of(dd, level, low, high);
  for (uint32_t index = *bucket; index; index = dd->nodes[index].next) {
    const diagram_node *node = &dd->nodes[index];
    if (node->low == low && node->high == high && node->level == level)
      return 2 * index + negated;
  }
  if (dd->node_count == dd->capacity) {
    dd->status = dd->capacity == MOST_NODES ? CM_NO_MEMORY : resize(dd, 2 * dd->capacity);
    if (dd->status != CM_OK)
      return BDD_FALSE;
    bucket = bucket_of(dd, level, low, high);
  }
  dd->nodes[dd->node_count] = (diagram_node){level, low, high, *bucket};
  *bucket = (uint32_t)dd->node_count++;
  return 2 * *bucket + negated;
}

static inline bool take_step(diagram *dd) {
  if (dd->status != CM_OK)
    return false;
  if (dd->budget == 0)
    dd->status = CM_OVER_LIMIT;
  else if (--dd->budget % POLL_STEPS == 0)
    dd->status = job_poll(dd->job);
  return dd->status == CM_OK;
}

bdd diagram_branch(diagram *dd, uint32_t level, bdd low, bdd high) {
  return take_step(dd) ? find_or_add(dd, level, low, high) : BDD_FALSE;
}

bdd diagram_variable(diagram *dd, size_t variable) {
  return diagram_branch(dd, dd->level_of[variable], BDD_FALSE, BDD_TRUE);
}

/* The result, if it is trivial or remembered. Else PENDING, and the frame is ready to descend. */
static inline bdd begin(const diagram *dd, bdd_operator op, bdd f, bdd g, frame *call) {
  bool negated = op == OPERATION_XOR && ((f ^ g) & 1);
  if (op == OPERATION_XOR) {
    bdd larger = MAX(f, g) & ~1U;
    g = MIN(f, g) & ~1U;
    f = larger;
    if (g == BDD_FALSE || f == g)
      return f ^ g ^ negated;
  } else {
    bdd smaller = MIN(f, g);
    g = MAX(f, g);
    f = smaller;
    if (f == BDD_FALSE || f == bdd_not(g))
      return BDD_FALSE;
    if (f == BDD_TRUE || f == g)
      return g;
  }
  const memo *known = memo_of(dd, f, g);
  uint32_t level = MIN(diagram_level(dd, f), diagram_level(dd, g));
  if (known->f == f && known->g == g)
    return known->result ^ negated;
  *call = (frame){f,
                  g,
                  diagram_cofactor(dd, f, level, true),
                  diagram_cofactor(dd, g, level, true),
                  PENDING,
                  level,
                  negated};
  return PENDING;
}

/* With `probing`, an AND makes no nodes, and gives BDD_TRUE as soon as it cannot be false. */
static inline __attribute__((always_inline)) bdd apply(diagram *dd, bdd_operator op, bool probing,
                                                       bdd f, bdd g) {
  frame *top = dd->stack;
  while (dd->status == CM_OK) {
    bdd result = begin(dd, op, f, g, top);
    if (result == PENDING) {
      take_step(dd);
      f = diagram_cofactor(dd, top->f, top->level, false);
      g = diagram_cofactor(dd, top->g, top->level, false);
      top++;
      continue;
    }
    if (probing && result != BDD_FALSE)
      return BDD_TRUE;
    while (top > dd->stack && top[-1].low != PENDING) {
      top--;
      result = find_or_add(dd, top->level, top->low, result);
      if (dd->status != CM_OK)
        return BDD_FALSE;
      *memo_of(dd, top->f, top->g) = (memo){top->f, top->g, result};
      result ^= top->negated;
    }
    if (top == dd->stack)
      return result;
    top[-1].low = result;
    f = top[-1].f_high;
    g = top[-1].g_high;
  }
  return BDD_FALSE;
}

bdd diagram_and(diagram *dd, bdd f, bdd g) { return apply(dd, OPERATION_AND, false, f, g); }
bdd diagram_xor(diagram *dd, bdd f, bdd g) { return apply(dd, OPERATION_XOR, false, f, g); }
bool diagram_meets(diagram *dd, bdd f, bdd g) { return apply(dd, OPERATION_AND, true, f, g); }
