#include "kernel/params/full/walk.h"

#include "kernel/params/row_solver.h"

enum { FIRST_STRIDE = 8 }; /* levels that are stepped over at once */

static cell *cell_at(const tree_walk *walk, size_t level) {
  return &walk->row[walk->tree->levels.items[level]];
}

/* Keeps the levels above, and looks for the lowest value from `from` to `end` that has a row. */
static cm_status try_values(tree_walk *walk, size_t level, size_t from, size_t end, bool *found) {
  const row_tree *tree = walk->tree;
  *found = false;
  for (size_t v = from; v < end && !*found; v++) {
    walk->assumed[level] = tree_parameter(tree, level)->values.items[v].holds;
    TRY(solver_solve(walk->sat, walk->assumed, level + 1, found));
  }
  for (size_t below = level; *found && below < tree->levels.count; below++)
    *cell_at(walk, below) = solved_value(walk->sat, tree_parameter(tree, below));
  walk->assumed[level] = tree_parameter(tree, level)->values.items[*cell_at(walk, level)].holds;
  return CM_OK;
}

/* Moves to the first row that agrees with the present one above `level`. */
static cm_status lower_from(tree_walk *walk, size_t level) {
  for (bool lowered; level < walk->depth; level++)
    TRY(try_values(walk, level, 0, *cell_at(walk, level), &lowered));
  return CM_OK;
}

/* Steps back over levels whose values follow from those above. Feature models have thousands of
   them in a row, so the stride doubles. */
static cm_status skip_forced(tree_walk *walk, size_t *end) {
  bool varies = false;
  for (size_t stride = FIRST_STRIDE; stride <= *end && !varies; stride *= 2) {
    size_t first = *end - stride;
    wire kept = walk->assumed[first];
    walk->assumed[first] =
        wire_not(circuit_fold(&walk->model.logic, GATE_AND, walk->assumed + first, stride));
    TRY(solver_solve(walk->sat, walk->assumed, first + 1, &varies));
    walk->assumed[first] = kept;
    if (!varies)
      *end = first;
  }
  return CM_OK;
}

/* Moves to the largest subtree that starts right after the last one. */
static cm_status advance(tree_walk *walk) {
  for (size_t level = walk->depth; level--;) {
    bool found;
    TRY(try_values(walk, level, *cell_at(walk, level) + 1,
                   tree_parameter(walk->tree, level)->values.count, &found));
    if (found) {
      walk->depth = level + 1;
      return CM_OK;
    }
    if (level % FIRST_STRIDE == 0)
      TRY(skip_forced(walk, &level));
  }
  return CM_STOP;
}

/* CM_STOP if there is no valid row. */
static cm_status start_solver(tree_walk *walk) {
  const row_tree *tree = walk->tree;
  ALLOC(walk->arena, walk->row, tree->model->parameters.count);
  ALLOC(walk->arena, walk->assumed, tree->levels.count);
  walk->model = *tree->model;
  TRY(circuit_copy(walk->arena, &tree->model->logic, &walk->model.logic));
  TRY(row_solver_open(walk->job, walk->arena, &walk->model, &walk->sat));
  for (size_t level = 0; level < tree->levels.count; level++)
    solver_prefer(walk->sat, tree_parameter(tree, level)->values.items[0].holds);
  bool found;
  TRY(try_values(walk, 0, 0, tree_parameter(tree, 0)->values.count, &found));
  return found ? CM_OK : CM_STOP;
}

/* Leaves a quarter of the levels that were below the root. */
static cm_status deepen(tree_walk *walk) {
  size_t depth = walk->depth;
  if (!walk->sat)
    TRY(start_solver(walk));
  walk->depth = walk->deepest - (walk->deepest - depth) / 4;
  return lower_from(walk, depth);
}

cm_status walk_next(tree_walk *walk, arena *arena, subtree *next) {
  if (walk->started)
    TRY(advance(walk));
  walk->started = true;
  for (;;) {
    bool last_try = walk->depth == walk->deepest;
    cm_status status = subtree_open(walk->job, arena, walk->tree, walk->depth, walk->row,
                                    last_try ? UINT64_MAX : walk->budget, next);
    if (status != CM_OVER_LIMIT)
      return status;
    if (last_try)
      return CM_NO_MEMORY;
    arena_clear(arena);
    TRY(deepen(walk));
  }
}
