/* Reduced ordered binary decision diagrams (Bryant), with complement edges and a work budget.

   A diagram serves one thread at a time. Its functions stay valid as long as its arena. Once an
   operation fails the rest give BDD_FALSE, so check `status` before trusting a result. */
#pragma once

#include "base/natural.h"
#include "model/circuit.h"

/* A boolean function: 2 * node + negated. Equal functions are equal numbers. */
typedef uint32_t bdd;

enum { BDD_FALSE = 0, BDD_TRUE = 1 };

typedef struct diagram_node {
  uint32_t level; /* from 0 at the top; the constants lie at `variable_count` */
  bdd low, high;  /* `low` is never negated */
  uint32_t next;  /* in its bucket */
} diagram_node;

typedef struct diagram {
  job *job;
  arena *arena;
  size_t variable_count;
  uint32_t *variable_at, *level_of;
  /* The steps that operations may still take, each about 50 ns and at most one node. The caller
     may change it. */
  uint64_t budget;
  /* CM_OVER_LIMIT, without a message, once the budget is spent; or CM_NO_MEMORY or CM_CANCELLED.
     Earlier results stay good, so a caller may raise the budget, reset this and go on. */
  cm_status status;
  diagram_node *nodes; /* a node comes after its branches */
  size_t node_count, capacity;
  arena *tables; /* holds these two, which are remade as the nodes grow */
  uint32_t *buckets;
  struct diagram_memo *memos;
  struct diagram_frame *stack;
} diagram;

/* `order` lists the variables from the top down; NULL for 0, 1, ... */
cm_status diagram_open(job *job, arena *arena, size_t variable_count, const uint32_t *order,
                       uint64_t budget, diagram **opened);

static inline bdd bdd_not(bdd f) { return f ^ 1; }
static inline bool bdd_is_constant(bdd f) { return f <= BDD_TRUE; }
static inline uint32_t diagram_level(const diagram *dd, bdd f) { return dd->nodes[f / 2].level; }

/* `f` with the variable of `level` set. That level must be f's own, or above it. */
static inline bdd diagram_cofactor(const diagram *dd, bdd f, uint32_t level, bool value) {
  const diagram_node *top = &dd->nodes[f / 2];
  return top->level == level ? (value ? top->high : top->low) ^ (f & 1) : f;
}

/* The function with these cofactors, which must both lie below `level`. */
bdd diagram_branch(diagram *dd, uint32_t level, bdd low, bdd high);

bdd diagram_variable(diagram *dd, size_t variable);
bdd diagram_and(diagram *dd, bdd f, bdd g);
bdd diagram_xor(diagram *dd, bdd f, bdd g);

static inline bdd diagram_or(diagram *dd, bdd f, bdd g) {
  bdd neither = diagram_and(dd, bdd_not(f), bdd_not(g));
  return dd->status == CM_OK ? bdd_not(neither) : BDD_FALSE;
}

/* Whether the two can hold together. Makes no nodes. */
bool diagram_meets(diagram *dd, bdd f, bdd g);

/* For each node, how many of the functions, and of the nodes that they need, lead straight to it.
   NULL when out of memory. */
uint32_t *diagram_uses(arena *arena, const diagram *dd, const bdd *functions, size_t count);

/* For each function, the assignments of all variables that satisfy it. Starts from zeroed
   `counts`, which grow in `arena`. */
cm_status diagram_count(const diagram *dd, const bdd *functions, size_t count, arena *arena,
                        natural *counts);

/* Builds the function of each wire. The circuit's input i is variable i. */
cm_status diagram_add_wires(diagram *dd, const circuit *logic, const wire *wires, size_t count,
                            bdd *functions);

/* As diagram_open and diagram_add_wires, in a variable order that it finds itself. All its
   attempts together stay within `budget`, of which the diagram keeps the rest; else it gives
   CM_OVER_LIMIT, without a message. */
cm_status diagram_build(job *job, arena *arena, const circuit *logic, const wire *wires,
                        size_t count, uint64_t budget, diagram **built, bdd *functions);
