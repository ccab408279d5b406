/* A minimal unsatisfiable core, by deletion: each constraint in turn is tried without. */
#include "kernel/logic/conflict.h"

#include "base/sort.h"

typedef struct core_minimization {
  solver *sat;
  const constraint_list *constraints;
  wire *assumed; /* the caller's, then room for the suspects' */
  size_t given;
  index_list *suspects;
} core_minimization;

/* If the suspects but for number `spared` still conflict, keeps those that the solver blames. */
static cm_status narrow(const core_minimization *ask, size_t spared, bool *narrowed) {
  index_list *suspects = ask->suspects;
  size_t count = ask->given, kept = 0;
  for (size_t i = 0; i < suspects->count; i++)
    if (i != spared)
      ask->assumed[count++] = ask->constraints->items[suspects->items[i]].holds;
  bool possible;
  TRY(solver_solve(ask->sat, ask->assumed, count, &possible));
  *narrowed = !possible;
  if (possible)
    return CM_OK;
  for (size_t i = 0; i < suspects->count; i++)
    if (i != spared && solver_blames(ask->sat, ask->constraints->items[suspects->items[i]].holds))
      suspects->items[kept++] = suspects->items[i];
  suspects->count = kept;
  return CM_OK;
}

cm_status find_conflict(arena *arena, solver *sat, const constraint_list *constraints,
                        const wire *assumed, size_t count, index_list *culprits) {
  *culprits = (index_list){identity_indexes(arena, constraints->count), constraints->count,
                           constraints->count};
  NEED(culprits->items);
  struct arena *scratch;
  NEED(scratch = arena_child(arena));
  core_minimization ask = {sat, constraints, NULL, count, culprits};
  ALLOC(scratch, ask.assumed, count + constraints->count);
  for (size_t i = 0; i < count; i++)
    ask.assumed[i] = assumed[i];
  bool narrowed;
  TRY(narrow(&ask, SIZE_MAX, &narrowed));
  /* Those before `needed` are in every smaller conflict, so narrowing leaves them in place. */
  for (size_t needed = 0; needed < culprits->count; needed += !narrowed)
    TRY(narrow(&ask, needed, &narrowed));
  arena_free(scratch);
  return CM_OK;
}

const char *conflict_labels(arena *arena, const constraint_list *constraints,
                            const index_list *culprits) {
  buffer out = {.arena = arena};
  for (size_t i = 0; i < culprits->count; i++) {
    if (i)
      buffer_text(&out, i + 1 < culprits->count ? ", " : " and ");
    buffer_text(&out, constraints->items[culprits->items[i]].label);
  }
  return buffer_string(&out);
}

static cm_status report_contradiction(job *job, arena *scratch, const circuit *logic, wire given,
                                      const constraint_list *constraints) {
  solver *sat;
  index_list culprits;
  const char *labels;
  TRY(solver_open(job, scratch, logic, &sat));
  TRY(find_conflict(scratch, sat, constraints, &given, 1, &culprits));
  NEED(labels = conflict_labels(scratch, constraints, &culprits));
  if (!culprits.count)
    return invalid(job, NOWHERE, "the model allows no test at all");
  send_error_of_kind(job, "contradiction", constraints->items[culprits.items[0]].where,
                     culprits.count > 1 ? "no test is valid: %s contradict each other; change one"
                                        : "no test is valid: %s can never hold; change it",
                     labels);
  for (size_t i = 1; i < culprits.count; i++) {
    const constraint *each = &constraints->items[culprits.items[i]];
    note(job, "contradiction", each->where, "%s is part of the contradiction", each->label);
  }
  return CM_INVALID;
}

cm_status require_consistent(job *job, const circuit *logic, wire given,
                             const constraint_list *constraints) {
  if (!constraints->count)
    return CM_OK;
  arena *scratch;
  solver *sat;
  NEED(scratch = arena_child(job->arena));
  TRY(solver_open(job, scratch, logic, &sat));
  solver_require(sat, given);
  for (size_t i = 0; i < constraints->count; i++)
    solver_require(sat, constraints->items[i].holds);
  bool possible;
  TRY(solver_solve(sat, NULL, 0, &possible));
  if (!possible)
    return report_contradiction(job, scratch, logic, given, constraints);
  arena_free(scratch);
  return CM_OK;
}
