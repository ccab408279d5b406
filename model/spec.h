/* A cause-effect spec. */
#pragma once

#include "base/map.h"
#include "model/input.h"
#include "model/name_use.h"
#include "model/suite.h"

/* An effect or a node. */
typedef struct target {
  const char *name;
  const char *description; /* or NULL */
  location where;
  wire value;
  wire joined;          /* the OR of its relations: the same as `value`, unless it is masked */
  index_list relations; /* for each operand of that OR */
  uint32_t node;        /* in the spec's dataflow graph, if it has one */
} target;

/* A `let` line. */
typedef struct definition {
  const char *label; /* or NULL */
  const char *name;
  const char *text; /* of its value */
  location where;
  uint32_t node;
} definition;

/* A COMPLETE line. */
typedef struct complete_line {
  const char *label; /* or NULL */
  const char *text;
  location where;
} complete_line;

typedef struct relation {
  const char *label;
  const char *text; /* the whole statement, without its label */
  const char *condition_text;
  text_list targets;
  location where;
  wire condition; /* as built for one of its targets: each target has gates of its own */
  bool is_else;
  text_list values; /* for each target, what an output is given or else ""; empty if none is one */
} relation;

/* Where a gate comes from, so that a fault in it can be told in the spec's own words. */
typedef struct origin {
  const char *text; /* the expression as typed, or the name of the cause or target */
  location where;
  uint32_t relation; /* or NO_INDEX */
  bool written;      /* an operator of a relation, not a gate that joins or masks them */
  bool inverted;     /* the text stands for the gate negated, as with NAND, NOR, E and M */
} origin;

typedef struct hand_test {
  const char *name;
  const char *text; /* its condition */
  location where;
  wire condition; /* in the spec's `test_logic` */
} hand_test;

typedef enum spec_sort {
  SPEC_PLAIN,    /* logic over causes, and over comparisons of an input with a constant */
  SPEC_COMPUTED, /* any other rules: it has `flow`, and neither causes nor a circuit */
  SPEC_TABLE,    /* likewise, and is one decision table of constant cells */
  SPEC_SORTS
} spec_sort;

/* The gates below `relation_gates` are the causes and the relations exactly as written: an OR
   for each target, even of one relation or none, and an AND where it is masked. Nodes that no
   effect depends on come after those. */
typedef struct spec {
  spec_sort sort;
  const dataflow *flow;               /* NULL only for a plain spec without inputs */
  const struct decision_table *table; /* of that sort; see model/decision_table.h */
  const char *text; /* all of it in the .ceg language; NULL if it has no such form */
  circuit logic;
  size_t relation_gates;
  origin *origins; /* for each of those */
  LIST(input) inputs;
  LIST(cause) causes;
  LIST(target) effects, nodes;
  LIST(relation) relations, masks; /* a mask's label may be NULL */
  constraint_list constraints; /* as written, then one for each input that ties its comparisons */
  index_list conflicts;        /* the M constraints among them */
  LIST(hand_test) hand_tests;
  LIST(definition) definitions;
  LIST(complete_line) complete_lines;
  name_use_list uses;
  index_list continued_lines; /* those on which a statement goes on, rising */
  /* A comparison that only `test` lines make is no cause, so it adds no rule and no fault. If there
     are such lines, `test_logic` is `logic`, then an input for each of these, then their gates. */
  LIST(cause) test_comparisons;
  circuit test_logic;
  wire valid; /* all constraints hold */
  /* A valid rule without it is a gap in the spec. It is what COMPLETE lines ask for; without one,
     that some effect happens, where there are several. */
  wire decided;
  location decided_where; /* of the first COMPLETE line, else NOWHERE */
  size_t first_effect;    /* its column; without inputs, cause i has column i */
} spec;

/* Lists the spec's columns, and completes the members that refer to them. */
cm_status spec_layout(arena *arena, spec *spec, layout *columns);

/* Sets a test's cells, but for its effects, from a rule: a value for each cause. Each input gets
   the first of its samples that agrees with the rule. */
void spec_set_cells(const spec *spec, const bool *rule, cell *cells);

/* The rule that a test's cells, none of them empty, stand for. */
void spec_get_rule(const spec *spec, const layout *columns, const cell *cells, bool *rule);

/* Sets a merged test's `any`, and its `pattern` if the spec has inputs, from its rule. An input is
   free only if all of its comparisons are. */
cm_status spec_set_free(arena *arena, const spec *spec, const bool *rule, const bool *free_causes,
                        test *merged);

static inline bool spec_leaves_free(const spec *spec, const test *merged, size_t cause) {
  if (merged->pattern)
    return merged->pattern[cause] == '-';
  return merged->any && merged->any[spec->causes.items[cause].column];
}

/* A rule's number in the decision table, in decimal; NULL when out of memory. */
const char *spec_rule_number(arena *arena, const spec *spec, const bool *rule);

/* Evaluates up to 64 rules, which lie one after another, into a word for each gate. */
void spec_evaluate_rules(const spec *spec, const bool *rules, size_t count, uint64_t *words);

/* The same for tests, whose effects it sets. `rules` has room for theirs. */
void spec_evaluate_tests(const spec *spec, const layout *columns, test *tests, size_t count,
                         bool *rules, uint64_t *words);

/* Computes the effects of a plain spec's tests whose other cells are set. */
cm_status spec_set_effects(arena *scratch, const spec *spec, const layout *columns, test *tests,
                           size_t count);

/* The input that a column shows, or NULL. */
const input *spec_input_at(const spec *spec, size_t column);

/* The value of a numeric input's column that one of its steps is to count as: its own sample, else
   one that every comparison, moved by a step or not, treats alike. */
cell spec_classify(const input *typed, int64_t step);

/* Marks the nodes of its dataflow graph that are results, or that the spec gives a name. */
void spec_mark_named_nodes(const spec *spec, bool *marks);
