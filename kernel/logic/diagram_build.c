/* The variable order decides whether a diagram takes milliseconds or for ever. So several orders
   race, and the one that has come furthest gets the longest turns. If none wins soon, they are
   joined by one that improves its order as it goes. */
#include "kernel/logic/order.h"
#include "kernel/logic/sift.h"
#include "kernel/logic/translate.h"

enum {
  FIRST_TURN = 1 << 11,        /* in steps; each further turn is half as long again */
  TURNS_MOST = 48,             /* more than any budget pays for */
  LEADERS_TURNS = 4,           /* ahead of the rest: five times their steps */
  CLEAR_GAIN = 32,             /* the lead changes for one more operation in this many */
  SIFTING_FROM = 6,            /* the turn at which the sifting order joins */
  SIFTED_SIZE_LEAST = 1 << 10, /* nodes */
};

typedef struct trial_diagram {
  arena *nodes; /* holds the diagram */
  diagram_translation work;
  size_t turns;
  uint64_t reached[TURNS_MOST]; /* the operations finished by the end of each turn */
} trial_diagram;

typedef struct order_portfolio {
  job *job;
  arena *arena, *scratch;
  gate_schedule plan;
  uint64_t budget;
  trial_diagram trials[ORDER_KINDS + 1]; /* the last one sifts */
  trial_diagram *winner;
  size_t sifted_size;
  int64_t allowance; /* of steps; sifting may overdraw it */
} order_portfolio;

static cm_status open_trial(order_portfolio *portfolio, trial_diagram *trial, order_kind kind) {
  const gate_schedule *plan = &portfolio->plan;
  uint32_t *order;
  diagram *dd;
  NEED(trial->nodes = arena_child(portfolio->arena));
  TRY(order_variables(trial->nodes, plan->logic, plan->wires, plan->wire_count, kind, &order));
  TRY(diagram_open(portfolio->job, trial->nodes, plan->logic->input_count, order, 0, &dd));
  return translation_open(portfolio->scratch, plan, dd, &trial->work);
}

/* CM_STOP ends the race: with a winner, or because the budget is spent. */
static cm_status take_turn(order_portfolio *portfolio, trial_diagram *trial, uint64_t steps) {
  diagram *dd = trial->work.dd;
  dd->status = CM_OK;
  dd->budget = MIN(steps, portfolio->budget);
  portfolio->budget -= dd->budget;
  cm_status status = translation_advance(&trial->work);
  if (status == CM_OVER_LIMIT)
    return portfolio->budget ? CM_OK : CM_STOP;
  TRY(status);
  dd->budget += portfolio->budget;
  portfolio->winner = trial;
  return CM_STOP;
}

static cm_status count_needed_nodes(arena *arena, const diagram_translation *work, size_t *size) {
  struct arena *scratch = arena_child(arena);
  const uint32_t *uses;
  NEED(scratch);
  NEED(uses = diagram_uses(scratch, work->dd, work->functions, work->function_count));
  *size = 0;
  for (size_t index = 1; index < work->dd->node_count; index++)
    *size += uses[index] > 0;
  arena_free(scratch);
  return CM_OK;
}

static cm_status sift(order_portfolio *portfolio, trial_diagram *trial) {
  diagram_translation *work = &trial->work;
  arena *nodes = arena_child(portfolio->arena);
  NEED(nodes);
  TRY(diagram_sift(work->dd, work->functions, work->function_count, &portfolio->budget, nodes,
                   &work->dd));
  arena_free(trial->nodes);
  trial->nodes = nodes;
  portfolio->sifted_size = work->dd->node_count;
  return CM_OK;
}

/* Sifts whenever the nodes that are still needed have doubled. */
static cm_status take_sifting_turn(order_portfolio *portfolio, order_kind leader, uint64_t steps) {
  trial_diagram *trial = &portfolio->trials[ORDER_KINDS];
  const diagram_translation *work = &trial->work;
  if (!trial->nodes)
    TRY(open_trial(portfolio, trial, leader));
  for (portfolio->allowance += (int64_t)steps; portfolio->allowance > 0;) {
    uint64_t before = portfolio->budget;
    size_t size;
    TRY(take_turn(portfolio, trial, MAX(work->dd->node_count / 2, 2 * FIRST_TURN)));
    TRY(count_needed_nodes(portfolio->scratch, work, &size));
    if (size >= MAX(2 * portfolio->sifted_size, SIFTED_SIZE_LEAST))
      TRY(sift(portfolio, trial));
    portfolio->allowance -= (int64_t)(before - portfolio->budget);
  }
  return CM_OK;
}

static uint64_t turn_length(const order_portfolio *portfolio, size_t turn) {
  uint64_t steps = FIRST_TURN + portfolio->plan.logic->operands.count;
  for (size_t i = 0; i < turn; i++)
    steps += steps / 2;
  return steps;
}

static cm_status run_to_turn(order_portfolio *portfolio, order_kind kind, size_t last) {
  trial_diagram *trial = &portfolio->trials[kind];
  if (!trial->nodes)
    TRY(open_trial(portfolio, trial, kind));
  for (; trial->turns <= last; trial->turns++) {
    TRY(take_turn(portfolio, trial, turn_length(portfolio, trial->turns)));
    trial->reached[trial->turns] = trial->work.operations;
  }
  return CM_OK;
}

/* Judged after the same number of steps. The lead changes only for a clear gain, as the steps that
   the old leader was ahead are lost. */
static order_kind find_leader(const order_portfolio *portfolio, order_kind leader, size_t turn) {
  uint64_t best = portfolio->trials[leader].reached[turn];
  best += best / CLEAR_GAIN;
  for (order_kind kind = 0; kind < ORDER_KINDS; kind++)
    if (portfolio->trials[kind].reached[turn] > best) {
      best = portfolio->trials[kind].reached[turn];
      leader = kind;
    }
  return leader;
}

static cm_status run_trials(order_portfolio *portfolio) {
  order_kind leader = ORDER_DECLARED;
  for (size_t turn = 0; turn + LEADERS_TURNS < TURNS_MOST; turn++) {
    for (order_kind kind = 0; kind < ORDER_KINDS; kind++)
      TRY(run_to_turn(portfolio, kind, turn));
    leader = find_leader(portfolio, leader, turn);
    /* A sifter that has passed the leader takes over its steps. */
    bool passed =
        portfolio->trials[ORDER_KINDS].work.operations > portfolio->trials[leader].work.operations;
    if (!passed)
      TRY(run_to_turn(portfolio, leader, turn + LEADERS_TURNS));
    if (turn >= SIFTING_FROM)
      TRY(take_sifting_turn(portfolio, leader,
                            turn_length(portfolio, turn + LEADERS_TURNS + 1) << passed));
  }
  return CM_STOP;
}

cm_status diagram_build(job *job, arena *arena, const circuit *logic, const wire *wires,
                        size_t count, uint64_t budget, diagram **built, bdd *functions) {
  order_portfolio portfolio = {
      .job = job, .arena = arena, .scratch = arena_child(arena), .budget = budget};
  NEED(portfolio.scratch);
  TRY(schedule_gates(portfolio.scratch, logic, wires, count, &portfolio.plan));
  cm_status status = run_trials(&portfolio);
  if (portfolio.winner) {
    translation_collect(&portfolio.winner->work, functions);
    *built = portfolio.winner->work.dd;
  }
  for (size_t i = 0; i < COUNT_OF(portfolio.trials); i++)
    if (&portfolio.trials[i] != portfolio.winner)
      arena_free(portfolio.trials[i].nodes);
  arena_free(portfolio.scratch);
  if (status != CM_STOP)
    return status;
  return portfolio.winner ? CM_OK : CM_OVER_LIMIT;
}
