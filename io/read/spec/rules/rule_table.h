/* A decision table as analysts keep it, between its file and the spec that it becomes. */
#pragma once

#include "base/limits.h"
#include "io/syntax/scanner.h"
#include "model/model.h"

enum {
  LIMIT_TABLE_RULES = 10000,
  LIMIT_TABLE_OVERLAPS = 200000 /* pairs of rules that conflict, or of which one hides the other */
};

/* What it means when several rules match, by DMN's names. */
typedef enum hit_policy {
  HIT_ANY,    /* a conflict, unless their actions are the same */
  HIT_UNIQUE, /* a conflict */
  HIT_FIRST   /* the first one applies */
} hit_policy;

typedef struct bound {
  const char *number; /* in plain ASCII; NULL where the range has no such end */
  bool open;
} bound;

/* Both ends belong to it. Values count as an input's do. */
typedef struct span {
  int64_t low, high;
} span;

/* A value or a range. A value that is a number has it as both ends, too. */
typedef struct match {
  const char *value; /* NULL for a range */
  bound low, high;
  const char *unit; /* such as "$" or "kg"; "" if there is none */
  uint32_t line;
  span values; /* once its subject is settled */
} match;

/* A cell under a condition. */
typedef struct table_entry {
  const char *name; /* of its condition, which a spreadsheet's cell may repeat; or NULL */
  uint32_t line;
  LIST(match) matches; /* any one of them will do; without any, so does every value */
  bool negated;
  LIST(span) spans; /* the values that it lets through, rising; once its subject is settled */
} table_entry;

typedef enum subject_type {
  SUBJECT_UNKNOWN,
  SUBJECT_BOOLEAN,
  SUBJECT_CHOICE,
  SUBJECT_NUMBER,
  SUBJECT_REAL /* a number that may lie between any two of the table's */
} subject_type;

/* What conditions ask about: it becomes a cause or an input. */
typedef struct subject {
  const char *name, *description;
  uint32_t line;
  subject_type type;
  table_entry allowed; /* its values, where the table declares them */
  /* Once it is settled */
  text_list choices;
  span range;
  unsigned decimals;
} subject;

typedef struct table_condition {
  uint32_t subject;
  table_entry *entries; /* for each rule */
} table_condition;

typedef struct table_action {
  const char *name;
  uint32_t line;
  bool boolean;        /* it is one effect; else each of its values is one */
  const char **values; /* for each rule; NULL where the rule does not take the action */
} table_action;

typedef struct table_rule {
  const char *label; /* or "" */
  uint32_t line;
  bool otherwise; /* it applies where no other does */
} table_rule;

typedef struct rule_table {
  job *job;
  arena *arena;
  const source *source;
  bool feel; /* entries are in DMN's language, where text is quoted and letter case counts */
  hit_policy policy;
  LIST(subject) subjects;
  map subject_names;
  LIST(table_condition) conditions;
  LIST(table_action) actions;
  LIST(table_rule) rules;
} rule_table;

static inline location table_line(const rule_table *table, uint32_t line) {
  return (location){table->source, line, 0};
}

static inline bool is_digit(int32_t character) { return character >= '0' && character <= '9'; }

/* rule_table.c */

/* Fills a table from the model's source. */
typedef cm_status table_reader(rule_table *table);

/* Reads the table, and translates it into the model's spec. */
cm_status read_rule_table(job *job, table_reader *read, model *model);

/* A copy on one line, with single spaces and none at the ends; NULL when out of memory. */
const char *table_text(rule_table *table, slice typed);

/* What equal names and values have in common: in a spreadsheet they may differ in letter case,
 * width and a final full stop. NULL when out of memory. */
const char *table_key(rule_table *table, const char *text);

cm_status table_add_rule(rule_table *table, table_rule rule);

/* These come after all rules, and have empty cells. Conditions of one name share their subject. */
cm_status table_add_condition(rule_table *table, const char *name, uint32_t line);
cm_status table_add_action(rule_table *table, const char *name, uint32_t line);

/* entry.c */

bool is_dash(const char *text);

/* `name` may be NULL. */
cm_status read_table_entry(rule_table *table, const char *name, const char *text, uint32_t line,
                           table_entry *entry);

/* Reads one of FEEL's literals: a quoted text, a number, true or false. Else `value` is NULL. */
cm_status read_literal(rule_table *table, const char *text, const char **value);

/* range.c */

/* Reads a number or a range into `found`, whose ends stay NULL if the text is neither. */
cm_status read_number_match(rule_table *table, const char *text, const table_entry *entry,
                            match *found);

/* Whether the next word is one such as "more" or "under". */
bool starts_with_direction(scanner text);

/* subject.c */

/* Settles each subject's type and values, and sets the spans of the entries. */
cm_status settle_subjects(rule_table *table);

/* translate.c */

/* Writes the spec in the .ceg language, and for each of its lines the table's. */
cm_status translate_table(rule_table *table, buffer *text, index_list *lines);
