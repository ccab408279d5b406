/* How many of a spec's rules are valid. */
#pragma once

#include "kernel/spec/count/model_count.h"
#include "model/spec.h"

/* The query for the valid rules in which the `assumed` wires hold. */
cm_status ask_valid_rules(arena *arena, const spec *spec, const wire *assumed, size_t count,
                          count_query *question);

/* Answers that query in the job's arena, or refuses with a message. */
cm_status count_valid_rules(job *job, const spec *spec, const wire *assumed, size_t count,
                            natural *valid);

/* Says why a query cannot be answered, and what can be done instead. */
cm_status refuse_count(job *job, const count_query *question, bool can_shard);
