#include <math.h>

#include "base/limits.h"
#include "kernel/merge/table.h"

/* Of the diagram, at effort 1: a few seconds. */
#define STEPS 1.5e7

#define WAY_FORWARD "--strategy mcdc or mutation gives a small suite at any size"

/* The valid combinations that agree on the first `depth` effects. */
typedef struct part {
  bdd combinations;
  uint32_t depth;
  bool last_happens;
} part;

typedef struct survey {
  merged_table *table;
  bdd *functions; /* of each effect, then of validity */
  uint64_t *happens;
  double rules;
} survey;

static cm_status build_diagram(survey *found, uint64_t budget) {
  job *job = found->table->request->job;
  const spec *spec = &found->table->request->model->spec;
  size_t effects = spec->effects.count;
  wire *wires;
  ALLOC(job->arena, wires, effects + 1);
  ALLOC(job->arena, found->functions, effects + 1);
  ALLOC(job->arena, found->happens, words_for(effects));
  for (size_t i = 0; i < effects; i++)
    wires[i] = spec->effects.items[i].value;
  wires[effects] = spec->valid;
  TRY(diagram_build(job, job->arena, &spec->logic, wires, effects + 1, budget, &found->table->dd,
                    found->functions));
  return cube_store_open(job->arena, found->table->dd, &found->table->store);
}

static cm_status add_outcome(survey *found, bdd on, bdd valid) {
  merged_table *table = found->table;
  arena *arena = table->store.arena;
  bdd off = diagram_and(table->dd, valid, bdd_not(on));
  cover first;
  TRY(cover_irredundant(&table->store, on, bdd_not(off), &first));
  found->rules += cube_set_size(&table->store, first.cubes);
  PUSH(arena, table->outcomes, (outcome){.off = off, .first_cover = first.cubes});
  for (size_t i = 0; i < words_for(table->request->model->spec.effects.count); i++)
    PUSH(arena, table->effects, found->happens[i]);
  return progress(table->request->job, "finding outcomes", -1);
}

/* Depth first, so that outcomes with the earlier effects come first. */
static cm_status split_by_effects(survey *found) {
  diagram *dd = found->table->dd;
  arena *arena = found->table->store.arena;
  size_t effects = found->table->request->model->spec.effects.count;
  bdd valid = found->functions[effects];
  LIST(part) waiting = {0};
  PUSH(arena, waiting, (part){.combinations = valid});
  while (waiting.count > 0) {
    part next = waiting.items[--waiting.count];
    if (next.combinations == BDD_FALSE)
      continue;
    if (next.depth > 0)
      (next.last_happens ? bit_set : bit_clear)(found->happens, next.depth - 1);
    if (next.depth == effects) {
      TRY(add_outcome(found, next.combinations, valid));
      continue;
    }
    bdd effect = found->functions[next.depth];
    bdd without = diagram_and(dd, next.combinations, bdd_not(effect));
    bdd with =
        without == next.combinations ? BDD_FALSE : diagram_and(dd, next.combinations, effect);
    TRY(dd->status);
    PUSH(arena, waiting, (part){without, next.depth + 1, false});
    PUSH(arena, waiting, (part){with, next.depth + 1, true});
  }
  return CM_OK;
}

static cm_status refuse_size(job *job, double rules, bool all_counted) {
  const char *bound = all_counted ? "about" : "over";
  const char *size = rules < 1e15
                         ? text_format(job->arena, "%s", grouped((uint64_t)rules).text)
                         : text_format(job->arena, "2^%.0f", floor(log2(MIN(rules, 1e308))));
  NEED(size);
  return refuse(job, NOWHERE,
                "the merged table has %s %s rules, past the limit of %s; " WAY_FORWARD, bound, size,
                grouped(LIMIT_MERGED_RULES).text);
}

static cm_status refuse_work(job *job, size_t causes, double rules) {
  const char *so_far = rules == 0 ? ""
                                  : text_format(job->arena, " (%s merged rules so far)",
                                                grouped((uint64_t)rules).text);
  NEED(so_far);
  return refuse(
      job, NOWHERE,
      "the table of 2^%zu rules has too little structure to merge within the limit on work%s; "
      "--effort raises that limit, and " WAY_FORWARD,
      causes, so_far);
}

cm_status find_outcomes(const request *request, merged_table *table) {
  job *job = request->job;
  const spec *spec = &request->model->spec;
  if (spec->causes.count > LIMIT_MERGE_CAUSES)
    return refuse(job, NOWHERE, "%s causes are past merge's limit of %s; " WAY_FORWARD,
                  grouped(spec->causes.count).text, grouped(LIMIT_MERGE_CAUSES).text);
  *table = (merged_table){.request = request};
  survey found = {.table = table};
  cm_status status = build_diagram(&found, (uint64_t)(STEPS * MAX(1, request->settings->effort)));
  if (status == CM_OK)
    status = split_by_effects(&found);
  if (status != CM_OK && status != CM_OVER_LIMIT)
    return status;
  if (found.rules > LIMIT_MERGED_RULES)
    return refuse_size(job, found.rules, status == CM_OK);
  if (status == CM_OVER_LIMIT)
    return refuse_work(job, spec->causes.count, found.rules);
  table->first_size = (size_t)found.rules;
  TRY(region_copy(job->arena, table->dd, found.functions[spec->effects.count], &table->valid));
  return cube_list_open(job->arena, cube_width(spec->causes.count), table->first_size,
                        &table->cubes);
}
