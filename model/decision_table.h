/* A decision table whose cells are constants: typed inputs, a set of values for each entry, and so
   a box for each rule. The names are DMN's. Values are those of a dataflow graph, whose symbols the
   texts are. */
#pragma once

#include "model/hit_policy.h"
#include "model/step_set.h"

enum { LIMIT_TABLE_RULES = 10000 };

typedef struct input_clause {
  const char *name;
  const char *description; /* or NULL */
  location where;
  value_domain domain;
  step_set allowed; /* the steps that a test may take; if it has none, all of the domain's */
} input_clause;

typedef struct output_clause {
  const char *name;
  location where;
  value_domain domain; /* a reader sets its type; the rest follows from the rules' values */
  rational fallback;   /* its value where no rule applies: null, or false for a sheet's action */
} output_clause;

static inline bool is_ordered(const value_domain *domain) {
  return domain->type == TYPE_NUMBER || domain->type == TYPE_DATE;
}

/* The steps within an interval of half steps. There may be none. */
static inline step_interval whole_steps(step_interval halves) {
  return (step_interval){(halves.low + 1) >> 1, halves.high >> 1};
}

/* All that a rule asks of one input, be it in several columns. */
typedef struct input_entry {
  const char *text; /* as typed; NULL for a dash, which states nothing else */
  uint32_t line;
  bool takes_null, takes_others; /* the latter: texts that the domain lacks */
  step_set stated; /* half steps, which may pass the domain's ends; of other types, steps */
  step_set steps;  /* the allowed ones that it takes, null's included; see find_entry_steps */
} input_entry;

typedef struct decision_rule {
  rule_head head;
  input_entry *entries; /* for each input */
  rational *outputs;    /* for each output; a denominator is 10 to the places that were typed */
} decision_rule;

/* A part of a table, and the line or the column of a spreadsheet that it fills, from 1. */
typedef struct sheet_place {
  const char *name;
  uint32_t at;
} sheet_place;

typedef LIST(sheet_place) sheet_place_list;

/* Where a table stands in its spreadsheet, for editors. */
typedef struct sheet_layout {
  bool rules_are_columns;
  uint32_t names;  /* runs along the rules, and names the conditions and actions */
  uint32_t labels; /* runs across the rules, and labels them; or 0 */
  sheet_place_list rules, conditions, actions;
} sheet_layout;

typedef struct decision_table {
  const char *name;
  location where;
  hit_policy policy;
  LIST(input_clause) inputs;
  LIST(output_clause) outputs;
  LIST(decision_rule) rules;
  const sheet_layout *sheet; /* or NULL */
} decision_table;

static inline const input_entry *entry_of(const decision_table *table, size_t rule, size_t input) {
  return &table->rules.items[rule].entries[input];
}

/* Sets the steps of one entry, or of all, from what it states. Inputs must list the allowed. */
cm_status find_entry_steps(arena *arena, const input_clause *input, input_entry *entry);
cm_status find_table_steps(arena *arena, decision_table *table);

static inline bool allows_every_step(const input_clause *input) {
  return step_set_size(&input->allowed) >
         (uint64_t)(domain_last_step(&input->domain) - input->domain.low);
}

/* An entry that takes just the allowed steps of a complete table's input. */
cm_status state_allowed_steps(arena *arena, const input_clause *input, input_entry *entry);

/* Sets all that a reader may leave out, and sorts the rules by rank. */
cm_status complete_table(arena *arena, decision_table *table);

/* Adds a complete table's logic to the graph. `subjects` has a node for each input, and `results`
   gets one for each output. The table must last as long as the graph. */
cm_status lower_table(dataflow *flow, const decision_table *table, const uint32_t *subjects,
                      uint32_t *results);

/* Adds one of the table's inputs to the graph, with a constraint if it allows only some steps. */
cm_status lower_input_clause(dataflow *flow, const input_clause *input, uint32_t *node);

struct cm_model;

/* Completes the table, and makes a model of it. Both must be in the model's arena, and the graph
   must hold nothing yet but symbols. */
cm_status model_from_table(dataflow *flow, decision_table *table, struct cm_model *model);
