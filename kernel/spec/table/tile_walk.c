#include "kernel/spec/table/tile_walk.h"

#include "kernel/spec/count/count.h"

enum {
  BUDGET_LEAST = 1 << 14,
  BUDGET_DOUBLINGS = 6,
  /* Evaluating this many tiles takes about as long as solving for the next. */
  MOST_TILES_BEFORE_SOLVING = 256,
};

/* Steps the first `*depth` values to the next in rule order, and cuts `depth` after the one that
   became true. False after the last. */
static bool step_prefix(bool *high, size_t *depth) {
  while (*depth && high[*depth - 1])
    --*depth;
  return *depth && (high[*depth - 1] = true);
}

/* ---- With a diagram ---- */

static uint64_t models_from(const tile_walk *walk, bdd f, size_t level) {
  size_t idle = diagram_level(walk->dd, f) - level;
  return saturating_multiply(walk->models[f], idle < WORD_BITS ? UINT64_C(1) << idle : UINT64_MAX);
}

static cm_status count_node_models(tile_walk *walk) {
  const diagram *dd = walk->dd;
  ALLOC(walk->arena, walk->models, 2 * dd->node_count);
  walk->models[BDD_TRUE] = 1;
  for (bdd f = BDD_TRUE + 1; f < 2 * dd->node_count; f++) {
    uint32_t level = diagram_level(dd, f);
    walk->models[f] =
        saturating_add(models_from(walk, diagram_cofactor(dd, f, level, false), level + 1),
                       models_from(walk, diagram_cofactor(dd, f, level, true), level + 1));
  }
  return CM_OK;
}

static bdd rest_with(const tile_walk *walk, size_t depth, bool value) {
  return diagram_cofactor(walk->dd, walk->rest[depth], (uint32_t)depth, value);
}

/* Completes `high` from `depth` on, to the tile of the valid rule that has this rank below it. */
static void descend(tile_walk *walk, size_t depth, uint64_t *rank) {
  for (; depth < walk->high_causes; depth++) {
    uint64_t before = models_from(walk, rest_with(walk, depth, false), depth + 1);
    walk->high[depth] = *rank >= before;
    *rank -= walk->high[depth] ? before : 0;
    walk->rest[depth + 1] = rest_with(walk, depth, walk->high[depth]);
  }
}

static cm_status follow_diagram(tile_walk *walk, bool advance) {
  if (!advance)
    return walk->rest[walk->high_causes] == BDD_FALSE ? CM_STOP : CM_OK;
  for (size_t depth = walk->high_causes; step_prefix(walk->high, &depth);) {
    walk->rest[depth] = rest_with(walk, depth - 1, true);
    if (walk->rest[depth] != BDD_FALSE) {
      descend(walk, depth, &(uint64_t){0});
      return CM_OK;
    }
  }
  return CM_STOP;
}

/* ---- Without one ---- */

static cm_status can_start(tile_walk *walk, size_t depth, bool *possible) {
  for (size_t i = 0; i < depth; i++)
    walk->assumed[i] = wire_is(cause_wire(i), walk->high[i]);
  return solver_solve(walk->sat, walk->assumed, depth, possible);
}

/* Moves to the first tile, from the current one on, that has a valid rule. */
static cm_status solve_for_next_tile(tile_walk *walk) {
  if (!walk->sat) {
    TRY(solver_open(walk->job, walk->arena, &walk->spec->logic, &walk->sat));
    solver_require(walk->sat, walk->spec->valid);
  }
  size_t depth = walk->high_causes;
  bool possible;
  TRY(can_start(walk, depth, &possible));
  while (!possible) {
    while (depth && !solver_blames(walk->sat, walk->assumed[depth - 1]))
      depth--;
    if (!step_prefix(walk->high, &depth))
      return CM_STOP;
    TRY(can_start(walk, depth, &possible));
  }
  for (; depth < walk->high_causes; depth++) {
    walk->high[depth] = false;
    if (!possible || solver_value(walk->sat, cause_wire(depth)))
      TRY(can_start(walk, depth + 1, &possible));
    walk->high[depth] = !possible;
  }
  return CM_OK;
}

static cm_status probe_tiles(tile_walk *walk, bool advance) {
  for (size_t tried = 0; tried < walk->tiles_before_solving; tried++) {
    size_t depth = walk->high_causes;
    if ((advance || tried) && !step_prefix(walk->high, &depth))
      return CM_STOP;
    memset(walk->high + depth, 0, walk->high_causes - depth);
    if (tile_evaluate(&walk->probe, walk->high)) {
      walk->tiles_before_solving = MOST_TILES_BEFORE_SOLVING;
      return CM_OK;
    }
  }
  walk->tiles_before_solving = MAX(walk->tiles_before_solving / 2, 1);
  return solve_for_next_tile(walk);
}

static cm_status seek_by_counting(tile_walk *walk, uint64_t *rank) {
  for (size_t depth = 0; depth < walk->high_causes && *rank; depth++) {
    natural valid;
    walk->assumed[depth] = wire_not(cause_wire(depth));
    TRY(count_valid_rules(walk->job, walk->spec, walk->assumed, depth + 1, &valid));
    uint64_t before = natural_clamp(&valid);
    walk->high[depth] = *rank >= before;
    *rank -= walk->high[depth] ? before : 0;
    walk->assumed[depth] = wire_is(cause_wire(depth), walk->high[depth]);
  }
  return CM_OK;
}

static cm_status open_without_diagram(tile_walk *walk, size_t low_causes) {
  count_query question;
  natural valid = {0};
  walk->dd = NULL;
  walk->tiles_before_solving = MOST_TILES_BEFORE_SOLVING;
  ALLOC(walk->arena, walk->assumed, walk->high_causes);
  TRY(tiling_make(walk->arena, walk->spec, low_causes, 0, &walk->shape));
  TRY(tile_open(walk->arena, &walk->shape, &walk->probe));
  TRY(ask_valid_rules(walk->arena, walk->spec, NULL, 0, &question));
  cm_status status = count_models(walk->job, &question, COUNT_WORK_QUICK, walk->arena, &valid);
  walk->total = status == CM_OK ? natural_clamp(&valid) : 0;
  return status == CM_OVER_LIMIT ? CM_OK : status;
}

/* ---- Either way ---- */

uint64_t tile_walk_budget(size_t high_causes) {
  return (uint64_t)BUDGET_LEAST << MIN(high_causes / 3, BUDGET_DOUBLINGS);
}

cm_status tile_walk_open(job *job, arena *arena, const spec *spec, size_t low_causes,
                         uint64_t budget, tile_walk *walk) {
  size_t high_causes = spec->causes.count - low_causes;
  *walk = (tile_walk){.job = job, .arena = arena, .spec = spec, .high_causes = high_causes};
  struct arena *nodes;
  NEED(nodes = arena_child(arena));
  ALLOC(arena, walk->high, high_causes);
  ALLOC(arena, walk->rest, high_causes + 1);
  TRY(diagram_open(job, nodes, spec->causes.count, NULL, budget, &walk->dd));
  cm_status status = diagram_add_wires(walk->dd, &spec->logic, &spec->valid, 1, walk->rest);
  if (status == CM_OVER_LIMIT || status == CM_NO_MEMORY) {
    arena_free(nodes);
    return open_without_diagram(walk, low_causes);
  }
  TRY(status);
  TRY(count_node_models(walk));
  walk->total = models_from(walk, walk->rest[0], 0);
  descend(walk, 0, &(uint64_t){0});
  return CM_OK;
}

cm_status tile_walk_count(tile_walk *walk) {
  natural valid;
  if (walk->total)
    return CM_OK;
  TRY(count_valid_rules(walk->job, walk->spec, NULL, 0, &valid));
  walk->total = natural_clamp(&valid);
  return CM_OK;
}

cm_status tile_walk_seek(tile_walk *walk, uint64_t *rank) {
  if (!walk->dd)
    return seek_by_counting(walk, rank);
  descend(walk, 0, rank);
  return CM_OK;
}

cm_status tile_walk_next(tile_walk *walk) {
  bool advance = walk->begun;
  walk->begun = true;
  return walk->dd ? follow_diagram(walk, advance) : probe_tiles(walk, advance);
}
