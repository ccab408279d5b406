/* A decision table as bit columns. An input's steps fall into classes that no entry tells apart,
   and each class has a column with a bit for each rule that takes it. The rules that match a test
   are then an AND of one column for each input (Lakshman and Stiliadis, 1998). */
#pragma once

#include "model/decision_table.h"
#include "simd/simd.h"

enum { COLUMN_FAN_OUT = 8, COLUMN_LEVELS = 4 };

typedef struct class_columns {
  LIST(int64_t) starts; /* the first step of each class, and then one past the last step */
  /* A column for each class; above those, the OR of each COLUMN_FAN_OUT of the level below. */
  uint64_t *levels[COLUMN_LEVELS];
} class_columns;

/* Rule number `rules` stands for a gap, where no rule applies. */
typedef struct rule_index {
  const decision_table *table;
  const simd *simd;
  uint32_t rules, inputs;
  size_t words;           /* of a column */
  class_columns *columns; /* for each input */
  uint32_t *outcomes;     /* for each rule and the gap: the same number for the same outputs */
  uint64_t *alike;        /* a column for each outcome */
  uint64_t *all;          /* the column of all rules */
  uint32_t first_otherwise;
  bool has_rivals; /* some rules may be in conflict: see find_rival_rules */
} rule_index;

cm_status index_rules(job *job, arena *arena, const decision_table *table, rule_index *index);

/* NULL when out of memory. */
static inline uint64_t *new_column(arena *arena, const rule_index *index) {
  return arena_alloc(arena, index->words, sizeof(uint64_t));
}

static inline size_t class_count(const rule_index *index, size_t input) {
  return index->columns[input].starts.count - 1;
}

size_t class_of_step(const rule_index *index, size_t input, int64_t step);

static inline step_interval class_steps(const rule_index *index, size_t input, size_t class) {
  const int64_t *starts = index->columns[input].starts.items;
  return (step_interval){starts[class], starts[class + 1] - 1};
}

static inline const uint64_t *class_column(const rule_index *index, size_t input, size_t class) {
  return index->columns[input].levels[0] + class * index->words;
}

static inline const uint64_t *rules_alike(const rule_index *index, uint32_t rule) {
  return index->alike + index->outcomes[rule] * index->words;
}

static inline const char *label_of(const rule_index *index, uint32_t rule) {
  return index->table->rules.items[rule].head.label;
}

/* The rules of this one's rank run from the first of these to before the second. */

static inline uint32_t rank_start(const rule_index *index, uint32_t rule) {
  if (index->table->policy >= HIT_FIRST)
    return rule;
  return rule < index->first_otherwise ? 0 : index->first_otherwise;
}

static inline uint32_t rank_end(const rule_index *index, uint32_t rule) {
  if (index->table->policy >= HIT_FIRST)
    return MIN(rule + 1, index->rules);
  return rule < index->first_otherwise ? index->first_otherwise : index->rules;
}

/* ---- Sets of rules ---- */

static inline void copy_rules(const rule_index *index, uint64_t *set, const uint64_t *original) {
  memcpy(set, original, index->words * sizeof *set);
}

/* set = function(set, b, c). */
static inline void combine_rules(const rule_index *index, truth function, uint64_t *set,
                                 const uint64_t *b, const uint64_t *c) {
  index->simd->combine(function, set, set, b, c, index->words);
}

static inline void intersect_rules(const rule_index *index, uint64_t *set, const uint64_t *other) {
  combine_rules(index, TRUTH(TRUTH_A & TRUTH_B), set, other, other);
}

static inline void remove_rules(const rule_index *index, uint64_t *set, const uint64_t *other) {
  combine_rules(index, TRUTH(TRUTH_A & ~TRUTH_B), set, other, other);
}

static inline void unite_rules(const rule_index *index, uint64_t *set, const uint64_t *other) {
  combine_rules(index, TRUTH(TRUTH_A | TRUTH_B), set, other, other);
}

/* Clears the rules before `first`, and those from `end` on. */
void keep_rules_between(const rule_index *index, uint64_t *set, uint32_t first, uint32_t end);

/* The set's first rule from `from` on; else the gap. */
uint32_t next_rule(const rule_index *index, const uint64_t *set, uint32_t from);

#define FOR_EACH_RULE(rule, index, set)                                   \
  for (uint32_t rule = next_rule(index, set, 0); (rule) < (index)->rules; \
       (rule) = next_rule(index, set, (rule) + 1))

/* Sets `found` to the rules whose entry takes any of these steps. */
void find_rules_meeting(const rule_index *index, size_t input, const step_set *steps,
                        uint64_t *found);

/* Sets `rivals` to the rules that conflict with this one wherever both apply, and whose boxes meet
   its own. `spare` is a column to work in. */
void find_rival_rules(const rule_index *index, uint32_t rule, uint64_t *rivals, uint64_t *spare);

/* ---- One test ---- */

/* Which rules apply to a test, and which decides it. */
typedef struct rule_match {
  const rule_index *index;
  const int64_t *steps; /* the test's */
  uint32_t *classes;    /* for each input */
  uint64_t *matching;   /* the rules that take all of its steps */
  uint64_t *near;       /* those, and the rules that take all but one */
  uint32_t first;       /* that matches, and so gives the outputs; or the gap */
  uint32_t rival;       /* a rule that conflicts with that one here; else the gap */
} rule_match;

cm_status match_open(arena *arena, const rule_index *index, rule_match *match);

/* `steps` has one for each input, within its domain, and must last while the match is read. */
void match_test(rule_match *match, const int64_t *steps);

static inline bool rule_applies(const rule_match *match, uint32_t rule) {
  return rule < rank_end(match->index, match->first) && bit_get(match->matching, rule);
}

static inline bool in_conflict(const rule_match *match) {
  return match->rival < match->index->rules;
}

/* The value of an output where this rule decides, or in the gap. */
static inline rational output_of(const decision_table *table, uint32_t rule, size_t output) {
  return rule < table->rules.count ? table->rules.items[rule].outputs[output]
                                   : table->outputs.items[output].fallback;
}
