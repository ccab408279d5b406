/* --set-by-test: counters whose values are up to the test code. `names` is that option, or NULL. */
#pragma once

#include "io/syntax/expression.h"
#include "model/machine.h"

bool is_set_by_test(const char *names, const char *name);

/* Reports one of the names that is no key of `known`. */
cm_status check_set_by_test(job *job, const char *names, const map *known);

/* For a flat machine: the parts of its guards that read those counters, or any that are worked out
   from them, become conditions in words. They are spelt with `operators`. */
cm_status leave_to_tests(job *job, arena *arena, const char *names, const operator_row *operators,
                         machine *machine);
