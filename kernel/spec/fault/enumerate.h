/* All valid rules of a small spec. */
#pragma once

#include "kernel/spec/rules.h"

/* Appends them to an empty list, unless listing them needs room for more than `most`. */
cm_status enumerate_rules(job *job, const rule_space *space, size_t most, rule_list *rules,
                          bool *listed);
