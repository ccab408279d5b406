/* Writing what `count` and `coverage` find. */
#pragma once

#include "base/text.h"
#include "io/syntax/json.h"
#include "model/report.h"

cm_status write_figures_table(const figure_list *figures, buffer *out);
cm_status write_figures_json(const figure_list *figures, buffer *out);

cm_status write_coverage_table(const coverage *found, buffer *out);
cm_status write_coverage_json(const char *strategy, size_t tests, const coverage *found,
                              buffer *out);

/* Its name, and how many of its goals are covered of how many. */
json_t *measure_json(const measure *each);

/* "99.9": never rounded up to 100. */
short_text percentage(uint64_t part, uint64_t whole);
