#include "kernel/spec/count/model_count.h"

#include "base/phase.h"
#include "kernel/logic/diagram.h"
#include "kernel/spec/count/exhaustive.h"
#include "kernel/spec/count/knobs.h"

/* Whether the first causes, read as a number, are at least `bound`. */
static wire at_least(circuit *logic, size_t causes, uint64_t bound) {
  wire result = WIRE_TRUE;
  for (size_t bit = 0; bit < causes; bit++) {
    wire cause = gate_wire(causes - bit);
    result =
        bound >> bit & 1 ? circuit_and(logic, cause, result) : circuit_or(logic, cause, result);
  }
  return bound >> causes ? WIRE_FALSE : result;
}

static cm_status count_by_diagram(job *job, arena *scratch, const count_query *question,
                                  uint64_t steps, arena *arena, natural *counts) {
  circuit logic;
  wire *wires;
  bdd *functions;
  diagram *dd;
  TRY(circuit_copy(scratch, question->logic, &logic));
  ALLOC(scratch, wires, question->wire_count);
  ALLOC(scratch, functions, question->wire_count);
  rule_range rules = question->rules;
  wire started = at_least(&logic, rules.causes, rules.span.first);
  wire ended = at_least(&logic, rules.causes, rules.span.first + rules.span.count);
  wire kept = circuit_fold(&logic, GATE_AND, question->conditions, question->condition_count);
  kept = circuit_and(&logic, kept, circuit_and(&logic, started, wire_not(ended)));
  for (size_t i = 0; i < question->wire_count; i++)
    wires[i] = circuit_and(&logic, kept, question->wires[i]);
  TRY(logic.status);
  if (question->guide == WIRE_FALSE) {
    TRY(diagram_build(job, scratch, &logic, wires, question->wire_count, steps, &dd, functions));
  } else {
    TRY(diagram_build(job, scratch, &logic, &question->guide, 1, steps, &dd, functions));
    TRY(diagram_add_wires(dd, &logic, wires, question->wire_count, functions));
  }
  return diagram_count(dd, functions, question->wire_count, arena, counts);
}

static count_query single_wire(const count_query *question, size_t index) {
  count_query single = *question;
  single.wires += index;
  single.wire_count = 1;
  return single;
}

/* Wires that depend on different causes may be far cheaper to simulate one by one. Lowers `work`,
   the estimate for all together, if so. */
static cm_status consider_apart(arena *scratch, const count_query *question, double *work,
                                bool *apart) {
  double sum = 0;
  for (size_t i = 0; i < question->wire_count && sum < *work / 2; i++) {
    count_query single = single_wire(question, i);
    double part;
    arena_clear(scratch);
    TRY(exhaustive_estimate(scratch, &single, &part));
    sum += part;
  }
  *apart = sum < *work / 2;
  *work = *apart ? sum : *work;
  return CM_OK;
}

cm_status least_exhaustive_work(arena *arena, const count_query *question, double *work) {
  bool apart;
  struct arena *scratch = arena_child(arena);
  NEED(scratch);
  TRY(exhaustive_estimate(scratch, question, work));
  return consider_apart(scratch, question, work, &apart);
}

/* The diagram has one thread, so the more share a simulation, the sooner it gives way. Whether
   there is an answer never depends on that. */
static double diagram_work(job *job, double exhaustive_work, double limit) {
  if (exhaustive_work > limit)
    return limit;
  return exhaustive_work / EXHAUSTIVE_PER_DIAGRAM /
         (double)exhaustive_workers(job, exhaustive_work);
}

static cm_status count_either_way(job *job, arena *scratch, const count_query *question,
                                  double limit, arena *arena, natural *counts) {
  double work;
  bool apart = false;
  TRY(exhaustive_estimate(scratch, question, &work));
  double steps = diagram_work(job, work, limit) / DIAGRAM_STEP_WORK;
  if (steps >= DIAGRAM_STEPS_LEAST) {
    phase building = phase_begin(job, "counting by decision diagram");
    cm_status status = count_by_diagram(job, scratch, question,
                                        (uint64_t)MIN(steps, DIAGRAM_STEPS_MOST), arena, counts);
    phase_end(&building, 0, "%s", status == CM_OK ? "counted" : "too large");
    /* Simulation needs little memory. */
    if (status != CM_OVER_LIMIT && (status != CM_NO_MEMORY || work > limit))
      return status;
    for (size_t i = 0; i < question->wire_count; i++)
      counts[i].count = 0;
  }
  if (work > COUNT_WORK_QUICK)
    TRY(consider_apart(scratch, question, &work, &apart));
  if (work > limit)
    return CM_OVER_LIMIT;
  arena_clear(scratch);
  if (!apart)
    return count_exhaustively(job, scratch, question, work, arena, counts);
  for (size_t i = 0; i < question->wire_count; i++) {
    count_query single = single_wire(question, i);
    TRY(count_models(job, &single, limit, arena, &counts[i]));
  }
  return CM_OK;
}

cm_status count_models(job *job, const count_query *question, double limit, arena *arena,
                       natural *counts) {
  if (!question->wire_count || !question->rules.span.count)
    return CM_OK;
  struct arena *scratch = arena_child(arena);
  NEED(scratch);
  cm_status status = count_either_way(job, scratch, question, limit, arena, counts);
  arena_free(scratch);
  return status;
}
