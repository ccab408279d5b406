#include "kernel/spec/fault/sat_atpg.h"

#include "base/limits.h"
#include "kernel/spec/fault/describe.h"
#include "kernel/spec/fault/knobs.h"
#include "kernel/spec/fault/miter.h"
#include "kernel/spec/random_patterns.h"
#include "partition/workers.h"

typedef struct solver_task {
  sat_atpg *atpg;
  arena *arena, *solver_arena;
  const uint32_t *faults;
  size_t fault_count;
  rng random;
  miter miter;
  solver *sat;
  index_list left; /* of one place's faults */
  rule_list found;
  bool is_stuck; /* the solver ran out of conflicts on those left, which ends the lane's turn */
} solver_task;

cm_status sat_atpg_open(const request *request, arena *arena, const fault_list *list,
                        sat_atpg *atpg) {
  *atpg = (sat_atpg){.request = request, .list = list, .arena = arena};
  ALLOC(arena, atpg->hidden, list->faults.count);
  ALLOC(arena, atpg->attempts, place_count(list));
  return CM_OK;
}

/* Every answer sets all the wires that a solver knows, so those of earlier questions slow it. */
static cm_status renew_solver(solver_task *own) {
  const rule_space *space = &own->atpg->list->space;
  if (own->sat &&
      own->miter.logic.operands.count < 2 * space->logic.operands.count + SAT_SPARE_OPERANDS)
    return CM_OK;
  arena_clear(own->solver_arena);
  miter_reset(&own->miter);
  TRY(solver_open(own->atpg->request->job, own->solver_arena, &own->miter.logic, &own->sat));
  solver_require(own->sat, space->valid);
  return CM_OK;
}

static void drop_revealed_by_solution(solver_task *own) {
  const fault_list *list = own->atpg->list;
  bool right = solver_value(own->sat, fault_place(list, own->left.items[0])->right);
  size_t kept = 0;
  for (size_t i = 0; i < own->left.count; i++)
    if (solver_value(own->sat, list->faults.items[own->left.items[i]].wrong) == right)
      own->left.items[kept++] = own->left.items[i];
  own->left.count = kept;
}

static uint64_t conflict_limit(const request *request) {
  return (uint64_t)MIN(LIMIT_FAULT_CONFLICTS * MAX(request->settings->effort, 1), INT32_MAX);
}

static uint64_t conflicts_for(const sat_atpg *atpg, uint32_t place) {
  uint64_t conflicts = SAT_FIRST_CONFLICTS;
  for (size_t i = 0; i < atpg->attempts[place]; i++)
    conflicts *= 10;
  return MIN(conflicts, conflict_limit(atpg->request));
}

/* Asks for any of a place's faults at once, so that one proof settles all that are hidden. */
static cm_status settle_place(solver_task *own, uint32_t place) {
  sat_atpg *atpg = own->atpg;
  uint64_t conflicts = conflicts_for(atpg, place);
  answer found = ANSWER_YES;
  TRY(renew_solver(own));
  while (own->left.count > 0 && found == ANSWER_YES) {
    wire revealed;
    TRY(observe_faults(&own->miter, own->left.items, own->left.count, &revealed));
    prefer_random_rule(own->sat, &atpg->list->space, &own->random);
    TRY(solver_try(own->sat, &revealed, 1, (int)conflicts, &found));
    if (found == ANSWER_YES) {
      TRY(rules_add_solution(&own->found, &atpg->list->space, own->sat));
      drop_revealed_by_solution(own);
    }
  }
  for (size_t i = 0; i < own->left.count && found == ANSWER_NO; i++)
    atpg->hidden[own->left.items[i]] = true;
  own->is_stuck = found == ANSWER_UNKNOWN;
  return CM_OK;
}

static cm_status run_task(void *context, size_t item, size_t worker) {
  (void)worker;
  solver_task *own = (solver_task *)context + item;
  const fault *all = own->atpg->list->faults.items;
  TRY(miter_open(own->arena, own->atpg->list, true, &own->miter));
  for (size_t at = 0;
       at < own->fault_count && rule_count(&own->found) < SAT_RULES_PER_TASK && !own->is_stuck;) {
    uint32_t place = all[own->faults[at]].place;
    for (own->left.count = 0; at < own->fault_count && all[own->faults[at]].place == place; at++)
      PUSH(own->arena, own->left, own->faults[at]);
    TRY(progress(own->atpg->request->job, "solving for hard faults", -1));
    TRY(settle_place(own, place));
  }
  arena_clear(own->solver_arena);
  return CM_OK;
}

/* Shares out the faults evenly, without parting those of one place. */
static cm_status open_tasks(sat_atpg *atpg, arena *scratch, const index_list *open,
                            solver_task *tasks, size_t count) {
  const fault_list *list = atpg->list;
  for (size_t i = 0, first = 0; i < count; i++) {
    size_t end = MAX(first, open->count * (i + 1) / count);
    while (end > 0 && end < open->count &&
           fault_place(list, open->items[end]) == fault_place(list, open->items[end - 1]))
      end++;
    solver_task *own = &tasks[i];
    *own = (solver_task){.atpg = atpg,
                         .faults = open->items + first,
                         .fault_count = end - first,
                         .random = rng_stream(atpg->request->settings->seed + ++atpg->round, 1)};
    NEED(own->arena = arena_child(scratch));
    NEED(own->solver_arena = arena_child(own->arena));
    own->found = rule_list_of(own->arena, &list->space);
    first = end;
  }
  return CM_OK;
}

static cm_status refuse_fault(const sat_atpg *atpg, uint32_t index) {
  const request *request = atpg->request;
  buffer text = {.arena = atpg->arena};
  describe_fault(&text, atpg->list, index);
  NEED(buffer_string(&text));
  return refuse(request->job, fault_location(atpg->list, index),
                "the solver cannot tell within its limit of %s conflicts whether any test reveals "
                "this fault: %s; raise the limit with --effort, or use --strategy tway",
                grouped(conflict_limit(request)).text, buffer_string(&text));
}

void drop_hidden(const sat_atpg *atpg, index_list *open) {
  size_t left = 0;
  for (size_t i = 0; i < open->count; i++)
    if (!atpg->hidden[open->items[i]])
      open->items[left++] = open->items[i];
  open->count = left;
}

/* The faults of a place that has held out twice, else all. Seeing to that place alone brings a
   refusal sooner, if it is to come. */
static index_list most_urgent(const sat_atpg *atpg, const index_list *open) {
  const fault *all = atpg->list->faults.items;
  size_t first = 0, end;
  while (first < open->count && atpg->attempts[all[open->items[first]].place] < 2)
    first++;
  for (end = first;
       end < open->count && all[open->items[end]].place == all[open->items[first]].place;)
    end++;
  return first < end ? (index_list){open->items + first, end - first, 0} : *open;
}

static cm_status close_task(sat_atpg *atpg, const solver_task *own, rule_list *found) {
  if (own->is_stuck) {
    uint32_t place = atpg->list->faults.items[own->left.items[0]].place;
    if (conflicts_for(atpg, place) == conflict_limit(atpg->request))
      return refuse_fault(atpg, own->left.items[0]);
    atpg->attempts[place]++;
  }
  return rules_add_all(found, &own->found);
}

cm_status sat_atpg_settle_some(sat_atpg *atpg, index_list *open, rule_list *found) {
  job *job = atpg->request->job;
  index_list urgent = most_urgent(atpg, open);
  solver_task tasks[SAT_MOST_TASKS];
  size_t count = MIN(divide_up(urgent.count, SAT_FAULTS_PER_TASK), SAT_MOST_TASKS);
  bool is_large = urgent.count * atpg->list->space.logic.operands.count > SAT_WORTH_THREADS;
  arena *scratch;
  NEED(scratch = arena_child(atpg->arena));
  TRY(open_tasks(atpg, scratch, &urgent, tasks, count));
  TRY(parallel_for(job, is_large ? MIN(usable_workers(job), count) : 1, count, run_task, tasks));
  for (size_t i = 0; i < count; i++)
    TRY(close_task(atpg, &tasks[i], found));
  drop_hidden(atpg, open);
  arena_free(scratch);
  return CM_OK;
}
