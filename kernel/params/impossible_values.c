#include "kernel/params/check.h"

typedef struct value_check {
  params_checker *look;
  index_list parameters; /* the constrained ones */
  bool **seen;           /* in a valid row, for each of their values */
  cell *row;
  size_t impossible;
} value_check;

/* Notes the solver's row, and steers the next one towards values that it has not shown. */
static void note_row(const value_check *values) {
  const params_checker *look = values->look;
  cell *row = values->row;
  for (size_t i = 0; i < values->parameters.count; i++)
    row[i] = solved_value(look->sat, &look->model->parameters.items[values->parameters.items[i]]);
  for (size_t i = 0; i < values->parameters.count; i++) {
    const parameter *each = &look->model->parameters.items[values->parameters.items[i]];
    if (values->seen[i][row[i]])
      continue;
    values->seen[i][row[i]] = true;
    solver_prefer(look->sat, wire_not(each->values.items[row[i]].holds));
  }
}

/* Values that no constraint names stand or fall together, if they are equally negative. */
static size_t first_of_its_class(const params_checker *look, const parameter *owner, size_t v,
                                 size_t unnamed[2]) {
  const value *each = &owner->values.items[v];
  if (look->constrained[wire_gate(each->holds)])
    return v;
  unnamed[each->negative] = MIN(unnamed[each->negative], v);
  return unnamed[each->negative];
}

/* CM_STOP once the work has run out. */
static cm_status check_parameter(value_check *values, size_t i) {
  params_checker *look = values->look;
  const parameter *owner = &look->model->parameters.items[values->parameters.items[i]];
  bool *impossible = look->impossible[values->parameters.items[i]];
  size_t unnamed[2] = {SIZE_MAX, SIZE_MAX};
  for (size_t v = 0; v < owner->values.count; v++) {
    size_t first = first_of_its_class(look, owner, v, unnamed);
    bool possible = first == v ? values->seen[i][v] : !impossible[first];
    if (first == v && !possible) {
      TRY(solver_solve(look->sat, &owner->values.items[v].holds, 1, &possible));
      if (possible)
        note_row(values);
      if (possible && !can_afford(look, 1))
        return CM_STOP;
    }
    impossible[v] = !possible;
    values->impossible += !possible && !owner->values.items[v].absent;
  }
  return CM_OK;
}

static cm_status open_value_check(params_checker *look, value_check *values) {
  const params *model = look->model;
  *values = (value_check){.look = look};
  ALLOC(look->arena, look->impossible, model->parameters.count);
  ALLOC(look->arena, values->seen, model->parameters.count);
  ALLOC(look->arena, values->row, model->parameters.count);
  for (uint32_t p = 0; p < model->parameters.count; p++) {
    const parameter *each = &model->parameters.items[p];
    ALLOC(look->arena, look->impossible[p], each->values.count);
    if (!parameter_is_marked(each, look->constrained))
      continue;
    ALLOC(look->arena, values->seen[values->parameters.count], each->values.count);
    PUSH(look->arena, values->parameters, p);
    for (size_t v = 0; v < each->values.count; v++)
      solver_prefer(look->sat, each->values.items[v].holds);
  }
  return CM_OK;
}

static cm_status report_value(params_checker *look, const parameter *owner, const value *lost) {
  const char *lines = "";
  if (can_afford(look, CALLS_PER_CONFLICT))
    TRY(explain_conflict(&look->why, &lost->holds, 1, &lines));
  const char *because = *lines ? ", because of " : "";
  if (lost->absent)
    note(look->job, "idle-condition", owner->where, "'%s' applies in every row%s%s", owner->name,
         because, lines);
  else
    warn(look->job, "impossible-value", owner->where, "%s = %s can never occur%s%s", owner->name,
         lost->names.items[0], because, lines);
  return CM_OK;
}

cm_status find_impossible_values(params_checker *look, size_t most_named) {
  value_check values;
  TRY(open_value_check(look, &values));
  uint64_t work = look->work_left;
  cm_status status = CM_OK;
  for (size_t i = 0; i < values.parameters.count && status == CM_OK; i++)
    status = check_parameter(&values, i);
  if (status != CM_STOP)
    TRY(status);

  look->work_left = work;
  size_t named = 0;
  for (size_t p = 0; p < look->model->parameters.count; p++) {
    const parameter *owner = &look->model->parameters.items[p];
    for (size_t v = 0; v < owner->values.count && named < most_named; v++)
      if (look->impossible[p][v]) {
        TRY(report_value(look, owner, &owner->values.items[v]));
        named += !owner->values.items[v].absent;
      }
  }
  if (named < values.impossible)
    warn(look->job, "impossible-value", NOWHERE,
         "%s more value%s can never occur; 'casemill check' names them",
         grouped(values.impossible - named).text, plural(values.impossible - named));
  if (status == CM_STOP)
    note(look->job, "unfinished-check", NOWHERE,
         "the model is large, so not every value was checked for whether it can occur");
  return CM_OK;
}
