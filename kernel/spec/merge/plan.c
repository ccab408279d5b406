/* Finds the table to start from, or refuses the job. */
#include <math.h>

#include "base/limits.h"
#include "base/phase.h"
#include "kernel/spec/merge/care_set.h"
#include "kernel/spec/merge/knobs.h"
#include "kernel/spec/merge/outcome_estimate.h"
#include "kernel/spec/merge/table.h"
#include "partition/workers.h"

#define WAY_FORWARD "--strategy mcdc or mutation gives a small suite at any size"

/* The size of a first cover depends on the order of the causes, often by a factor of two. */
typedef struct order_trial {
  job *job;
  const spec *spec;
  uint64_t budget; /* for each order */
  outcome_covers entries[ORDER_KINDS];
} order_trial;

static cm_status try_order(void *context, size_t item, size_t worker) {
  (void)worker;
  order_trial *orders = context;
  order_kind kind = (order_kind)item;
  return cover_outcomes(orders->job, orders->spec, &kind, orders->budget, &orders->entries[item]);
}

static cm_status try_other_orders(job *job, const spec *spec, uint64_t budget,
                                  outcome_covers *best) {
  order_trial orders = {.job = job, .spec = spec, .budget = budget};
  for (size_t i = 0; i < ORDER_KINDS; i++)
    NEED(orders.entries[i].arena = arena_child(job->arena));
  TRY(parallel_for(job, MIN(usable_workers(job), ORDER_KINDS), ORDER_KINDS, try_order, &orders));
  for (size_t i = 0; i < ORDER_KINDS; i++) {
    const outcome_covers *entry = &orders.entries[i];
    bool better = entry->complete && entry->rules < best->rules;
    arena_free(better ? best->arena : entry->arena);
    if (better)
      *best = *entry;
  }
  return CM_OK;
}

/* The relations as they are get a short turn, since restricting them has a cost for every gate. */
static cm_status find_start(job *job, const spec *plain, uint64_t budget, outcome_covers *found) {
  const spec *restricted, *used = plain;
  TRY(restrict_to_care_set(job->arena, plain, &restricted));
  uint64_t turn = restricted ? budget / 8 : budget;
  NEED(found->arena = arena_child(job->arena));
  TRY(cover_outcomes(job, plain, NULL, turn, found));
  if (!found->complete && restricted) {
    arena_clear(found->arena);
    *found = (outcome_covers){.arena = found->arena};
    used = restricted;
    turn = budget;
    /* The declared order keeps each input's comparisons together. */
    const order_kind declared = ORDER_DECLARED;
    TRY(cover_outcomes(job, restricted, plain->inputs.count > 0 ? &declared : NULL, turn, found));
  }
  if (!found->complete || found->rules <= FIRST_COVER_FEW_RULES ||
      found->rules < 2 * (double)found->outcomes.count)
    return CM_OK;
  uint64_t spent = turn - found->dd->budget;
  return try_other_orders(job, used, MIN(2 * spent, FIRST_COVER_STEPS / ORDER_KINDS), found);
}

static cm_status refuse_size(job *job, const outcome_covers *found) {
  const char *size = found->rules < 1e15
                         ? text_format(job->arena, "%s", grouped((uint64_t)found->rules).text)
                         : text_format(job->arena, "2^%.0f", floor(log2(MIN(found->rules, 1e308))));
  NEED(size);
  return refuse(job, NOWHERE,
                "the merged table has %s %s rules, past the limit of %s; " WAY_FORWARD,
                found->complete ? "about" : "over", size, grouped(LIMIT_MERGED_RULES).text);
}

static cm_status refuse_work(job *job, size_t causes, uint64_t rules) {
  const char *so_far =
      rules == 0 ? "" : text_format(job->arena, " (at least %s merged rules)", grouped(rules).text);
  NEED(so_far);
  return refuse(job, NOWHERE,
                "merging this table of 2^%zu rules is past the limit on work%s; --effort raises "
                "that limit, and " WAY_FORWARD,
                causes, so_far);
}

cm_status plan_table(const request *request, merged_table *table) {
  job *job = request->job;
  const spec *spec = &request->model->spec;
  if (spec->causes.count > LIMIT_MERGE_CAUSES)
    return refuse(job, NOWHERE, "%s causes are past merge's limit of %s; " WAY_FORWARD,
                  grouped(spec->causes.count).text, grouped(LIMIT_MERGE_CAUSES).text);
  *table = (merged_table){.request = request};
  outcome_covers *found = &table->found;
  uint64_t budget = (uint64_t)(FIRST_COVER_STEPS * MAX(1, request->settings->effort)), outcomes = 0;
  if (spec->effects.count >= OUTCOME_LEAST_EFFECTS)
    TRY(underestimate_outcomes(job, spec, &outcomes));
  if (outcomes > budget / STEPS_PER_OUTCOME)
    return refuse_work(job, spec->causes.count, outcomes);
  phase covering = phase_begin(job, "irredundant covers");
  TRY(find_start(job, spec, budget, found));
  phase_end(&covering, 0, "%.0f rules for %s outcomes", found->rules,
            grouped(found->outcomes.count).text);
  if (found->rules > LIMIT_MERGED_RULES)
    return refuse_size(job, found);
  if (!found->complete)
    return refuse_work(job, spec->causes.count, (uint64_t)found->rules);
  TRY(bdd_freeze(job->arena, found->dd, found->valid, &table->valid));
  return cube_list_open(job->arena, cube_width(spec->causes.count), (size_t)found->rules,
                        &table->cubes);
}
