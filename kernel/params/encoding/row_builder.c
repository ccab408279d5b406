#include "kernel/params/encoding/row_builder.h"

#include <string.h>

cm_status task_open_solver(array_task *task, solver **sat, bool *any_valid) {
  const params *model = task->criterion->model;
  *sat = NULL;
  *any_valid = true;
  if (!task->required.count && task->factors.count == model->parameters.count)
    return CM_OK;
  TRY(solver_open(task->job, task->arena, &task->logic, sat));
  solver_require(*sat, model->well_formed);
  for (size_t i = 0; i < task->required.count; i++)
    solver_require(*sat, task->required.items[i]);
  for (size_t f = model->parameters.count; f < task->factors.count; f++) {
    const factor *derived = &task->factors.items[f];
    wire *choices;
    ALLOC(task->arena, choices, derived->count);
    for (size_t v = 0; v < derived->count; v++)
      choices[v] = derived->values[v].holds;
    solver_require_any(*sat, choices, derived->count);
  }
  return solver_solve(*sat, NULL, 0, any_valid);
}

static void set_witness(row_builder *rows, literal each) {
  rows->witness.cells[rows->space->column_of.items[each]] = each;
  bit_set(rows->witness.bits, each);
}

/* On a yes, the solver's row becomes the witness. */
static cm_status ask_solver(row_builder *rows, const literal *literals, size_t count,
                            bool *possible) {
  const space *space = rows->space;
  const circuit *logic = &space->task->logic;
  for (size_t i = 0; i < count; i++)
    rows->assumed[i] = space->holds.items[literals[i]];
  TRY(solver_solve(rows->sat, rows->assumed, count, possible));
  if (!*possible)
    return CM_OK;
  for (size_t i = 0; i < rows->inputs.count; i++)
    rows->gate_words[rows->inputs.items[i]] =
        solver_value(rows->sat, gate_wire(rows->inputs.items[i]));
  if (rows->reads_gates)
    circuit_evaluate(logic, rows->gate_words);
  memset(rows->witness.bits, 0, space->words * sizeof *rows->witness.bits);
  for (literal l = 0; l < space->literals; l++)
    if (wire_word(rows->gate_words, space->holds.items[l]) & 1)
      set_witness(rows, l);
  return CM_OK;
}

cm_status row_builder_open(arena *arena, space *space, solver *sat, uint64_t seed,
                           row_builder *opened) {
  *opened = (row_builder){.space = space, .sat = sat, .random = rng_stream(seed, 0)};
  TRY(domains_open(arena, space, &opened->domains));
  TRY(repairer_open(arena, space, &opened->repairer));
  ALLOC(arena, opened->witness.cells, space->columns);
  ALLOC(arena, opened->witness.bits, space->words);
  ALLOC(arena, opened->assumed, space->columns);
  if (!sat) {
    for (size_t c = 0; c < space->columns; c++)
      set_witness(opened, space->first.items[c]);
    return CM_OK;
  }
  bool possible;
  const circuit *logic = &space->task->logic;
  ALLOC(arena, opened->gate_words, logic->gates.count);
  for (uint32_t g = 1; g < logic->gates.count; g++)
    if (logic->gates.items[g].op == GATE_INPUT)
      PUSH(arena, opened->inputs, g);
  for (literal l = 0; l < space->literals; l++)
    opened->reads_gates |= logic->gates.items[wire_gate(space->holds.items[l])].op != GATE_INPUT;
  TRY(ask_solver(opened, NULL, 0, &possible));
  assert(possible);
  return CM_OK;
}

cm_status row_builder_start(row_builder *rows, const literal *literals, size_t count,
                            bool *possible) {
  domains *state = &rows->domains;
  domains_undo(state, state->root);
  *possible = domains_assume_all(state, literals, count);
  if (!*possible || repair_row(&rows->repairer, state, state->root, &rows->witness, &rows->random))
    return CM_OK;
  TRY(ask_solver(rows, literals, count, possible));
  if (!*possible)
    domains_undo(state, state->root);
  return CM_OK;
}

bool row_builder_extend(row_builder *rows, const literal *literals, size_t count) {
  domains *state = &rows->domains;
  checkpoint before = state->now;
  if (!domains_assume_all(state, literals, count))
    return false;
  if (repair_row(&rows->repairer, state, before, &rows->witness, &rows->random))
    return true;
  domains_undo(state, before);
  return false;
}
