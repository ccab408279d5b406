/* A chosen suite as its reader gets it: the most useful tests first, and what each is for. */
#pragma once

#include "kernel/spec/fault/selection.h"

/* Puts after the starts the rule that reveals the most further faults, then the next, and so on. */
cm_status order_by_use(job *job, arena *arena, const fault_list *list, size_t start_count,
                       rule_selection *chosen);

/* Sets the purpose of each rule's test: the faults that no other test reveals. */
cm_status explain_tests(const request *request, arena *arena, const fault_list *list,
                        const start_list *starts, const rule_selection *chosen, suite *tests);
