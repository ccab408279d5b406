/* Slips in the rules' own words. */
#pragma once

#include "kernel/spec/slip/slip.h"

/* As a measure of coverage is named: "moved constants". */
const char *slip_class_name(slip_class class);

location slip_location(const slip_list *list, size_t fault);

/* Whether it is the same as a fault at the next node but for its wording. */
bool slip_repeats_another(const slip_list *list, size_t fault);

/* Warns of each, and counts them with their lines in the summary. */
cm_status report_unsettled(job *job, const slip_list *list, const uint64_t *unsettled);

/* Appends, for example, "'ltv > 80' as 'ltv >= 80' (UW-6, line 43)". */
void describe_slip(buffer *out, const slip_list *list, size_t fault);
