#include "api/answers.h"

#include <assert.h>

#include "api/call.h"

enum { MESSAGES_KEPT = 10000 };

static_assert((int)CM_INVALID_TEST == FINDING_INVALID && (int)CM_WRONG_RESULT == FINDING_WRONG &&
                  (int)CM_MISSING_GOAL == FINDING_MISSING &&
                  (int)CM_NEEDLESS_TEST == FINDING_NEEDLESS && FINDING_KINDS == 4,
              "the public kinds of finding are the library's own");

struct stored_report {
  cm_report shown;
  LIST(cm_measure) measures;
  LIST(cm_finding) findings;
};

void answers_clear(answers *kept) {
  arena_clear(kept->arena);
  *kept = (answers){.arena = kept->arena};
}

/* Points `*text`, unless it is NULL, at a copy. */
static cm_status keep_text(answers *kept, const char **text) {
  if (*text)
    NEED(*text = text_copy(kept->arena, slice_of(*text)));
  return CM_OK;
}

/* ---- Messages ------------------------------------------------------------------------------ */

static cm_status keep_message(answers *kept, const cm_message *message, bool listed) {
  cm_message *copy;
  NEED(copy = arena_copy(kept->arena, message, 1, sizeof *message));
  TRY(message_copy(kept->arena, copy));
  if (message->level == CM_ERROR && !kept->error)
    kept->error = copy;
  if (listed)
    PUSH(kept->arena, kept->messages, copy);
  return CM_OK;
}

void answers_add_message(answers *kept, const cm_message *message) {
  static const cm_message no_memory = {CM_ERROR, "", .text = "out of memory"};
  bool listed = kept->message_count++ < MESSAGES_KEPT;
  bool first_error = message->level == CM_ERROR && !kept->error;
  if ((listed || first_error) && keep_message(kept, message, listed) != CM_OK && first_error)
    kept->error = &no_memory;
}

const cm_message *cm_job_error(const cm_job *job) { return job->answers.error; }

const cm_message *cm_job_message_at(const cm_job *job, size_t index) {
  return index < job->answers.messages.count ? job->answers.messages.items[index] : NULL;
}

uint64_t cm_job_message_count(const cm_job *job) { return job->answers.message_count; }

/* ---- Counts -------------------------------------------------------------------------------- */

cm_status answers_add_figures(answers *kept, const figure_list *figures) {
  for (size_t i = 0; i < figures->count; i++) {
    cm_figure copy = {figures->items[i].group, figures->items[i].name, figures->items[i].value};
    if (!copy.name)
      continue;
    TRY(keep_text(kept, &copy.group));
    TRY(keep_text(kept, &copy.name));
    TRY(keep_text(kept, &copy.value));
    PUSH(kept->arena, kept->figures, copy);
  }
  return CM_OK;
}

const cm_figure *cm_job_figure_at(const cm_job *job, size_t index) {
  return index < job->answers.figures.count ? &job->answers.figures.items[index] : NULL;
}

/* ---- Reports ------------------------------------------------------------------------------- */

static cm_status add_report(answers *kept, cm_report shown, const coverage *found,
                            stored_report **added) {
  TRY(keep_text(kept, &shown.tests));
  TRY(keep_text(kept, &shown.note));
  ALLOC(kept->arena, *added, 1);
  (*added)->shown = shown;
  for (size_t i = 0; i < found->measures.count; i++) {
    const measure *each = &found->measures.items[i];
    cm_measure copy = {each->name, each->covered, .total = each->total};
    copy.promised = each->promised && !found->all_measures;
    TRY(keep_text(kept, &copy.name));
    PUSH(kept->arena, (*added)->measures, copy);
  }
  PUSH(kept->arena, kept->reports, *added);
  return CM_OK;
}

cm_status answers_add_coverage(answers *kept, const char *strategy, size_t tests,
                               const coverage *found) {
  stored_report *added;
  cm_report shown = {strategy, .complete = coverage_complete(found), .seconds = -1};
  memcpy(shown.finding_counts, found->counts, sizeof shown.finding_counts);
  NEED(shown.tests = text_format(found->arena, "%zu", tests));
  TRY(add_report(kept, shown, found, &added));
  for (size_t i = 0; i < found->findings.count; i++) {
    const finding *each = &found->findings.items[i];
    cm_finding copy = {(cm_finding_kind)each->kind, each->text};
    TRY(keep_text(kept, &copy.text));
    PUSH(kept->arena, added->findings, copy);
  }
  return CM_OK;
}

static cm_status add_run(answers *kept, const comparison_run *run) {
  const strategy_results *results = &run->results;
  for (size_t k = 0; k < results->count; k++) {
    const strategy_result *each = &results->items[k];
    stored_report *added;
    cm_report shown = {each->strategy,           each->tests,        .steps = each->steps,
                       .seconds = each->seconds, .note = each->note, .model = run->model,
                       .seed = run->seed};
    TRY(keep_text(kept, &shown.strategy));
    TRY(add_report(kept, shown, &each->own, &added));
    for (size_t i = 0; i < added->measures.count; i++) {
      cm_measure *copy = &added->measures.items[i];
      const measure *random = find_measure(&each->random, copy->name);
      const uint64_t *gains = each->own.measures.items[i].gains;
      copy->random = random ? random->covered : 0;
      copy->gain_count = gains ? each->size : 0;
      if (gains)
        NEED(copy->gains = arena_copy(kept->arena, gains, copy->gain_count, sizeof *gains));
    }
  }
  return CM_OK;
}

cm_status answers_add_comparison(answers *kept, const comparison *all) {
  for (size_t i = 0; i < all->runs.count; i++)
    TRY(add_run(kept, &all->runs.items[i]));
  return CM_OK;
}

const cm_report *cm_job_report_at(const cm_job *job, size_t index) {
  return index < job->answers.reports.count ? &job->answers.reports.items[index]->shown : NULL;
}

const cm_measure *cm_report_measure_at(const cm_report *report, size_t index) {
  const stored_report *whole = (const stored_report *)report;
  return index < whole->measures.count ? &whole->measures.items[index] : NULL;
}

const cm_finding *cm_report_finding_at(const cm_report *report, size_t index) {
  const stored_report *whole = (const stored_report *)report;
  return index < whole->findings.count ? &whole->findings.items[index] : NULL;
}
