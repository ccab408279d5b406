/* One step of static compaction: the least harmful way to make some rule reveal a given fault. It
   sensitizes 64 rules, weighs what each would gain and lose, and climbs from the best. It only
   reads the suite, so many steps can look at once. */
#pragma once

#include "kernel/spec/fault/detection_counts.h"
#include "kernel/spec/fault/parallel_fault.h"
#include "kernel/spec/fault/sensitize.h"
#include "kernel/spec/start.h"

/* The suite under search. Its first rules are the starts. */
typedef struct search_suite {
  detection_counts counts;
  const start_list *starts;
  wire *start_conditions; /* in the graph */
  index_list movable;     /* the rules in the suite, but for starts that leave nothing open */
} search_suite;

typedef struct move_goal {
  weighted_fault fault;
  const uint64_t *guide; /* a rule that reveals it */
  uint32_t barred;       /* a rule that is not to move, or NO_INDEX */
  bool is_lost;          /* else it is worth no loss */
} move_goal;

typedef struct rule_move {
  arena *arena;
  move_goal goal;
  uint32_t rule; /* NO_INDEX if there is no move */
  int64_t gain;
  uint64_t *after, *met;
  change_list changes, critical;
  uint64_t work;
} rule_move;

/* One thread's means. Nothing in it carries over from one move to the next. */
typedef struct move_finder {
  const search_suite *tests;
  sensitizer sensitizer;
  stem_simulator sim;
  uint32_t picks[WORD_BITS]; /* the rule in each lane; its repeats are side by side */
  uint64_t *lanes, *fixed;
  uint64_t work;
} move_finder;

/* In a child of the arena, so that any thread may fill it in. */
cm_status rule_move_open(arena *arena, const search_suite *tests, rule_move *move);
cm_status move_finder_open(arena *arena, const fault_rows *rows, move_finder *finder);

/* Fills in a move that has its goal. */
cm_status find_move(move_finder *finder, const search_suite *tests, rng random, rule_move *move);
