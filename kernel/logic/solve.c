#include "kernel/logic/solve.h"

#include "kernel/logic/cadical.h"
#include "kernel/logic/tseitin.h"

struct solver {
  job *job;
  cadical *engine;
  tseitin encoder;
  size_t variables_sent;
  LIST(int8_t) preferences; /* for each gate: 1 for true, -1 for false, or 0 */
  LIST(int) assumed;
  cm_status status;
};

static bool is_cancelled(void *job) { return job_poll(job) != CM_OK; }

static void release(void *engine) { cadical_free(engine); }

static int engine_literal(wire literal) {
  int variable = (int)wire_gate(literal) + 1;
  return wire_negated(literal) ? -variable : variable;
}

static int literal_of_wire(const solver *sat, wire signal) {
  return engine_literal(tseitin_literal(&sat->encoder, signal));
}

static int preference_of(const solver *sat, size_t gate) {
  return gate < sat->preferences.count ? sat->preferences.items[gate] : 0;
}

static void send_preference(const solver *sat, size_t gate) {
  if (preference_of(sat, gate) && tseitin_has(&sat->encoder, gate_wire(gate)))
    cadical_prefer(sat->engine, preference_of(sat, gate) * literal_of_wire(sat, gate_wire(gate)));
}

/* Moves to the engine what the encoder has added. */
static void send_clauses(solver *sat) {
  clause_list *added = &sat->encoder.clauses;
  while (sat->variables_sent < sat->encoder.gate_of.count)
    send_preference(sat, sat->encoder.gate_of.items[sat->variables_sent++]);
  for (size_t c = 0; c + 1 < added->starts.count; c++) {
    for (size_t i = added->starts.items[c]; i < added->starts.items[c + 1]; i++)
      cadical_add(sat->engine, engine_literal(added->literals.items[i]));
    cadical_add(sat->engine, 0);
  }
  added->literals.count = 0;
  added->starts.count = 1;
}

cm_status solver_open(job *job, arena *arena, const circuit *logic, solver **opened) {
  solver *sat;
  ALLOC(arena, sat, 1);
  *sat = (solver){job, .engine = cadical_new(is_cancelled, job)};
  NEED(sat->engine);
  TRY(arena_defer(arena, release, sat->engine));
  TRY(tseitin_open(arena, logic, &sat->encoder));
  *opened = sat;
  solver_require_any(sat, &(wire){WIRE_TRUE}, 1);
  return sat->status;
}

void solver_require(solver *sat, wire holds) {
  if (sat->status == CM_OK)
    sat->status = tseitin_require(&sat->encoder, holds);
  send_clauses(sat);
}

void solver_require_any(solver *sat, const wire *wires, size_t count) {
  if (sat->status == CM_OK)
    sat->status = tseitin_require_any(&sat->encoder, wires, count);
  send_clauses(sat);
}

static cm_status prefer(solver *sat, wire holds) {
  RESERVE(sat->encoder.arena, sat->preferences, sat->encoder.logic->gates.count);
  sat->preferences.count = sat->encoder.logic->gates.count;
  sat->preferences.items[wire_gate(holds)] = wire_negated(holds) ? -1 : 1;
  send_preference(sat, wire_gate(holds));
  return CM_OK;
}

void solver_prefer(solver *sat, wire holds) {
  if (sat->status == CM_OK)
    sat->status = prefer(sat, holds);
}

cm_status solver_try(solver *sat, const wire *assumed, size_t count, int conflicts, answer *found) {
  TRY(sat->status);
  TRY(tseitin_define(&sat->encoder, assumed, count));
  send_clauses(sat);
  RESERVE(sat->encoder.arena, sat->assumed, count);
  for (size_t i = 0; i < count; i++)
    sat->assumed.items[i] = literal_of_wire(sat, assumed[i]);
  int result = cadical_solve(sat->engine, sat->assumed.items, count, conflicts);
  NEED(result != CADICAL_FAILED);
  *found = result == CADICAL_YES ? ANSWER_YES : result == CADICAL_NO ? ANSWER_NO : ANSWER_UNKNOWN;
  return job_poll(sat->job);
}

cm_status solver_solve(solver *sat, const wire *assumed, size_t count, bool *possible) {
  answer found;
  TRY(solver_try(sat, assumed, count, NO_CONFLICT_LIMIT, &found));
  *possible = found == ANSWER_YES;
  return CM_OK;
}

bool solver_value(const solver *sat, wire signal) {
  wire plain = gate_wire(wire_gate(signal));
  bool value = tseitin_has(&sat->encoder, plain)
                   ? cadical_value(sat->engine, literal_of_wire(sat, plain))
                   : preference_of(sat, wire_gate(signal)) > 0;
  return value != wire_negated(signal);
}

bool solver_blames(const solver *sat, wire assumed) {
  return cadical_blames(sat->engine, literal_of_wire(sat, assumed));
}
