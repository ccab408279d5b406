#include "kernel/spec/count/exhaustive.h"

#include <math.h>
#include <string.h>

#include "base/phase.h"
#include "kernel/spec/count/exhaustive_plan.h"
#include "kernel/spec/count/knobs.h"
#include "partition/workers.h"

typedef struct exhaustive_worker {
  uint64_t *columns, *gate_words, *sums;
} exhaustive_worker;

typedef struct exhaustive_run {
  job *job;
  const count_query *question;
  const simd *simd;
  exhaustive_plan plan;
  exhaustive_worker *workers;
  range items;
} exhaustive_run;

static cm_status add_steps(arena *arena, const circuit *logic, const wire *wires, size_t count,
                           size_t *steps) {
  network plain, packed;
  TRY(network_from_circuit(arena, logic, wires, count, &plain));
  TRY(network_pack(arena, &plain, NULL, &packed));
  *steps += packed.nodes.count - packed.input_count;
  return CM_OK;
}

cm_status exhaustive_estimate(arena *arena, const count_query *question, double *work) {
  index_list causes = {0};
  TRY(exhaustive_causes(arena, question, &causes));
  *work = INFINITY;
  if (causes.count + question->rules.causes >= EXHAUSTIVE_CAUSES_MOST)
    return CM_OK;
  size_t steps = question->wire_count;
  TRY(add_steps(arena, question->logic, question->wires, question->wire_count, &steps));
  TRY(add_steps(arena, question->logic, question->conditions, question->condition_count, &steps));
  double lines = MAX(ldexp(1, (int)causes.count) / LINE_BITS / PLANNING_GAIN, 1);
  *work = (double)steps * lines * (double)question->rules.span.count;
  return CM_OK;
}

size_t exhaustive_workers(job *job, double work) {
  return work < THREADED_WORK ? 1 : usable_workers(job);
}

static bool guards_hold(const exhaustive_run *run, exhaustive_worker *self, uint64_t counter) {
  const exhaustive_plan *plan = &run->plan;
  if (!plan->guards.count)
    return true;
  for (size_t bit = plan->inner_bits; bit < plan->outer.count; bit++)
    self->gate_words[plan->outer.items[bit] + 1] = counter >> bit;
  circuit_evaluate(run->question->logic, self->gate_words);
  for (size_t i = 0; i < plan->guards.count; i++)
    if (!(wire_word(self->gate_words, plan->guards.items[i]) & 1))
      return false;
  return true;
}

static void set_outer_causes(const exhaustive_plan *plan, exhaustive_worker *self, uint64_t counter,
                             size_t bits) {
  for (size_t bit = 0; bit < bits; bit++)
    memset(self->columns + plan->outer.items[bit] * plan->words, counter >> bit & 1 ? 0xff : 0,
           plan->words * sizeof(uint64_t));
}

static void run_steps(const exhaustive_run *run, exhaustive_worker *self, size_t from) {
  const exhaustive_plan *plan = &run->plan;
  if (from < plan->steps.count)
    run->simd->run(plan->steps.items + from, plan->steps.count - from, self->columns, plan->words,
                   self->sums);
}

static cm_status count_item(void *context, size_t item, size_t worker) {
  const exhaustive_run *run = context;
  const exhaustive_plan *plan = &run->plan;
  exhaustive_worker *self = &run->workers[worker];
  uint64_t counter = (run->items.first + item) << plan->inner_bits;
  if (!guards_hold(run, self, counter))
    return CM_OK;
  for (size_t bit = 0; bit < plan->tile.count; bit++)
    column_fill_counting(self->columns + plan->tile.items[bit] * plan->words, plan->words, bit);
  set_outer_causes(plan, self, counter, plan->outer.count);
  run_steps(run, self, 0);
  for (uint64_t turn = 1; turn >> plan->inner_bits == 0; turn++) {
    set_outer_causes(plan, self, turn, lowest_one(turn) + 1);
    run_steps(run, self, plan->resume[lowest_one(turn)]);
  }
  return progress(run->job, "counting", (double)item / (double)run->items.count);
}

static cm_status open_workers(arena *arena, exhaustive_run *run, size_t workers) {
  ALLOC(arena, run->workers, workers);
  /* The spare lines keep two workers off one line of the cache. */
  for (exhaustive_worker *self = run->workers; self < run->workers + workers; self++) {
    ALLOC(arena, self->columns, run->plan.column_count * run->plan.words);
    ALLOC(arena, self->gate_words, run->question->logic->gates.count + LINE_WORDS);
    ALLOC(arena, self->sums, run->question->wire_count + LINE_WORDS);
  }
  return CM_OK;
}

cm_status count_exhaustively(job *job, arena *scratch, const count_query *question, double work,
                             arena *arena, natural *counts) {
  exhaustive_run run = {.job = job, .question = question, .simd = simd_best()};
  const exhaustive_plan *plan = &run.plan;
  phase counting = phase_begin(job, "counting by exhaustive simulation");
  TRY(exhaustive_plan_make(job, scratch, question, work, &run.plan));
  size_t item_bits = plan->outer.count - question->rules.causes - plan->inner_bits;
  run.items =
      (range){question->rules.span.first << item_bits, question->rules.span.count << item_bits};
  size_t workers = MIN(exhaustive_workers(job, work), run.items.count);
  TRY(open_workers(scratch, &run, workers));
  TRY(parallel_for(job, workers, run.items.count, count_item, &run));
  phase_end(&counting, (uint64_t)work, "%zu steps over %zu tile, %zu unrolled and %zu outer causes",
            plan->steps.count, plan->tile.count, plan->unrolled, plan->outer.count);
  /* A tile of less than a line holds each of its rules several times. */
  uint64_t repeats = plan->words * WORD_BITS >> plan->tile.count;
  size_t idle =
      question->logic->input_count - plan->tile.count - plan->unrolled - plan->outer.count;
  for (size_t i = 0; i < question->wire_count; i++)
    for (size_t worker = 0; worker < workers; worker++)
      TRY(natural_add_word(arena, &counts[i], run.workers[worker].sums[i] / repeats, idle));
  return CM_OK;
}
