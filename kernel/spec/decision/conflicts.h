/* The rules of a table that contradict each other. */
#pragma once

#include "kernel/spec/decision/table_tests.h"

/* Sends a finding for each rule that is to blame, and counts them. */
cm_status tell_rule_conflicts(table_tester *tester, bool as_errors, size_t *count);
