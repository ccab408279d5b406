/* Where two versions of a model behave differently, or a proof that they never do. */
#pragma once

#include "model/difference.h"
#include "model/request.h"

typedef struct diff_task {
  job *job;
  const request *of[VERSIONS]; /* two models of one kind; specs have their graphs */
  const suite *tests;          /* of the old version, or NULL */
  size_t most;                 /* differences to list */
  difference_report *found;
} diff_task;

typedef cm_status model_differ(const diff_task *task);

model_differ diff_specs, diff_params, diff_machines;

static inline version other_version(version one) { return VERSIONS - 1 - one; }

static inline const char *version_name(const diff_task *task, version which) {
  return task->of[which]->model->source->name;
}

/* Past this many conditions, a difference is told by what they have in common. */
enum { MOST_CONDITIONS = 4 };

/* Pairs the names of two versions: equal ones first, then those that differ only in letter case or
   in spaces for underscores. `partners[v][i]` is the index of its like in the other, or NO_INDEX.
 */
cm_status pair_names(arena *arena, const text_list names[VERSIONS], uint32_t *partners[VERSIONS]);

/* Says that only one version has this input, parameter or variable, which the other ignores. */
void note_one_sided(const diff_task *task, version owner, location where, const char *noun,
                    const char *name);

/* Whether the report can take another difference. If not, it is marked as cut. */
bool has_room(const diff_task *task);

/* Appends a difference that needs no example. The texts may be NULL for want of memory. */
cm_status add_plain_difference(const diff_task *task, const char *subject, const char *old_value,
                               const char *new_value);

/* Lists test number `index` of the task's suite. `reason` may be NULL for want of memory. */
cm_status add_stale_test(const diff_task *task, size_t index, const char *reason);
