#include "kernel/spec/merge/outcomes.h"

/* The valid combinations that agree on the first `depth` effects. */
typedef struct partial_outcome {
  bdd combinations;
  uint32_t depth;
  bool last_happens;
} partial_outcome;

static cm_status build_diagram(job *job, const spec *spec, const order_kind *kind, uint64_t budget,
                               outcome_covers *found, bdd *functions) {
  size_t count = spec->effects.count + 1;
  wire *wires;
  ALLOC(found->arena, wires, count);
  for (size_t i = 0; i < spec->effects.count; i++)
    wires[i] = spec->effects.items[i].value;
  wires[count - 1] = spec->valid;
  if (!kind)
    return diagram_build(job, found->arena, &spec->logic, wires, count, budget, &found->dd,
                         functions);
  uint32_t *order;
  TRY(order_variables(found->arena, &spec->logic, wires, count, *kind, &order));
  TRY(diagram_open(job, found->arena, spec->causes.count, order, budget, &found->dd));
  return diagram_add_wires(found->dd, &spec->logic, wires, count, functions);
}

static cm_status add_outcome(outcome_covers *found, bdd on, const uint64_t *happens,
                             size_t effects) {
  bdd off = diagram_and(found->dd, found->valid, bdd_not(on));
  cover first;
  TRY(cover_irredundant(&found->store, on, bdd_not(off), &first));
  found->rules += cube_set_size(&found->store, first.cubes);
  PUSH(found->arena, found->outcomes, (outcome){.off = off, .first_cover = first.cubes});
  for (size_t i = 0; i < words_for(effects); i++)
    PUSH(found->arena, found->effects, happens[i]);
  return progress(found->dd->job, "finding outcomes", -1);
}

/* Depth first, so that outcomes with the earlier effects come first. */
static cm_status split_by_effects(outcome_covers *found, const bdd *effects, size_t count) {
  diagram *dd = found->dd;
  uint64_t *happens;
  LIST(partial_outcome) waiting = {0};
  ALLOC(found->arena, happens, words_for(count));
  PUSH(found->arena, waiting, (partial_outcome){.combinations = found->valid});
  while (waiting.count > 0) {
    partial_outcome next = waiting.items[--waiting.count];
    if (next.combinations == BDD_FALSE)
      continue;
    if (next.depth > 0)
      (next.last_happens ? bit_set : bit_clear)(happens, next.depth - 1);
    if (next.depth == count) {
      TRY(add_outcome(found, next.combinations, happens, count));
      continue;
    }
    bdd without = diagram_and(dd, next.combinations, bdd_not(effects[next.depth]));
    bdd with = diagram_and(dd, next.combinations, effects[next.depth]);
    TRY(dd->status);
    /* With thousands of effects, the splits that the diagram answers for free add up. */
    if (dd->budget == 0)
      return CM_OVER_LIMIT;
    dd->budget--;
    PUSH(found->arena, waiting, (partial_outcome){without, next.depth + 1, false});
    PUSH(found->arena, waiting, (partial_outcome){with, next.depth + 1, true});
  }
  return CM_OK;
}

cm_status cover_outcomes(job *job, const spec *spec, const order_kind *kind, uint64_t budget,
                         outcome_covers *found) {
  bdd *functions;
  ALLOC(found->arena, functions, spec->effects.count + 1);
  cm_status status = build_diagram(job, spec, kind, budget, found, functions);
  if (status == CM_OK) {
    found->valid = functions[spec->effects.count];
    TRY(cube_store_open(found->arena, found->dd, &found->store));
    status = split_by_effects(found, functions, spec->effects.count);
  }
  found->complete = status == CM_OK;
  return status == CM_OVER_LIMIT ? CM_OK : status;
}
