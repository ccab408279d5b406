/* Rows are evaluated on the circuit. The tuples that no row holds go to the solver, which must find
   each impossible. */
#include "kernel/params/array/verify.h"

#include "kernel/params/array/gaps.h"
#include "kernel/params/row_solver.h"
#include "kernel/params/validity.h"

typedef struct array_check {
  job *job;
  arena *arena;
  row_kind kind;
  tuple_index lookup;
  params model; /* a copy, whose circuit may grow */
  solver *sat;  /* opened when it is first needed */
  wire_list asked;
} array_check;

static cm_status open_solver(array_check *check) {
  const params *original = check->lookup.criterion->model;
  params *model = &check->model;
  *model = *original;
  TRY(circuit_copy(check->arena, &original->logic, &model->logic));
  TRY(row_solver_open(check->job, check->arena, model, &check->sat));
  if (check->kind == POSITIVE_ROWS)
    solver_require(check->sat, wire_not(params_any_negative(model, &model->logic)));
  return CM_OK;
}

static cm_status add_wires(array_check *check, const uint32_t *items, size_t count) {
  const tuple_index *lookup = &check->lookup;
  for (size_t i = 0; i < count; i++) {
    item each = lookup->items.items[items[i]];
    PUSH(check->arena, check->asked,
         params_holds(lookup->criterion->model, each.parameter, each.value));
  }
  return CM_OK;
}

/* One question settles all the gaps of a stem. Their clause holds only under a switch, so the
   solver can forget it. */
static cm_status prove_impossible(void *context, const tuple_run *gaps) {
  array_check *check = context;
  if (!check->sat)
    TRY(open_solver(check));
  wire on = circuit_input(&check->model.logic);
  bool possible;
  check->asked.count = 0;
  PUSH(check->arena, check->asked, wire_not(on));
  TRY(add_wires(check, gaps->lasts, gaps->count));
  solver_require_any(check->sat, check->asked.items, check->asked.count);
  check->asked.count = 0;
  TRY(add_wires(check, gaps->stem, gaps->stem_size));
  PUSH(check->arena, check->asked, on);
  TRY(solver_solve(check->sat, check->asked.items, check->asked.count, &possible));
  if (possible)
    return fail(check->job, CM_INTERNAL, "the self-check found a tuple that no test holds");
  solver_require(check->sat, wire_not(on));
  return CM_OK;
}

static cm_status check_kind(job *job, arena *scratch, const tuple_criterion *criterion,
                            row_kind kind, row_list all) {
  array_check check = {job, scratch, .kind = kind};
  row_list rows = {0};
  for (size_t r = 0; r < all.count; r++)
    if (kind == ANY_ROWS || !criterion_row_is_negative(criterion, all.items[r]))
      PUSH(scratch, rows, all.items[r]);
  TRY(tuple_index_open(job, scratch, criterion, rows, &check.lookup));
  return visit_gaps(&check.lookup, prove_impossible, &check);
}

cm_status verify_array(job *job, const tuple_criterion *criterion, const suite *rows) {
  arena *scratch = arena_child(job->arena);
  NEED(scratch);
  row_list all;
  TRY(verify_valid(job, scratch, criterion->model, rows));
  TRY(list_rows(scratch, rows, &all));
  TRY(check_kind(job, scratch, criterion, ANY_ROWS, all));
  if (criterion->has_negatives)
    TRY(check_kind(job, scratch, criterion, POSITIVE_ROWS, all));
  arena_free(scratch);
  return CM_OK;
}
