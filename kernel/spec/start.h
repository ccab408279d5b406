/* The tests that a spec's suite starts with: those of --keep, then those written by hand.
   This is for a strategy that chooses what such a test leaves open. */
#pragma once

#include "kernel/spec/rules.h"
#include "model/request.h"

typedef struct start {
  const test *kept; /* or NULL */
  const char *name; /* or NULL */
  wire condition;   /* its `test` line, and the effects that it expects and can keep */
} start;

/* Any valid rule will do for a start that meets its condition and has its given values. */
typedef struct start_list {
  LIST(start) tests;
  rule_list rules; /* one that will do, for each */
  rule_list given; /* the variables whose values are given */
} start_list;

/* Adds gates and variables to the space. */
cm_status find_starts(const request *request, arena *arena, rule_space *space, start_list *starts);

/* Appends a test for each rule, the first ones being the starts. */
cm_status add_rule_tests(const request *request, const rule_space *space, const start_list *starts,
                         const rule_list *rules, suite *tests);
