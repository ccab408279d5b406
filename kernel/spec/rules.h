/* A spec's tests as rows of bits. Such a rule has a bit for each variable: the causes, and then,
   where boundaries or `test` lines need them, the steps that say which sample an input takes. */
#pragma once

#include "base/buffer.h"
#include "kernel/logic/bit_matrix.h"
#include "model/spec.h"

typedef struct rule_space {
  const spec *spec;
  circuit logic;          /* the spec's, and more; its inputs are the variables */
  wire_list variables;    /* their wires */
  uint32_t *first_step;   /* for each input, or NO_INDEX; its step k is "above sample k" */
  wire valid;             /* the constraints hold, and the steps agree with the comparisons */
  bool boundaries_matter; /* every numeric input has steps */
} rule_space;

cm_status rule_space_open(arena *arena, const spec *spec, bool with_steps, rule_space *space);

/* Gives each `test` line's condition as a wire. Adds the steps that they need, so it comes before
   any list of rules is made. */
cm_status rule_space_add_tests(arena *arena, rule_space *space, wire **conditions);

/* Holds where the input, which must have steps, takes this sample. */
wire rule_space_sample(rule_space *space, size_t input, size_t sample);

static inline bool holds_for(const cause *compared, int64_t value) {
  return comparison_holds(compared->compare, value, compared->constant);
}

/* Sets `known` to the variables that the cells which are not empty decide, and `rule` to their
   values. Both come zeroed. */
void rule_from_cells(const rule_space *space, const layout *columns, const cell *cells,
                     uint64_t *rule, uint64_t *known);

/* Sets all cells but the effects. Unless `by_steps`, each input gets the least value that agrees
   with the causes. `causes` is scratch, with room for each cause. */
void rule_to_cells(const rule_space *space, const uint64_t *rule, bool by_steps, bool *causes,
                   cell *cells);

/* Appends the true causes and the inputs' values: "member, age = 18 and no other cause". */
void describe_cells(buffer *out, const spec *spec, const layout *columns, const cell *cells);

/* A growing matrix with a row for each rule. */
typedef struct rule_list {
  arena *arena;
  bit_matrix matrix;
  size_t capacity; /* in words */
} rule_list;

static inline rule_list rule_list_of(arena *arena, const rule_space *space) {
  size_t width = space->variables.count;
  return (rule_list){arena, {.columns = width, .stride = MAX(words_for(width), 1)}, 0};
}

/* An empty list for rules of the same width. */
static inline rule_list rules_like(arena *arena, const rule_list *other) {
  return (rule_list){arena, {.columns = other->matrix.columns, .stride = other->matrix.stride}, 0};
}

static inline size_t rule_count(const rule_list *rules) { return rules->matrix.rows; }

static inline uint64_t *rule_at(const rule_list *rules, size_t index) {
  return matrix_row(&rules->matrix, index);
}

static inline void rule_copy(const rule_list *rules, size_t index, const uint64_t *rule) {
  memmove(rule_at(rules, index), rule, rules->matrix.stride * sizeof *rule);
}

static inline slice rule_key(const rule_list *rules, const uint64_t *rule) {
  return (slice){(const char *)rule, rules->matrix.stride * sizeof *rule};
}

/* Appends a copy of a rule from outside the list, or zeros for NULL. */
cm_status rules_add(rule_list *rules, const uint64_t *rule);

cm_status rules_add_all(rule_list *rules, const rule_list *more);

/* Keeps, in order, the rules that are marked. */
void rules_keep(rule_list *rules, const bool *marked);

/* Rules side by side are lanes: a word for each variable, in which bit i belongs to rule i. */

/* Puts up to 64 rules in lanes; the other lanes get zeros. */
void lanes_from_rules(const rule_list *rules, const uint32_t *picks, size_t count, uint64_t *lanes);

/* The same for the rules from number `first` on. Returns how many it took. */
size_t lanes_from_run(const rule_list *rules, size_t first, uint64_t *lanes);

void lane_to_rule(const rule_list *rules, const uint64_t *lanes, size_t lane, uint64_t *rule);

/* Appends the rules of the lanes that `which` marks. */
cm_status rules_add_lanes(rule_list *rules, const uint64_t *lanes, uint64_t which);

/* Evaluates the space's circuit, into a word for each gate, on up to 64 rules from number `first`
   on. It leaves them in `lanes`. */
void evaluate_rules(const rule_space *space, const rule_list *rules, size_t first, uint64_t *lanes,
                    uint64_t *words);
