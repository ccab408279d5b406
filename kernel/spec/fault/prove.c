#include "kernel/spec/fault/prove.h"

#include "base/limits.h"
#include "kernel/spec/fault/describe.h"
#include "kernel/spec/fault/observe.h"
#include "kernel/spec/fault/scatter.h"
#include "partition/workers.h"

enum {
  MOST_LANES = 8, /* whatever the number of threads, so that results repeat */
  FAULTS_PER_LANE = 64,
  RULES_PER_LANE = 64, /* then simulation takes over, and settles many more faults for free */
  FIRST_CONFLICTS = 1000,
  SPARE_OPERANDS = 4000,
  WORTH_THREADS = 400000 /* open faults times operands */
};

typedef struct lane {
  prover *proofs;
  arena *arena, *solver_arena;
  const uint32_t *faults;
  size_t fault_count;
  rng random;
  observer watch;
  solver *sat;
  index_list left; /* of one place's faults */
  rule_list found;
  bool is_stuck; /* the solver ran out of conflicts on those left, which ends the lane's turn */
} lane;

cm_status prover_open(const request *request, arena *arena, const fault_list *list,
                      prover *proofs) {
  *proofs = (prover){.request = request, .list = list, .arena = arena};
  ALLOC(arena, proofs->hidden, list->faults.count);
  ALLOC(arena, proofs->attempts, place_count(list));
  return CM_OK;
}

/* Every answer sets all the wires that a solver knows, so those of earlier questions slow it. */
static cm_status renew_solver(lane *own) {
  const rule_space *space = &own->proofs->list->space;
  if (own->sat &&
      own->watch.logic.operands.count < 2 * space->logic.operands.count + SPARE_OPERANDS)
    return CM_OK;
  arena_clear(own->solver_arena);
  observer_reset(&own->watch);
  TRY(solver_open(own->proofs->request->job, own->solver_arena, &own->watch.logic, &own->sat));
  solver_require(own->sat, space->valid);
  return CM_OK;
}

static void drop_revealed_by_solution(lane *own) {
  const fault_list *list = own->proofs->list;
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

static uint64_t conflicts_for(const prover *proofs, uint32_t place) {
  uint64_t conflicts = FIRST_CONFLICTS;
  for (size_t i = 0; i < proofs->attempts[place]; i++)
    conflicts *= 10;
  return MIN(conflicts, conflict_limit(proofs->request));
}

/* Asks for any of a place's faults at once, so that one proof settles all that are hidden. */
static cm_status settle_place(lane *own, uint32_t place) {
  prover *proofs = own->proofs;
  uint64_t conflicts = conflicts_for(proofs, place);
  answer found = ANSWER_YES;
  TRY(renew_solver(own));
  while (own->left.count > 0 && found == ANSWER_YES) {
    wire revealed;
    TRY(observe_faults(&own->watch, own->left.items, own->left.count, &revealed));
    prefer_random_rule(own->sat, &proofs->list->space, &own->random);
    TRY(solver_try(own->sat, &revealed, 1, (int)conflicts, &found));
    if (found == ANSWER_YES) {
      TRY(rules_add_solution(&own->found, &proofs->list->space, own->sat));
      drop_revealed_by_solution(own);
    }
  }
  for (size_t i = 0; i < own->left.count && found == ANSWER_NO; i++)
    proofs->hidden[own->left.items[i]] = true;
  own->is_stuck = found == ANSWER_UNKNOWN;
  return CM_OK;
}

static cm_status run_lane(void *context, size_t item, size_t worker) {
  (void)worker;
  lane *own = (lane *)context + item;
  const fault *all = own->proofs->list->faults.items;
  TRY(observer_open(own->arena, own->proofs->list, true, &own->watch));
  for (size_t at = 0;
       at < own->fault_count && rule_count(&own->found) < RULES_PER_LANE && !own->is_stuck;) {
    uint32_t place = all[own->faults[at]].place;
    for (own->left.count = 0; at < own->fault_count && all[own->faults[at]].place == place; at++)
      PUSH(own->arena, own->left, own->faults[at]);
    TRY(job_poll(own->proofs->request->job));
    TRY(settle_place(own, place));
  }
  arena_clear(own->solver_arena);
  return CM_OK;
}

/* Shares out the faults evenly, without parting those of one place. */
static cm_status open_lanes(prover *proofs, arena *scratch, const index_list *open, lane *lanes,
                            size_t count) {
  const fault_list *list = proofs->list;
  for (size_t i = 0, first = 0; i < count; i++) {
    size_t end = MAX(first, open->count * (i + 1) / count);
    while (end > 0 && end < open->count &&
           fault_place(list, open->items[end]) == fault_place(list, open->items[end - 1]))
      end++;
    lane *own = &lanes[i];
    *own = (lane){.proofs = proofs,
                  .faults = open->items + first,
                  .fault_count = end - first,
                  .random = rng_stream(proofs->request->settings->seed + ++proofs->round, 1)};
    NEED(own->arena = arena_child(scratch));
    NEED(own->solver_arena = arena_child(own->arena));
    own->found = rule_list_of(own->arena, &list->space);
    first = end;
  }
  return CM_OK;
}

static cm_status refuse_fault(const prover *proofs, uint32_t index) {
  const request *request = proofs->request;
  buffer text = {.arena = proofs->arena};
  describe_fault(&text, proofs->list, request->columns, index);
  NEED(buffer_string(&text));
  return refuse(request->job, fault_location(proofs->list, index),
                "the solver cannot tell within its limit of %s conflicts whether any test reveals "
                "this fault: %s; raise the limit with --effort, or use --strategy tway",
                grouped(conflict_limit(request)).text, buffer_string(&text));
}

void drop_hidden(const prover *proofs, index_list *open) {
  size_t left = 0;
  for (size_t i = 0; i < open->count; i++)
    if (!proofs->hidden[open->items[i]])
      open->items[left++] = open->items[i];
  open->count = left;
}

/* The faults of a place that has held out twice, else all. Seeing to that place alone brings a
   refusal sooner, if it is to come. */
static index_list most_urgent(const prover *proofs, const index_list *open) {
  const fault *all = proofs->list->faults.items;
  size_t first = 0, end;
  while (first < open->count && proofs->attempts[all[open->items[first]].place] < 2)
    first++;
  for (end = first;
       end < open->count && all[open->items[end]].place == all[open->items[first]].place;)
    end++;
  return first < end ? (index_list){open->items + first, end - first, 0} : *open;
}

static cm_status close_lane(prover *proofs, const lane *own, rule_list *found) {
  if (own->is_stuck) {
    uint32_t place = proofs->list->faults.items[own->left.items[0]].place;
    if (conflicts_for(proofs, place) == conflict_limit(proofs->request))
      return refuse_fault(proofs, own->left.items[0]);
    proofs->attempts[place]++;
  }
  return rules_add_all(found, &own->found);
}

cm_status prove_some(prover *proofs, index_list *open, rule_list *found) {
  job *job = proofs->request->job;
  index_list urgent = most_urgent(proofs, open);
  lane lanes[MOST_LANES];
  size_t count = MIN(divide_up(urgent.count, FAULTS_PER_LANE), MOST_LANES);
  bool is_large = urgent.count * proofs->list->space.logic.operands.count > WORTH_THREADS;
  arena *scratch;
  NEED(scratch = arena_child(proofs->arena));
  TRY(open_lanes(proofs, scratch, &urgent, lanes, count));
  TRY(parallel_for(job, is_large ? MIN(usable_workers(job), count) : 1, count, run_lane, lanes));
  for (size_t i = 0; i < count; i++)
    TRY(close_lane(proofs, &lanes[i], found));
  drop_hidden(proofs, open);
  arena_free(scratch);
  return CM_OK;
}
