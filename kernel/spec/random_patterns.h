/* Random patterns: valid rules, 64 at a time, made so by justifying the constraints. */
#pragma once

#include "kernel/logic/solve.h"
#include "kernel/spec/justify.h"
#include "kernel/spec/rules.h"

typedef struct pattern_source {
  const rule_space *space;
  justifier justifier;
  solver *sat;      /* NULL for a spec without constraints */
  rule_list guides; /* valid rules from the solver */
  uint64_t *guide_lanes, *lanes;
  size_t calls;
} pattern_source;

cm_status pattern_source_open(job *job, arena *arena, const rule_space *space, uint64_t seed,
                              pattern_source *source);

/* Each appends 64 valid rules. In the first, about `eighths` of 8 variables are true before the
   constraints have their say. In the second, each is one of the rules in `near`, from number
   `first` on, with about `changes` variables flipped. */
cm_status add_random_patterns(pattern_source *source, unsigned eighths, rule_list *rules);
cm_status add_patterns_near(pattern_source *source, const rule_list *near, size_t first,
                            size_t changes, rule_list *rules);

/* Makes a solver try a random rule first. */
void prefer_random_rule(solver *sat, const rule_space *space, rng *random);

/* Each takes the rule that a solver has just found. */
void rule_from_solution(const rule_space *space, const solver *sat, uint64_t *rule);
cm_status rules_add_solution(rule_list *rules, const rule_space *space, const solver *sat);
