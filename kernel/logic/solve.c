#include "kernel/logic/solve.h"

#include "kernel/logic/cadical.h"

/* What the solver knows of a gate. */
typedef struct gate_variable {
  int variable;   /* 0 until the gate is needed */
  int preference; /* 1 for true, -1 for false */
} gate_variable;

struct solver {
  job *job;
  arena *arena;
  const circuit *logic;
  cadical *engine;
  LIST(gate_variable) gates;
  index_list unencoded; /* gates that have a variable, and no clauses yet */
  wire_list required;
  LIST(int) literals;
  int variables;
  cm_status status;
};

static bool is_cancelled(void *job) { return job_poll(job) != CM_OK; }

static void release(void *engine) { cadical_free(engine); }

static cm_status follow_circuit(solver *sat) {
  TRY(sat->logic->status);
  RESERVE(sat->arena, sat->gates, sat->logic->gates.count);
  sat->gates.count = sat->logic->gates.count;
  return CM_OK;
}

static void add_clause(const solver *sat, int a, int b, int c) {
  cadical_add(sat->engine, a);
  if (b)
    cadical_add(sat->engine, b);
  if (c)
    cadical_add(sat->engine, c);
  cadical_add(sat->engine, 0);
}

static int known_literal(const solver *sat, wire signal) {
  int variable = sat->gates.items[wire_gate(signal)].variable;
  return wire_negated(signal) ? -variable : variable;
}

/* Sets `literals` to those of the wires, and notes the gates that are new. */
static cm_status translate(solver *sat, const wire *wires, size_t count) {
  RESERVE(sat->arena, sat->literals, count);
  for (size_t i = 0; i < count; i++) {
    gate_variable *known = &sat->gates.items[wire_gate(wires[i])];
    if (!known->variable) {
      known->variable = ++sat->variables;
      PUSH(sat->arena, sat->unencoded, wire_gate(wires[i]));
      if (known->preference)
        cadical_prefer(sat->engine, known->preference * known->variable);
    }
    sat->literals.items[i] = known_literal(sat, wires[i]);
  }
  return CM_OK;
}

/* out = AND of the literals, each times `sign`. */
static void encode_and(const solver *sat, int out, int sign, size_t count) {
  for (size_t i = 0; i < count; i++)
    add_clause(sat, -out, sign * sat->literals.items[i], 0);
  for (size_t i = 0; i < count; i++)
    cadical_add(sat->engine, -sign * sat->literals.items[i]);
  add_clause(sat, out, 0, 0);
}

static void encode_xor(solver *sat, int out, size_t count) {
  int sum = sat->literals.items[0];
  for (size_t i = 1; i < count; i++) {
    int term = sat->literals.items[i], next = i + 1 < count ? ++sat->variables : out;
    add_clause(sat, -next, sum, term);
    add_clause(sat, -next, -sum, -term);
    add_clause(sat, next, -sum, term);
    add_clause(sat, next, sum, -term);
    sum = next;
  }
}

/* Tseitin's encoding, without recursion: circuits can be very deep. */
static cm_status encode_pending(solver *sat) {
  while (sat->unencoded.count) {
    uint32_t index = sat->unencoded.items[--sat->unencoded.count];
    const gate *each = &sat->logic->gates.items[index];
    if (each->op == GATE_INPUT)
      continue;
    int out = sat->gates.items[index].variable;
    TRY(translate(sat, gate_operands(sat->logic, each), each->count));
    if (each->op == GATE_XOR && each->count > 1)
      encode_xor(sat, out, each->count);
    else if (each->op == GATE_AND)
      encode_and(sat, out, 1, each->count);
    else
      encode_and(sat, -out, -1, each->count);
  }
  return CM_OK;
}

static cm_status require_any(solver *sat, const wire *wires, size_t count, bool negated) {
  TRY(follow_circuit(sat));
  TRY(translate(sat, wires, count));
  for (size_t i = 0; i < count; i++)
    cadical_add(sat->engine, negated ? -sat->literals.items[i] : sat->literals.items[i]);
  cadical_add(sat->engine, 0);
  return encode_pending(sat);
}

/* A required AND needs no variable, nor does an OR under it: a model in CNF stays as it is. */
static cm_status require(solver *sat, wire holds) {
  TRY(follow_circuit(sat));
  PUSH(sat->arena, sat->required, holds);
  for (size_t opened = 0; sat->required.count;) {
    wire next = sat->required.items[--sat->required.count];
    const gate *each = &sat->logic->gates.items[wire_gate(next)];
    const wire *operands = gate_operands(sat->logic, each);
    bool negated = wire_negated(next);
    /* Shared gates could be opened without end; the count stops that. */
    bool plain = (each->op == GATE_AND || each->op == GATE_OR) && !known_literal(sat, next) &&
                 opened++ < sat->gates.count;
    if (!plain)
      TRY(require_any(sat, &next, 1, false));
    else if ((each->op == GATE_OR) != negated)
      TRY(require_any(sat, operands, each->count, negated));
    else
      for (size_t i = each->count; i--;)
        PUSH(sat->arena, sat->required, operands[i] ^ negated);
  }
  return CM_OK;
}

cm_status solver_open(job *job, arena *arena, const circuit *logic, solver **opened) {
  solver *sat;
  ALLOC(arena, sat, 1);
  *sat = (solver){job, arena, logic, .engine = cadical_new(is_cancelled, job)};
  NEED(sat->engine);
  TRY(arena_defer(arena, release, sat->engine));
  *opened = sat;
  return require_any(sat, &(wire){WIRE_TRUE}, 1, false);
}

void solver_require(solver *sat, wire holds) {
  if (sat->status == CM_OK)
    sat->status = require(sat, holds);
}

void solver_require_any(solver *sat, const wire *wires, size_t count) {
  if (sat->status == CM_OK)
    sat->status = require_any(sat, wires, count, false);
}

void solver_prefer(solver *sat, wire holds) {
  if (sat->status != CM_OK || (sat->status = follow_circuit(sat)) != CM_OK)
    return;
  gate_variable *known = &sat->gates.items[wire_gate(holds)];
  known->preference = wire_negated(holds) ? -1 : 1;
  if (known->variable)
    cadical_prefer(sat->engine, known->preference * known->variable);
}

cm_status solver_try(solver *sat, const wire *assumed, size_t count, int conflicts, answer *found) {
  TRY(sat->status);
  TRY(follow_circuit(sat));
  TRY(translate(sat, assumed, count));
  if (sat->unencoded.count) {
    TRY(encode_pending(sat));
    TRY(translate(sat, assumed, count));
  }
  int result = cadical_solve(sat->engine, sat->literals.items, count, conflicts);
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
  gate_variable known = {0};
  if (wire_gate(signal) < sat->gates.count)
    known = sat->gates.items[wire_gate(signal)];
  bool value = known.variable ? cadical_value(sat->engine, known.variable) : known.preference > 0;
  return value != wire_negated(signal);
}

bool solver_blames(const solver *sat, wire assumed) {
  return cadical_blames(sat->engine, known_literal(sat, assumed));
}
