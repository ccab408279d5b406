/* Finds, in rule order, the tiles that hold valid rules, however far apart they lie.

   A decision diagram of the constraints in declared order leads straight to each. Where that is
   too large, the walk evaluates tile after tile, and lets the solver leap over long gaps. */
#pragma once

#include "kernel/logic/diagram.h"
#include "kernel/logic/solve.h"
#include "kernel/spec/table/tile.h"

typedef struct tile_walk {
  job *job;
  arena *arena;
  const spec *spec;
  size_t high_causes;
  bool *high;     /* the values of the high causes in the current tile */
  bool begun;     /* the current tile has been handed out */
  uint64_t total; /* the valid rules, up to UINT64_MAX, if they were quick to count; else 0 */

  diagram *dd;      /* or NULL */
  bdd *rest;        /* for each depth, the valid rules among those that start like `high` */
  uint64_t *models; /* for each function, from its level down; saturating */

  /* Without a diagram */
  tiling shape;
  tile probe;
  size_t tiles_before_solving; /* the tiles to try before the solver is asked */
  solver *sat;
  wire *assumed;
} tile_walk;

/* `budget` is the diagram's. The walk must stay where it is. */
cm_status tile_walk_open(job *job, arena *arena, const spec *spec, size_t low_causes,
                         uint64_t budget, tile_walk *walk);

/* A budget that grows with the tiles that a diagram could save visiting. */
uint64_t tile_walk_budget(size_t high_causes);

/* Sets `total` however long that takes. May refuse. */
cm_status tile_walk_count(tile_walk *walk);

/* Before the first tile: starts at the one that holds valid rule number `*rank`, from 0, and
   makes that the rule's number among the tile's valid ones. May refuse. */
cm_status tile_walk_seek(tile_walk *walk, uint64_t *rank);

/* Sets `high` to the next tile's; CM_STOP after the last. */
cm_status tile_walk_next(tile_walk *walk);
