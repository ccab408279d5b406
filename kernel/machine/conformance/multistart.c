#include "kernel/machine/conformance/multistart.h"

#include "base/phase.h"
#include "kernel/machine/conformance/spyh.h"
#include "kernel/suite/effort.h"
#include "partition/workers.h"

typedef struct spyh_attempt {
  spyh_weights weights;
  arena *arena;
  spyh_suite built;
} spyh_attempt;

typedef struct multistart {
  spyh_problem problem;
  spyh_attempt attempts[ATTEMPTS_IN_A_ROUND];
  uint64_t work, first_work; /* of all attempts; of the first */
  uint64_t round;
  spyh_weights best;
  uint64_t best_cost;
  arena *arena;
  word_list *tests; /* of the best */
} multistart;

static const spyh_weights default_weights = {.rival_weight = 1,
                                             .end_weight = 1,
                                             .blocked_weight = 2,
                                             .depth_weight = 0.2F,
                                             .target_weight = 1,
                                             .noise = 0.1F};

/* Draws a value anew, mostly near `low`: always if `fresh`, else one time in three. */
static void vary(rng *random, bool fresh, float *value, float low, float high) {
  float fraction = random_fraction(random);
  if (fresh || rng_below(random, 3) == 0)
    *value = low + (high - low) * fraction * fraction;
}

static spyh_weights varied(spyh_weights t, rng random, bool fresh) {
  t.seed = rng_next(&random);
  vary(&random, fresh, &t.rival_weight, 0.1F, 4);
  vary(&random, fresh, &t.end_weight, 0, 3);
  vary(&random, fresh, &t.blocked_weight, 0, 6);
  vary(&random, fresh, &t.depth_weight, -0.5F, 2);
  vary(&random, fresh, &t.target_weight, -0.5F, 4);
  vary(&random, fresh, &t.noise, 0.01F, 2);
  return t;
}

static cm_status make_attempt(void *context, size_t item, size_t worker) {
  (void)worker;
  multistart *c = context;
  spyh_attempt *a = &c->attempts[item];
  return spyh_build(&c->problem, &a->weights, a->arena, &a->built);
}

static cm_status run_attempts(multistart *c, size_t size, size_t workers) {
  TRY(parallel_for(c->problem.request->job, MIN(workers, size), size, make_attempt, c));
  for (spyh_attempt *a = c->attempts; a < c->attempts + size; a++) {
    c->work += MAX(a->built.tree.work, ATTEMPT_LEAST_WORK);
    if (a->built.growing.cost < c->best_cost) {
      c->best = a->weights;
      c->best_cost = a->built.growing.cost;
      c->tests->inputs.count = c->tests->ends.count = 0;
      TRY(growing_tests(&a->built.growing, c->arena, c->tests));
    }
    arena_clear(a->arena);
  }
  return CM_OK;
}

/* A round is held if the effort covers it, going by the work of the first attempt. */
static void charge_next_round(const multistart *c, anytime_search *rounds) {
  rounds->work = c->work + ATTEMPTS_IN_A_ROUND * c->first_work;
  rounds->finished = c->best_cost == 0;
}

static cm_status run_round(anytime_search *rounds) {
  multistart *c = rounds->context;
  const request *request = c->problem.request;
  for (size_t i = 0; i < ATTEMPTS_IN_A_ROUND; i++) {
    rng random = rng_stream(request->settings->seed, c->round * ATTEMPTS_IN_A_ROUND + i);
    c->attempts[i].weights = varied(c->best, random, c->round < FRESH_ROUNDS);
  }
  c->round++;
  size_t workers = c->first_work >= ATTEMPT_PARALLEL_WORK ? usable_workers(request->job) : 1;
  TRY(run_attempts(c, ATTEMPTS_IN_A_ROUND, workers));
  charge_next_round(c, rounds);
  return CM_OK;
}

cm_status multistart_tests(const request *request, arena *arena, const fault_domain *d,
                           const suite *kept, word_list *tests) {
  multistart c = {.best_cost = UINT64_MAX, .arena = arena, .tests = tests};
  TRY(spyh_open(request, arena, d, kept, &c.problem));
  for (size_t i = 0; i < ATTEMPTS_IN_A_ROUND; i++)
    NEED(c.attempts[i].arena = arena_child(arena));
  c.attempts[0].weights = default_weights;
  c.attempts[0].weights.seed = request->settings->seed;
  phase timed = phase_begin(request->job, "first attempt");
  TRY(run_attempts(&c, 1, 1));
  phase_end(&timed, c.work, "%s steps and tests", grouped(c.best_cost).text);
  c.first_work = c.work;
  c.problem.reports_progress = false;
  anytime_search rounds = {"searching", &c, run_round, .unit = MULTISTART_WORK};
  charge_next_round(&c, &rounds);
  return search_in_rounds(request->job, request->budget, &rounds);
}
