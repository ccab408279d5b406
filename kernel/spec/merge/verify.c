/* The self-check: turns the cubes back into a function, and compares it with the outcome's. */
#include "kernel/spec/merge/task.h"

/* Moves the cubes that have the literal to the front of [first, end); returns where they end. */
static size_t gather(const cube_list *cubes, size_t first, size_t end, size_t literal) {
  for (size_t next = first; next < end; next++) {
    if (!bit_get(cube_at(cubes, next), literal))
      continue;
    uint64_t *front = cube_at(cubes, first++), *found = cube_at(cubes, next);
    for (size_t i = 0; i < cubes->width; i++) {
      uint64_t word = front[i];
      front[i] = found[i];
      found[i] = word;
    }
  }
  return first;
}

/* The part of `care` that the cubes [first, end) hold, by their literals from `level` on. Their
   plain union can be far larger, as it takes in a ragged share of the invalid combinations. */
static bdd unite(diagram *dd, const cube_list *cubes, size_t first, size_t end, uint32_t level,
                 bdd care) {
  if (first == end || care == BDD_FALSE || dd->status != CM_OK)
    return BDD_FALSE;
  for (; level < dd->variable_count; level++) {
    size_t true_end = gather(cubes, first, end, literal_of(level, true));
    size_t false_end = gather(cubes, true_end, end, literal_of(level, false));
    if (false_end == first && level < diagram_level(dd, care))
      continue;
    bdd if_false = diagram_cofactor(dd, care, level, false),
        if_true = diagram_cofactor(dd, care, level, true);
    bdd high = unite(dd, cubes, first, true_end, level + 1, if_true);
    bdd low = unite(dd, cubes, true_end, false_end, level + 1, if_false);
    if (false_end < end) {
      bdd either = unite(dd, cubes, false_end, end, level + 1, diagram_or(dd, if_false, if_true));
      high = diagram_or(dd, high, diagram_and(dd, either, if_true));
      low = diagram_or(dd, low, diagram_and(dd, either, if_false));
    }
    return diagram_branch(dd, level, low, high);
  }
  return BDD_TRUE;
}

cm_status cover_verify(cover_task *task) {
  diagram *dd;
  bdd off, valid;
  TRY(diagram_open(task->job, task->scratch, task->off.levels, NULL, UINT64_MAX, &dd));
  cm_status status = bdd_thaw(&task->off, dd, &off);
  if (status == CM_OK)
    status = bdd_thaw(task->valid, dd, &valid);
  if (status != CM_OK)
    return status == CM_OVER_LIMIT ? CM_NO_MEMORY : status;
  bdd held = unite(dd, &task->cover, 0, task->cover.count, 0, valid);
  bool exact = diagram_and(dd, valid, bdd_not(held)) == off;
  if (dd->status != CM_OK)
    return dd->status == CM_OVER_LIMIT ? CM_NO_MEMORY : dd->status;
  if (!exact)
    return fail(task->job, CM_INTERNAL, "self-check: the merged rules differ from the spec");
  return CM_OK;
}
