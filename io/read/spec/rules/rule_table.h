/* A decision table as it stands in a spreadsheet.

   A reader adds the rules, the conditions and the actions, and fills in the entries as they were
   typed. Tables seldom declare their inputs, so domain.h then works out each one's type and values,
   and clauses.h makes the typed table. */
#pragma once

#include "base/limits.h"
#include "io/read/numeral.h"
#include "model/decision_table.h"
#include "model/model.h"

typedef struct endpoint {
  const numeral *number; /* NULL where the range has no such end */
  bool open;
} endpoint;

/* A value or a range. A value that reads as a number has it as both ends, too. */
typedef struct unary_test {
  const char *value; /* NULL for a range */
  endpoint low, high;
  const char *unit;      /* such as "$" or "kg"; "" if there is none */
  const char *ambiguity; /* what its numbers may also mean, and what to write; or NULL */
  bool dated;            /* its numbers are days */
  bool quoted;           /* so it is text, whatever it looks like */
  uint32_t line;
} unary_test;

/* A cell under a condition. */
typedef struct table_entry {
  const char *text; /* as typed */
  uint32_t line;
  LIST(unary_test) tests; /* any one of them will do; without any, so does every value */
  bool negated;
  bool remainder;  /* "other": it takes the values that like rules leave */
  step_set values; /* once its input has a domain: as an input_entry states them */
  const struct table_entry *original; /* an earlier one with the same text, if any */
} table_entry;

typedef enum table_type { TABLE_UNTYPED, TABLE_BOOLEAN, TABLE_CHOICE, TABLE_NUMBER } table_type;

/* What one or more conditions ask about. */
typedef struct table_input {
  const char *name;
  uint32_t line;
  table_type type;
  table_entry allowed;             /* its values, where the table declares them */
  const struct table_input *first; /* of its name among all tables; only that one has a domain */
  bool derived;                    /* it is an action of another table */
  /* Its domain */
  text_list choices;
  bool has_other; /* the last choice stands for all texts that no entry names */
  bool dated, low_assumed, high_assumed;
  step_interval range;
  unsigned decimals;
  unsigned padded_digits; /* of a code such as 01999, which keeps its zeros; else 0 */
} table_input;

typedef struct table_condition {
  uint32_t input;
  table_entry *entries; /* for each rule */
} table_condition;

typedef struct table_action {
  const char *name;
  uint32_t line;
  bool boolean;        /* it is taken or not; else it has values */
  const char **values; /* for each rule; NULL where the rule does not take the action */
} table_action;

typedef struct table_rule {
  const char *label; /* or "" */
  uint32_t line;
  bool otherwise; /* it applies only where no rule without this mark does */
} table_rule;

typedef struct rule_table {
  job *job;
  arena *arena;
  const source *source;
  const char *name; /* among several tables; else NULL */
  hit_policy policy;
  LIST(table_input) inputs;
  map input_names;
  LIST(table_condition) conditions;
  LIST(table_action) actions;
  LIST(table_rule) rules;
  sheet_layout *sheet; /* in the model's arena; its rules are named when the table is loaded */
} rule_table;

typedef LIST(rule_table) rule_book;

static inline rule_table empty_table(job *job, arena *arena, const source *file) {
  return (rule_table){job, arena, file, .input_names.arena = arena};
}

static inline location table_line(const rule_table *table, uint32_t line) {
  return (location){table->source, line, 0};
}

static inline bool is_declared(const table_input *input) {
  return input->allowed.tests.count > 0 && !input->allowed.negated;
}

static inline bool takes_any_value(const table_entry *entry) {
  return entry->tests.count == 0 && !entry->remainder;
}

/* A copy on one line, with single spaces and none at the ends; NULL when out of memory. */
const char *table_text(rule_table *table, slice typed);

/* What equal names and values have in common: they may differ in letter case,
   width and a final full stop. NULL when out of memory. */
const char *table_key(rule_table *table, const char *text);

cm_status table_add_rule(rule_table *table, table_rule rule);

/* These come after all rules, and have empty cells. Conditions of one name share their input. */
cm_status table_add_condition(rule_table *table, const char *name, uint32_t line);
cm_status table_add_action(rule_table *table, const char *name, uint32_t line);
