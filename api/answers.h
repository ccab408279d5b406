/* What a call leaves in its job for the caller to read: messages, counts and reports. */
#pragma once

#include "io/write/report/comparison.h"

typedef struct stored_report stored_report;

/* Copies, which outlive the call's own memory. */
typedef struct answers {
  arena *arena;
  const cm_message *error; /* the first */
  LIST(cm_message *) messages;
  uint64_t message_count;
  LIST(cm_figure) figures;
  LIST(stored_report *) reports;
} answers;

void answers_clear(answers *kept);

/* One that there is no room for is only counted. */
void answers_add_message(answers *kept, const cm_message *message);

cm_status answers_add_figures(answers *kept, const figure_list *figures);
cm_status answers_add_coverage(answers *kept, const char *strategy, size_t tests,
                               const coverage *found);
cm_status answers_add_comparison(answers *kept, const comparison *all);
