#include "run/valid_neighbour.h"

#include "kernel/logic/solve.h"
#include "kernel/params/finish.h"

struct neighbourhood {
  const request *request;
  arena *arena;
  circuit logic;
  solver *sat;
  wire **holds;  /* for each input column and value */
  wire *assumed; /* one for each column at most */
  bool *dropped; /* columns whose old value is no longer assumed */
  uint64_t *words;
};

/* A spec's value holds where the column's causes are as that value sets them. */
static cm_status wire_spec(neighbourhood *near, const spec *spec) {
  const layout *columns = near->request->columns;
  cell *cells;
  bool *rule;
  ALLOC(near->arena, cells, columns->count);
  ALLOC(near->arena, rule, spec->causes.count);
  for (size_t i = 0; i < spec->first_effect; i++)
    for (size_t value = 0; value < columns->items[i].value_count; value++) {
      cells[i] = (cell)value;
      spec_get_rule(spec, columns, cells, rule);
      near->holds[i][value] = WIRE_TRUE;
      for (size_t c = 0; c < spec->causes.count; c++)
        if (spec->causes.items[c].column == i)
          near->holds[i][value] =
              circuit_and(&near->logic, near->holds[i][value], wire_is(cause_wire(c), rule[c]));
    }
  solver_require(near->sat, spec->valid);
  return CM_OK;
}

static void wire_params(neighbourhood *near, const params *model) {
  for (size_t i = 0; i < model->parameters.count; i++)
    for (size_t v = 0; v < model->parameters.items[i].values.count; v++)
      near->holds[i][v] = model->parameters.items[i].values.items[v].holds;
  solver_require(near->sat, model->well_formed);
  for (size_t i = 0; i < model->constraints.count; i++)
    solver_require(near->sat, model->constraints.items[i].holds);
}

cm_status neighbourhood_open(const request *request, neighbourhood **opened) {
  const model *model = request->model;
  const layout *columns = request->columns;
  arena *arena = request->job->arena;
  neighbourhood *near;
  ALLOC(arena, near, 1);
  *near = (neighbourhood){request, .arena = arena};
  TRY(circuit_copy(arena, model->kind == CM_SPEC ? &model->spec.logic : &model->params.logic,
                   &near->logic));
  TRY(solver_open(request->job, arena, &near->logic, &near->sat));
  ALLOC(arena, near->holds, columns->count);
  size_t values = 0;
  for (size_t i = 0; i < columns->count; i++) {
    ALLOC(arena, near->holds[i], columns->items[i].value_count);
    values += columns->items[i].value_count;
  }
  if (model->kind == CM_SPEC)
    TRY(wire_spec(near, &model->spec));
  else
    wire_params(near, &model->params);
  ALLOC(arena, near->assumed, columns->count + values);
  ALLOC(arena, near->dropped, columns->count);
  ALLOC(arena, near->words, near->logic.gates.count);
  *opened = near;
  return near->logic.status;
}

static wire held(const neighbourhood *near, const test *test, size_t column) {
  return near
      ->holds[column][column_value(&near->request->columns->items[column], test->cells[column])];
}

static size_t assume(neighbourhood *near, const test *old, size_t changed, cell value) {
  const layout *columns = near->request->columns;
  size_t count = 0;
  for (size_t i = 0; i < columns->count; i++) {
    const column *each = &columns->items[i];
    if (each->expected)
      continue;
    if (!near->dropped[i])
      near->assumed[count++] = i == changed ? near->holds[i][value] : held(near, old, i);
    for (cell v = 0; v < each->value_count; v++)
      if (each->entries.items[v].negative && v != column_value(each, old->cells[i]))
        near->assumed[count++] = wire_not(near->holds[i][v]);
  }
  return count;
}

static cm_status adopt_solution(neighbourhood *near, test *changed) {
  const request *request = near->request;
  const layout *columns = request->columns;
  for (size_t g = 0; g < near->logic.gates.count; g++)
    if (near->logic.gates.items[g].op == GATE_INPUT)
      near->words[g] = solver_value(near->sat, gate_wire(g));
  circuit_evaluate(&near->logic, near->words);
  for (size_t i = 0; i < columns->count; i++)
    for (cell v = 0; near->dropped[i] && !(wire_word(near->words, held(near, changed, i)) & 1) &&
                     v < columns->items[i].value_count;
         v++)
      changed->cells[i] = v;
  if (request->model->kind == CM_SPEC)
    return spec_set_effects(near->arena, &request->model->spec, columns, changed, 1);
  suite one = {near->arena, columns->count, .tests = {changed, 1, 1}};
  return finish_rows(request->job, &request->model->params, columns, &one);
}

cm_status change_test(neighbourhood *near, const bool *pinned, size_t column, cell value,
                      test *changed, bool *possible) {
  const layout *columns = near->request->columns;
  memset(near->dropped, 0, columns->count * sizeof *near->dropped);
  for (;;) {
    TRY(solver_solve(near->sat, near->assumed, assume(near, changed, column, value), possible));
    if (*possible) {
      changed->cells[column] = value;
      return adopt_solution(near, changed);
    }
    size_t blamed = 0;
    while (blamed < columns->count && (blamed == column || pinned[blamed] ||
                                       near->dropped[blamed] || columns->items[blamed].expected ||
                                       !solver_blames(near->sat, held(near, changed, blamed))))
      blamed++;
    if (blamed == columns->count)
      return CM_OK;
    near->dropped[blamed] = true;
  }
}
