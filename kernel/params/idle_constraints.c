#include "kernel/logic/conflict.h"
#include "kernel/params/check.h"

/* The constraints are tried from the last to the first, so that of two equal ones the later is
   reported. One that is reported backs up no other, so all of them can be removed together. */
typedef struct redundancy_check {
  params_checker *look;
  circuit logic;
  solver *sat;
  wire *before; /* for each constraint, that all earlier ones hold */
  enum { NEEDED, ALWAYS_TRUE, IMPLIED } * verdicts;
} redundancy_check;

static cm_status open_redundancy_check(params_checker *look, redundancy_check *test) {
  const constraint_list *all = &look->model->constraints;
  *test = (redundancy_check){.look = look};
  TRY(circuit_copy(look->arena, &look->model->logic, &test->logic));
  ALLOC(look->arena, test->before, all->count);
  ALLOC(look->arena, test->verdicts, all->count);
  test->before[0] = WIRE_TRUE;
  for (size_t c = 1; c < all->count; c++)
    test->before[c] = circuit_and(&test->logic, test->before[c - 1], all->items[c - 1].holds);
  TRY(solver_open(look->job, look->arena, &test->logic, &test->sat));
  solver_require(test->sat, look->model->well_formed);
  return CM_OK;
}

static cm_status judge(redundancy_check *test, size_t c) {
  wire holds = test->look->model->constraints.items[c].holds;
  wire assumed[] = {wire_not(holds), test->before[c]};
  bool breakable;
  TRY(solver_solve(test->sat, assumed, 2, &breakable));
  if (breakable) {
    solver_require(test->sat, holds);
    return CM_OK;
  }
  TRY(open_unconstrained(&test->look->why));
  TRY(solver_solve(test->look->why.sat, assumed, 1, &breakable));
  test->verdicts[c] = breakable ? IMPLIED : ALWAYS_TRUE;
  return CM_OK;
}

static cm_status report_implied(const redundancy_check *test, const constraint *implied,
                                const constraint_list *needed) {
  params_checker *look = test->look;
  const char *lines = "the others";
  if (can_afford(look, CALLS_PER_CONFLICT)) {
    index_list culprits;
    arena *scratch = arena_child(look->arena);
    NEED(scratch);
    TRY(find_conflict(scratch, look->why.sat, needed, &(wire){wire_not(implied->holds)}, 1,
                      &culprits));
    NEED(lines = conflict_labels(look->arena, needed, &culprits));
    arena_free(scratch);
  }
  note(look->job, "redundant-constraint", implied->where,
       "this constraint changes nothing, since it follows from %s", lines);
  return CM_OK;
}

cm_status find_idle_constraints(params_checker *look) {
  const constraint_list *all = &look->model->constraints;
  uint64_t work = look->work_left;
  redundancy_check test;
  TRY(open_redundancy_check(look, &test));
  size_t untried = all->count;
  while (untried && can_afford(look, 2))
    TRY(judge(&test, --untried));

  look->work_left = work;
  constraint_list needed = {0};
  for (size_t c = 0; c < all->count; c++)
    if (test.verdicts[c] == NEEDED)
      PUSH(look->arena, needed, all->items[c]);
  for (size_t c = 0; c < all->count; c++)
    if (test.verdicts[c] == ALWAYS_TRUE)
      warn(look->job, "idle-constraint", all->items[c].where,
           "this constraint changes nothing, since no row could break it");
    else if (test.verdicts[c] == IMPLIED)
      TRY(report_implied(&test, &all->items[c], &needed));
  if (untried)
    note(look->job, "unfinished-check", NOWHERE,
         "the model is large, so its first %s constraints were not checked for redundancy",
         grouped(untried).text);
  return CM_OK;
}
