#include "kernel/diff/diff.h"

static cm_status pair_by(arena *arena, const text_list names[VERSIONS], bool loosely,
                         uint32_t *partners[VERSIONS]) {
  map unpaired = {.arena = arena};
  for (version each = 0; each < VERSIONS; each++)
    for (uint32_t i = 0; i < names[each].count; i++) {
      if (partners[each][i] != NO_INDEX)
        continue;
      char *key = (loosely ? text_fold : text_copy)(arena, slice_of(names[each].items[i]));
      NEED(key);
      for (char *space = key; loosely && (space = strchr(space, ' '));)
        *space = '_';
      uint32_t old = each == OLD_VERSION ? i : map_find(&unpaired, slice_of(key));
      if (each == OLD_VERSION) {
        TRY(map_intern(&unpaired, slice_of(key), &old));
      } else if (old != NO_INDEX && partners[OLD_VERSION][old] == NO_INDEX) {
        partners[OLD_VERSION][old] = i;
        partners[NEW_VERSION][i] = old;
      }
    }
  return CM_OK;
}

cm_status pair_names(arena *arena, const text_list names[VERSIONS], uint32_t *partners[VERSIONS]) {
  for (version each = 0; each < VERSIONS; each++) {
    ALLOC(arena, partners[each], names[each].count);
    memset(partners[each], 0xff, names[each].count * sizeof **partners);
  }
  TRY(pair_by(arena, names, false, partners));
  return pair_by(arena, names, true, partners);
}

void note_one_sided(const diff_task *task, version owner, location where, const char *noun,
                    const char *name) {
  note(task->job, "one-sided", where,
       "only %s has the %s %s; each of its values is tried, and %s ignores it",
       version_name(task, owner), noun, name, version_name(task, other_version(owner)));
}

bool has_room(const diff_task *task) {
  task->found->cut |= task->found->differences.count >= task->most;
  return !task->found->cut;
}

cm_status add_plain_difference(const diff_task *task, const char *subject, const char *old_value,
                               const char *new_value) {
  NEED(subject && old_value && new_value);
  if (has_room(task))
    PUSH(task->found->arena, task->found->differences,
         (difference){subject, .of = {{.value = old_value}, {.value = new_value}}});
  return CM_OK;
}

cm_status add_stale_test(const diff_task *task, size_t index, const char *reason) {
  uint64_t id = task->tests->tests.items[index].id;
  NEED(reason);
  PUSH(task->found->arena, task->found->rerun, (stale_test){id ? id : index + 1, reason});
  return CM_OK;
}
