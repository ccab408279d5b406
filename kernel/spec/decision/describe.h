/* Slips, boxes and rules in the table's own words. */
#pragma once

#include "kernel/spec/decision/slips.h"

/* "R2: Age '18..64' also takes 17 (line 3)"; in a list of nothing but rules, "R2 applies". */
void describe_cell_slip(buffer *out, const spec *spec, const cell_slips *list,
                        const cell_slip *slip);

/* "when Age >= 16 and Plan = gold (such as Age = 16)", or "in every case". The steps lie in it. */
void describe_box(buffer *out, const spec *spec, const step_set *box, const int64_t *steps);

/* Adds each condition that those words name, with the entry that says the same in a sheet. */
cm_status add_box_subjects(arena *arena, const spec *spec, const step_set *box,
                           const int64_t *steps, subject_list *about);

enum { MOST_RULES_NAMED = 5 };

/* "A", "A and B", or "A, B, C, D, E and 7 more", of `count` in all. NULL when out of memory. */
const char *name_rules(arena *arena, const rule_index *index, const uint32_t *rules, size_t count);

/* Sends a note on the line of each rule so named, unless the subject shares that line. */
void point_at_rules(job *job, const char *kind, const rule_index *index, uint32_t subject,
                    const uint32_t *rules, size_t count);
