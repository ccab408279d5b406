/* Myers's backtracking heuristic, from The Art of Software Testing. Each effect in turn is made
   true, and traced back through the graph:

   - an OR that is true has one true operand at a time, and only that one is traced further;
   - an AND that is false has every other combination of its operands. Those that are true are not
     traced further, and nor are any where all are false: one way to get them is enough;
   - an OR that is false, and an AND that is true, leave no choice, and all operands are traced.

   The choices multiply. Where that gives too many combinations, they are added instead: a wire
   whose ways have all been tried for this effect takes only its first that gives a valid test. */
#include <assert.h>

#include "base/limits.h"
#include "base/phase.h"
#include "kernel/spec/random_patterns.h"
#include "kernel/spec/screen.h"
#include "kernel/spec/start.h"
#include "kernel/spec/strategies.h"

enum { MOST_STEPS = 200000000, SOLVER_STEPS_PER_GATE = 4 };

/* A wire to trace back from, and the way that is being tried. */
typedef struct backtrace_choice {
  uint64_t way;
  size_t trail_size, agenda_size; /* before that way */
  uint64_t combinations;          /* before its first way */
} backtrace_choice;

typedef struct backtracer {
  const request *request;
  arena *arena;
  rule_space space;
  wire *expanded; /* for each gate of the relations, the same without XOR */
  bool *holds;    /* for each wire: it is on the trail */
  bool *traced;   /* for each wire: it is on the agenda */
  bool *spent;    /* for each wire: its ways have all been tried */
  bool multiplies;
  wire_list trail, agenda;
  LIST(backtrace_choice) choices; /* for the agenda's first wires */
  solver *sat;
  rule_list rules;
  map known; /* the rules */
  uint64_t steps, combinations;
} backtracer;

static wire expand_xor(circuit *logic, wire a, wire b) {
  wire first = circuit_and(logic, a, wire_not(b));
  return circuit_or(logic, first, circuit_and(logic, wire_not(a), b));
}

static cm_status expand_relations(backtracer *trace) {
  const spec *spec = trace->space.spec;
  circuit *logic = &trace->space.logic;
  ALLOC(trace->arena, trace->expanded, spec->relation_gates);
  for (size_t index = 1; index < spec->relation_gates; index++) {
    const gate *gate = &spec->logic.gates.items[index];
    wire *result = &trace->expanded[index];
    if (gate->op == GATE_INPUT)
      *result = gate_wire(index);
    else if (gate->op != GATE_XOR)
      *result = circuit_fold_image(logic, &spec->logic, index, trace->expanded);
    else
      for (size_t i = 0; i < gate->count; i++)
        *result = expand_xor(logic, *result,
                             wire_image(trace->expanded, gate_operands(&spec->logic, gate)[i]));
  }
  return logic->status;
}

static uint64_t way_count(const circuit *logic, wire signal) {
  const gate *gate = &logic->gates.items[wire_gate(signal)];
  if (gate->op == GATE_OR && !wire_negated(signal))
    return gate->count;
  return gate->op == GATE_AND && wire_negated(signal) ? low_ones(gate->count) : 1;
}

/* False if the wire is already set the other way. The lists have room for every gate. */
static bool set_wire(backtracer *trace, wire signal, bool is_traced) {
  assert(trace->agenda.count <= trace->trail.count);
  trace->steps++;
  if (trace->holds[wire_not(signal)])
    return false;
  if (!trace->holds[signal])
    trace->trail.items[trace->trail.count++] = signal;
  trace->holds[signal] = true;
  if (is_traced && !trace->traced[signal])
    trace->agenda.items[trace->agenda.count++] = signal;
  trace->traced[signal] |= is_traced;
  return true;
}

static bool try_way(backtracer *trace, wire signal, uint64_t way) {
  const circuit *logic = &trace->space.logic;
  const gate *gate = &logic->gates.items[wire_gate(signal)];
  bool is_true = !wire_negated(signal), fits = true;
  for (size_t i = 0; i < gate->count && fits; i++) {
    bool value = is_true, is_traced = true;
    if (gate->op == GATE_OR && is_true) {
      value = is_traced = i == way;
    } else if (gate->op == GATE_AND && !is_true) {
      value = i < WORD_BITS && way >> i & 1;
      is_traced = !value && way > 0;
    }
    fits = set_wire(trace, wire_is(gate_operands(logic, gate)[i], value), is_traced);
  }
  return fits;
}

static void undo_to(backtracer *trace, size_t trail_size, size_t agenda_size) {
  while (trace->trail.count > trail_size)
    trace->holds[trace->trail.items[--trace->trail.count]] = false;
  while (trace->agenda.count > agenda_size)
    trace->traced[trace->agenda.items[--trace->agenda.count]] = false;
}

static cm_status solve_trail(backtracer *trace, bool *possible) {
  return solver_solve(trace->sat, trace->trail.items, trace->trail.count, possible);
}

static bool has_next_way(const backtracer *trace, const backtrace_choice *made, wire signal) {
  if (!trace->multiplies && trace->spent[signal] && trace->combinations > made->combinations)
    return false;
  return made->way < way_count(&trace->space.logic, signal);
}

/* Moves the last choice to its next way that fits, or else the one before. */
static cm_status next_way(backtracer *trace, bool *found) {
  for (*found = false; !*found && trace->choices.count > 0 && trace->steps <= MOST_STEPS;) {
    backtrace_choice *last = &trace->choices.items[trace->choices.count - 1];
    wire signal = trace->agenda.items[trace->choices.count - 1];
    undo_to(trace, last->trail_size, last->agenda_size);
    if (!has_next_way(trace, last, signal)) {
      trace->spent[signal] = true;
      trace->choices.count--;
      continue;
    }
    *found = try_way(trace, signal, last->way++);
    if (*found && !trace->multiplies && way_count(&trace->space.logic, signal) > 1) {
      trace->steps += SOLVER_STEPS_PER_GATE * trace->space.logic.gates.count;
      TRY(solve_trail(trace, found));
    }
  }
  return CM_OK;
}

static cm_status note_rule(backtracer *trace, const uint64_t *rule, bool *is_new) {
  size_t before = trace->known.count;
  TRY(map_intern(&trace->known, rule_key(&trace->rules, rule), &(uint32_t){0}));
  *is_new = trace->known.count > before;
  return CM_OK;
}

/* Completes the traced combination to a valid test, if it can be. */
static cm_status add_combination(backtracer *trace) {
  bool possible, is_new;
  TRY(solve_trail(trace, &possible));
  if (!possible)
    return CM_OK;
  TRY(rules_add_solution(&trace->rules, &trace->space, trace->sat));
  TRY(note_rule(trace, rule_at(&trace->rules, rule_count(&trace->rules) - 1), &is_new));
  trace->rules.matrix.rows -= !is_new;
  return CM_OK;
}

static bool is_past_limit(const backtracer *trace) {
  return trace->steps > MOST_STEPS || trace->combinations > LIMIT_MYERS_TESTS;
}

/* Counts the combinations; and once there is a solver, makes their tests. */
static cm_status trace_effects(backtracer *trace) {
  const spec *spec = trace->space.spec;
  trace->steps = trace->combinations = trace->choices.count = 0;
  for (size_t i = 0; i < spec->effects.count && !is_past_limit(trace); i++) {
    undo_to(trace, 0, 0);
    memset(trace->spent, 0, 2 * trace->space.logic.gates.count * sizeof *trace->spent);
    set_wire(trace, wire_image(trace->expanded, spec->effects.items[i].value), true);
    for (bool found = true; found && !is_past_limit(trace);) {
      if (trace->choices.count < trace->agenda.count) {
        PUSH(trace->arena, trace->choices,
             (backtrace_choice){0, trace->trail.count, trace->agenda.count, trace->combinations});
      } else {
        trace->combinations++;
        TRY(progress(trace->request->job, "tracing effects",
                     (double)i / (double)spec->effects.count));
        TRY(trace->sat ? add_combination(trace) : CM_OK);
      }
      TRY(next_way(trace, &found));
    }
  }
  return CM_OK;
}

static cm_status backtracer_open(backtracer *trace, const suite *starts) {
  screened_tests screened;
  TRY(screen_tests(trace->request, trace->arena, &trace->space, starts, &screened));
  TRY(expand_relations(trace));
  size_t wires = 2 * trace->space.logic.gates.count;
  ALLOC(trace->arena, trace->holds, wires);
  ALLOC(trace->arena, trace->traced, wires);
  ALLOC(trace->arena, trace->spent, wires);
  RESERVE(trace->arena, trace->trail, wires);
  RESERVE(trace->arena, trace->agenda, wires);
  trace->rules = rule_list_of(trace->arena, &trace->space);
  trace->known.arena = trace->arena;
  bool is_new;
  for (size_t i = 0; i < starts->tests.count; i++)
    TRY(note_rule(trace, rule_at(&screened.rules, i), &is_new));
  return CM_OK;
}

cm_status spec_myers(const request *request, suite *tests) {
  backtracer trace = {.request = request, .multiplies = true};
  NEED(trace.arena = arena_child(request->job->arena));
  TRY(rule_space_open(trace.arena, &request->model->spec, false, &trace.space));
  TRY(backtracer_open(&trace, tests));
  phase tracing = phase_begin(request->job, "backtracing");
  TRY(trace_effects(&trace));
  trace.multiplies = !is_past_limit(&trace);

  TRY(solver_open(request->job, trace.arena, &trace.space.logic, &trace.sat));
  solver_require(trace.sat, trace.space.valid);
  for (size_t i = 0; i < trace.space.variables.count; i++)
    solver_prefer(trace.sat, wire_not(trace.space.variables.items[i]));
  TRY(trace_effects(&trace));
  phase_end(&tracing, trace.steps, "%s combinations", grouped(trace.combinations).text);
  if (is_past_limit(&trace))
    return refuse(request->job, NOWHERE,
                  "myers gives this spec more than the limit of %s combinations to try; use "
                  "--strategy mutation",
                  grouped(LIMIT_MYERS_TESTS).text);
  if (!trace.multiplies)
    summarize(request->job, "each operator's ways are tried once for an effect, as they have "
                            "too many combinations");
  TRY(add_rule_tests(request, &trace.space, NULL, &trace.rules, tests));
  arena_free(trace.arena);
  return CM_OK;
}
