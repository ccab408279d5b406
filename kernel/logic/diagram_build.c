/* From a circuit to diagrams. The variable order decides whether that takes milliseconds or for
   ever, so several orders race, and the first to finish wins. */
#include "base/sort.h"
#include "kernel/logic/diagram.h"
#include "kernel/logic/order.h"

enum { FIRST_TURN = 1 << 13 };

/* What is to be built. */
typedef struct blueprint {
  const circuit *logic;
  const wire *wires;
  size_t wire_count;
  index_list gates;
  uint64_t *operands; /* room for those of the widest gate */
} blueprint;

/* A build that can stop at its budget and go on later. */
typedef struct attempt {
  arena *arena;
  diagram *dd;
  bdd *function_of; /* each gate */
  size_t done;      /* of the blueprint's gates */
} attempt;

static cm_status draw_blueprint(arena *arena, const circuit *logic, const wire *wires, size_t count,
                                blueprint *plan) {
  *plan = (blueprint){.logic = logic, .wires = wires, .wire_count = count};
  TRY(order_gates(arena, logic, wires, count, &plan->gates));
  size_t widest = 0;
  for (size_t i = 0; i < plan->gates.count; i++)
    widest = MAX(widest, logic->gates.items[plan->gates.items[i]].count);
  ALLOC(arena, plan->operands, widest);
  return CM_OK;
}

static bdd wire_function(const attempt *build, wire signal) {
  return build->function_of[wire_gate(signal)] ^ wire_negated(signal);
}

/* Joins neighbours in the order, then neighbouring results, which keeps the partial ones small. */
static bdd build_gate(const blueprint *plan, const attempt *build, const gate *gate) {
  diagram *dd = build->dd;
  if (gate->op == GATE_INPUT)
    return diagram_variable(dd, gate->first);
  if (gate->count == 0)
    return gate->op == GATE_AND;
  bool dual = gate->op == GATE_OR;
  uint64_t *parts = plan->operands;
  for (size_t i = 0; i < gate->count; i++) {
    bdd f = wire_function(build, gate_operands(plan->logic, gate)[i]) ^ dual;
    parts[i] = (uint64_t)diagram_level(dd, f) << 32 | f;
  }
  sort_words(parts, gate->count);
  for (size_t gap = 1; gap < gate->count; gap *= 2)
    for (size_t i = 0; i + gap < gate->count; i += 2 * gap) {
      bdd f = (bdd)parts[i], g = (bdd)parts[i + gap];
      parts[i] = gate->op == GATE_XOR ? diagram_xor(dd, f, g) : diagram_and(dd, f, g);
    }
  return (bdd)parts[0] ^ dual;
}

static cm_status advance(const blueprint *plan, attempt *build) {
  for (; build->done < plan->gates.count; build->done++) {
    uint32_t index = plan->gates.items[build->done];
    build->function_of[index] = build_gate(plan, build, &plan->logic->gates.items[index]);
    TRY(build->dd->status);
  }
  return CM_OK;
}

static void collect(const blueprint *plan, const attempt *build, bdd *functions) {
  for (size_t i = 0; i < plan->wire_count; i++)
    functions[i] = wire_function(build, plan->wires[i]);
}

static cm_status add_wires(attempt *build, const circuit *logic, const wire *wires, size_t count,
                           bdd *functions) {
  blueprint plan;
  TRY(draw_blueprint(build->arena, logic, wires, count, &plan));
  ALLOC(build->arena, build->function_of, logic->gates.count);
  TRY(advance(&plan, build));
  collect(&plan, build, functions);
  return CM_OK;
}

cm_status diagram_add_wires(diagram *dd, const circuit *logic, const wire *wires, size_t count,
                            bdd *functions) {
  attempt build = {.arena = arena_child(dd->arena), .dd = dd};
  NEED(build.arena);
  cm_status status = add_wires(&build, logic, wires, count, functions);
  arena_free(build.arena);
  return status;
}

static cm_status start_attempt(job *job, arena *arena, const blueprint *plan, order_kind kind,
                               attempt *build) {
  NEED(build->arena = arena_child(arena));
  uint32_t *order;
  TRY(order_variables(build->arena, plan->logic, plan->wires, plan->wire_count, kind, &order));
  ALLOC(build->arena, build->function_of, plan->logic->gates.count);
  return diagram_open(job, build->arena, plan->logic->input_count, order, 0, &build->dd);
}

/* Lets an attempt take up to `turn` steps of the budget. */
static cm_status take_turn(const blueprint *plan, attempt *build, uint64_t turn, uint64_t *budget) {
  diagram *dd = build->dd;
  dd->status = CM_OK;
  dd->budget = MIN(turn, *budget);
  *budget -= dd->budget;
  cm_status status = advance(plan, build);
  *budget = status == CM_OK ? *budget + dd->budget : *budget;
  return status;
}

static cm_status race(job *job, arena *arena, const blueprint *plan, uint64_t budget,
                      attempt *builds, attempt **winner) {
  for (uint64_t turn = FIRST_TURN + 4 * plan->logic->operands.count;; turn += turn / 2)
    for (order_kind kind = 0; kind < ORDER_KINDS; kind++) {
      attempt *build = &builds[kind];
      if (!build->dd)
        TRY(start_attempt(job, arena, plan, kind, build));
      cm_status status = take_turn(plan, build, turn, &budget);
      if (status == CM_OK) {
        build->dd->budget = budget;
        *winner = build;
      }
      if (status != CM_OVER_LIMIT || budget == 0)
        return status;
    }
}

cm_status diagram_build(job *job, arena *arena, const circuit *logic, const wire *wires,
                        size_t count, uint64_t budget, diagram **built, bdd *functions) {
  blueprint plan;
  attempt builds[ORDER_KINDS] = {0}, *winner = NULL;
  TRY(draw_blueprint(arena, logic, wires, count, &plan));
  cm_status status = race(job, arena, &plan, budget, builds, &winner);
  for (order_kind kind = 0; kind < ORDER_KINDS; kind++)
    if (&builds[kind] != winner)
      arena_free(builds[kind].arena);
  if (winner) {
    collect(&plan, winner, functions);
    *built = winner->dd;
  }
  return status;
}
