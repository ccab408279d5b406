#include "model/params.h"

cm_status params_open(arena *arena, params *model) {
  *model = (params){.well_formed = WIRE_TRUE};
  return circuit_open(arena, &model->logic);
}

cm_status params_add_parameter(params *model, const char *name, location where) {
  parameter added = {
      .name = name, .where = where, .applies = WIRE_TRUE, .when_constraint = NO_INDEX};
  PUSH(model->logic.arena, model->parameters, added);
  return CM_OK;
}

cm_status params_add_value(params *model, const char *name) {
  value added = {.weight = 1, .names = {.count = 1, .capacity = 1}};
  ALLOC(model->logic.arena, added.names.items, 1);
  added.names.items[0] = name;
  PUSH(model->logic.arena, model->parameters.items[model->parameters.count - 1].values, added);
  return CM_OK;
}

/* Adds to `rules` that the parameter has exactly one value, where its wires do not ensure it. */
static cm_status wire_parameter(arena *scratch, circuit *logic, parameter *wired,
                                wire_list *rules) {
  value *values = wired->values.items;
  if (wired->values.count == 2) {
    values[1].holds = circuit_input(logic);
    values[0].holds = wire_not(values[1].holds);
    return CM_OK;
  }
  wire *inputs;
  ALLOC(scratch, inputs, wired->values.count);
  for (size_t v = 0; v < wired->values.count; v++)
    inputs[v] = values[v].holds = circuit_input(logic);
  PUSH(scratch, *rules, circuit_exactly_one(logic, inputs, wired->values.count));
  return CM_OK;
}

static cm_status wire_all(arena *scratch, params *model) {
  wire_list rules = {0}, negatives = {0};
  for (size_t p = 0; p < model->parameters.count; p++) {
    parameter *wired = &model->parameters.items[p];
    TRY(wire_parameter(scratch, &model->logic, wired, &rules));
    for (size_t v = 0, entries = wired->values.count; v < wired->values.count; v++) {
      value *each = &wired->values.items[v];
      each->first_alias = (cell)entries;
      entries += each->names.count - 1;
      if (each->negative)
        PUSH(scratch, negatives, each->holds);
    }
  }
  if (negatives.count > 1)
    PUSH(scratch, rules, circuit_at_most_one(&model->logic, negatives.items, negatives.count));
  if (rules.count)
    model->well_formed = circuit_fold(&model->logic, GATE_AND, rules.items, rules.count);
  return model->logic.status;
}

cm_status params_wire(params *model) {
  arena *scratch = arena_child(model->logic.arena);
  NEED(scratch);
  cm_status status = wire_all(scratch, model);
  arena_free(scratch);
  return status;
}

static cm_status fill_column(arena *arena, const parameter *shown, column *filled) {
  const value *values = shown->values.items;
  *filled = (column){.name = shown->name,
                     .type = COLUMN_TEXT,
                     .expected = shown->result,
                     .value_count = shown->values.count};
  for (size_t v = 0; v < shown->values.count; v++)
    PUSH(arena, filled->entries, (entry){values[v].names.items[0], (cell)v, values[v].negative});
  for (size_t v = 0; v < shown->values.count; v++)
    for (size_t n = 1; n < values[v].names.count; n++)
      PUSH(arena, filled->entries, (entry){values[v].names.items[n], (cell)v, values[v].negative});
  return CM_OK;
}

cm_status params_layout(arena *arena, const params *model, layout *columns) {
  for (size_t p = 0; p < model->parameters.count; p++) {
    column added;
    TRY(fill_column(arena, &model->parameters.items[p], &added));
    PUSH(arena, *columns, added);
  }
  return CM_OK;
}

wire params_valid(const params *model, circuit *logic) {
  size_t count = model->constraints.count;
  wire *rules = arena_alloc(logic->arena, count + 1, sizeof *rules);
  if (!rules) {
    logic->status = CM_NO_MEMORY;
    return WIRE_FALSE;
  }
  for (size_t c = 0; c < count; c++)
    rules[c] = model->constraints.items[c].holds;
  rules[count] = model->well_formed;
  return circuit_fold(logic, GATE_AND, rules, count + 1);
}

wire params_any_negative(const params *model, circuit *logic) {
  wire any = WIRE_FALSE;
  for (size_t p = 0; p < model->parameters.count; p++) {
    const parameter *each = &model->parameters.items[p];
    for (size_t v = 0; v < each->values.count; v++)
      if (each->values.items[v].negative)
        any = circuit_or(logic, any, each->values.items[v].holds);
  }
  return any;
}

bool parameter_has_negative(const parameter *checked) {
  for (size_t v = 0; v < checked->values.count; v++)
    if (checked->values.items[v].negative)
      return true;
  return false;
}

size_t params_result_count(const params *model) {
  size_t count = 0;
  for (size_t p = 0; p < model->parameters.count; p++)
    count += model->parameters.items[p].result;
  return count;
}

uint32_t params_first_broken(const params *model, const cell *values, uint64_t *words) {
  for (size_t p = 0; p < model->parameters.count; p++)
    for (size_t v = 0; v < model->parameters.items[p].values.count; v++) {
      wire holds = params_holds(model, p, v);
      words[wire_gate(holds)] = (v == values[p]) != wire_negated(holds) ? UINT64_MAX : 0;
    }
  circuit_evaluate(&model->logic, words);
  for (uint32_t c = 0; c < model->constraints.count; c++)
    if (!wire_word(words, model->constraints.items[c].holds))
      return c;
  return NO_INDEX;
}
