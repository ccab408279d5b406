#include "kernel/params/validity.h"

#include "kernel/logic/conflict.h"
#include "kernel/logic/subsumption.h"

cm_status plain_values(arena *arena, const layout *columns, size_t width, const suite *tests,
                       suite *values) {
  *values = (suite){.arena = arena, .width = width};
  RESERVE(arena, values->tests, tests->tests.count);
  for (size_t r = 0; r < tests->tests.count; r++) {
    test *added;
    TRY(suite_add(values, &added));
    for (size_t c = 0; c < width; c++)
      added->cells[c] = column_value(&columns->items[c], tests->tests.items[r].cells[c]);
  }
  return CM_OK;
}

cm_status input_values(arena *arena, const layout *columns, size_t width, const suite *tests,
                       suite *values) {
  TRY(plain_values(arena, columns, width, tests, values));
  for (size_t c = 0; c < width; c++)
    for (size_t r = 0; columns->items[c].expected && r < values->tests.count; r++)
      values->tests.items[r].cells[c] = CELL_NONE;
  return CM_OK;
}

cm_status list_rows(arena *arena, const suite *tests, row_list *rows) {
  *rows = (row_list){0};
  RESERVE(arena, *rows, tests->tests.count);
  for (; rows->count < tests->tests.count; rows->count++)
    rows->items[rows->count] = tests->tests.items[rows->count].cells;
  return CM_OK;
}

cm_status row_validator_open(job *job, arena *arena, const params *model, row_validator *opened) {
  *opened = (row_validator){job, arena, .model = model};
  ALLOC(arena, opened->words, model->logic.gates.count);
  return CM_OK;
}

static bool is_whole(const params *model, const cell *values) {
  for (size_t p = 0; p < model->parameters.count; p++)
    if (values[p] == CELL_NONE)
      return false;
  return true;
}

/* A bit for each of up to 64 rows. It means nothing for a row with an empty cell. */
static uint64_t evaluate_rows(row_validator *check, const cell *const *rows, size_t count) {
  const params *model = check->model;
  for (size_t p = 0; p < model->parameters.count; p++) {
    const parameter *each = &model->parameters.items[p];
    for (size_t v = 0; v < each->values.count; v++)
      check->words[wire_gate(each->values.items[v].holds)] = 0;
    for (size_t r = 0; r < count; r++) {
      wire holds = rows[r][p] == CELL_NONE ? WIRE_TRUE : each->values.items[rows[r][p]].holds;
      check->words[wire_gate(holds)] |= (uint64_t)!wire_negated(holds) << r;
    }
  }
  circuit_evaluate(&model->logic, check->words);
  uint64_t valid = wire_word(check->words, model->well_formed);
  for (size_t i = 0; i < model->constraints.count; i++)
    valid &= wire_word(check->words, model->constraints.items[i].holds);
  return valid;
}

cm_status open_unconstrained(row_validator *check) {
  if (!check->sat) {
    TRY(solver_open(check->job, check->arena, &check->model->logic, &check->sat));
    solver_require(check->sat, check->model->well_formed);
    TRY(list_essential(check->arena, &check->model->logic, &check->model->constraints,
                       &check->essential));
  }
  return CM_OK;
}

cm_status explain_conflict(row_validator *check, const wire *ruled_out, size_t count,
                           const char **lines) {
  arena *scratch = arena_child(check->arena);
  NEED(scratch);
  index_list culprits;
  TRY(open_unconstrained(check));
  TRY(find_conflict(scratch, check->sat, &check->essential, ruled_out, count, &culprits));
  NEED(*lines = conflict_labels(check->arena, &check->essential, &culprits));
  arena_free(scratch);
  return CM_OK;
}

static cm_status assume_cells(row_validator *check, const cell *values) {
  const params *model = check->model;
  TRY(open_unconstrained(check));
  check->assumed.count = 0;
  for (size_t p = 0; p < model->parameters.count; p++)
    if (values[p] != CELL_NONE)
      PUSH(check->arena, check->assumed, params_holds(model, p, values[p]));
  return CM_OK;
}

/* NULL unless there are two. */
static const parameter *second_negative(const params *model, const cell *values,
                                        const parameter **first) {
  *first = NULL;
  for (size_t p = 0; p < model->parameters.count; p++) {
    const parameter *each = &model->parameters.items[p];
    if (values[p] == CELL_NONE || !each->values.items[values[p]].negative)
      continue;
    if (*first)
      return each;
    *first = each;
  }
  return NULL;
}

static cm_status solve_row(row_validator *check, const cell *values, bool *valid) {
  const parameter *first;
  *valid = !second_negative(check->model, values, &first);
  if (!*valid || !check->model->constraints.count)
    return CM_OK;
  TRY(assume_cells(check, values));
  for (size_t i = 0; i < check->essential.count; i++)
    PUSH(check->arena, check->assumed, check->essential.items[i].holds);
  return solver_solve(check->sat, check->assumed.items, check->assumed.count, valid);
}

cm_status validate_rows(row_validator *check, row_list rows, bool *valid) {
  for (size_t first = 0; first < rows.count; first += WORD_BITS) {
    size_t count = MIN(rows.count - first, WORD_BITS);
    uint64_t found = evaluate_rows(check, rows.items + first, count);
    for (size_t r = first; r < first + count; r++, found >>= 1) {
      valid[r] = found & 1;
      if (!is_whole(check->model, rows.items[r]))
        TRY(solve_row(check, rows.items[r], &valid[r]));
    }
    TRY(job_poll(check->job));
  }
  return CM_OK;
}

cm_status validate_suite(row_validator *check, const suite *values, bool **valid) {
  row_list rows;
  ALLOC(check->arena, *valid, values->tests.count);
  TRY(list_rows(check->arena, values, &rows));
  return validate_rows(check, rows, *valid);
}

cm_status verify_valid(job *job, arena *scratch, const params *model, const suite *values) {
  row_validator check;
  bool *valid;
  TRY(row_validator_open(job, scratch, model, &check));
  TRY(validate_suite(&check, values, &valid));
  for (size_t r = 0; r < values->tests.count; r++)
    if (!valid[r])
      return fail(job, CM_INTERNAL, "the self-check found a test that breaks a constraint");
  return CM_OK;
}

cm_status explain_invalid(row_validator *check, const cell *values, const char **reason) {
  const params *model = check->model;
  const parameter *first, *second = second_negative(model, values, &first);
  if (second) {
    NEED(*reason = text_format(check->arena, "has two negative values, of %s and %s", first->name,
                               second->name));
    return CM_OK;
  }
  uint32_t broken;
  index_list culprits = {&broken, 1, 1};
  if (is_whole(model, values)) {
    broken = params_first_broken(model, values, check->words);
  } else {
    TRY(assume_cells(check, values));
    TRY(find_conflict(check->arena, check->sat, &model->constraints, check->assumed.items,
                      check->assumed.count, &culprits));
  }
  const char *labels = conflict_labels(check->arena, &model->constraints, &culprits);
  const char *text = culprits.count == 1 ? model->constraints.items[culprits.items[0]].text : NULL;
  NEED(labels);
  NEED(*reason =
           text_format(check->arena, "breaks %s%s%s", labels, text ? ": " : "", text ? text : ""));
  return CM_OK;
}
