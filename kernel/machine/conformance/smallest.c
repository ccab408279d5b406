#include "kernel/machine/conformance/smallest.h"

#include "kernel/machine/conformance/weave.h"
#include "kernel/suite/effort.h"
#include "partition/workers.h"

enum {
  DEFAULT_WORK = 120000000,
  LEAST_WORK = 200000,    /* that an attempt counts for: a tiny machine needs few */
  PARALLEL_WORK = 300000, /* of an attempt that is worth a thread */
  ROUND_SIZE = 4,         /* attempts that vary the same best one, and can run side by side */
  FRESH_ROUNDS = 2,       /* the first rounds draw all their tactics anew */
};

typedef struct attempt {
  tactics tactics;
  arena *arena;
  weaving woven;
} attempt;

typedef struct contest {
  loom loom;
  attempt attempts[ROUND_SIZE];
  uint64_t work;
  tactics best;
  uint64_t best_cost;
  arena *arena;
  word_list *tests; /* of the best */
} contest;

static const tactics usual_tactics = {
    .thrift = 1, .care = 1, .unblocking = 2, .depth = 0.2F, .caution = 1, .whim = 0.1F};

/* Draws a value anew, mostly near `low`: always if `fresh`, else one time in three. */
static void vary(rng *random, bool fresh, float *value, float low, float high) {
  float fraction = random_fraction(random);
  if (fresh || rng_below(random, 3) == 0)
    *value = low + (high - low) * fraction * fraction;
}

static tactics varied(tactics t, rng random, bool fresh) {
  t.seed = rng_next(&random);
  vary(&random, fresh, &t.thrift, 0.1F, 4);
  vary(&random, fresh, &t.care, 0, 3);
  vary(&random, fresh, &t.unblocking, 0, 6);
  vary(&random, fresh, &t.depth, -0.5F, 2);
  vary(&random, fresh, &t.caution, -0.5F, 4);
  vary(&random, fresh, &t.whim, 0.01F, 2);
  return t;
}

static cm_status make_attempt(void *context, size_t item, size_t worker) {
  (void)worker;
  contest *c = context;
  attempt *a = &c->attempts[item];
  return weave(&c->loom, &a->tactics, a->arena, &a->woven);
}

static cm_status hold_round(contest *c, size_t size, size_t workers) {
  TRY(parallel_for(c->loom.request->job, MIN(workers, size), size, make_attempt, c));
  for (attempt *a = c->attempts; a < c->attempts + size; a++) {
    c->work += MAX(a->woven.evidence.work, LEAST_WORK);
    if (a->woven.routes.cost < c->best_cost) {
      c->best = a->tactics;
      c->best_cost = a->woven.routes.cost;
      c->tests->inputs.count = c->tests->ends.count = 0;
      TRY(routes_tests(&a->woven.routes, c->arena, c->tests));
    }
    arena_clear(a->arena);
  }
  return CM_OK;
}

/* A round is held if the effort covers it, going by the work of the first attempt. */
static cm_status improve(contest *c, allowance *allowed) {
  job *job = c->loom.request->job;
  const settings *settings = c->loom.request->settings;
  uint64_t round_work = ROUND_SIZE * c->work;
  size_t workers = c->work >= PARALLEL_WORK ? usable_workers(job) : 1;
  for (uint64_t round = 0;
       c->best_cost > 0 && allowance_covers(allowed, c->work + round_work, DEFAULT_WORK); round++) {
    TRY(progress(job, "searching", allowance_used(allowed, c->work, DEFAULT_WORK)));
    for (size_t i = 0; i < ROUND_SIZE; i++)
      c->attempts[i].tactics =
          varied(c->best, rng_stream(settings->seed, round * ROUND_SIZE + i), round < FRESH_ROUNDS);
    TRY(hold_round(c, ROUND_SIZE, workers));
  }
  allowance_summarize(job, allowed);
  return CM_OK;
}

cm_status smallest_tests(const request *request, arena *arena, const domain *d, const suite *kept,
                         word_list *tests) {
  allowance allowed = allowance_of(request->settings);
  contest c = {.best_cost = UINT64_MAX, .arena = arena, .tests = tests};
  TRY(loom_open(request, arena, d, kept, &c.loom));
  for (size_t i = 0; i < ROUND_SIZE; i++)
    NEED(c.attempts[i].arena = arena_child(arena));
  c.attempts[0].tactics = usual_tactics;
  c.attempts[0].tactics.seed = request->settings->seed;
  TRY(hold_round(&c, 1, 1));
  c.loom.reports_progress = false;
  return improve(&c, &allowed);
}
