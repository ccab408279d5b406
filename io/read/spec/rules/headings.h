/* The words with which people head the parts of a decision table. */
#pragma once

#include "io/read/spec/rules/rule_table.h"

typedef enum heading {
  HEADING_NONE,
  HEADING_CONDITIONS,
  HEADING_ACTIONS,
  HEADING_RULES,
  HEADING_NOTES,
  HEADING_ELSE
} heading;

/* What the whole text is a word for, such as "Actions"; the second also takes a final colon. */
heading heading_of_word(slice text);
heading heading_of(const char *text);

/* The part that a name's first word puts it in, as in "if member" or "Action: ship". Moves `name`
   past that word. */
heading take_heading(const char **name);

/* The part that a code such as C1, A2 or E[3] stands for, where the text starts with one. */
heading heading_of_code(const char *text);

/* Reads "Hit policy: FIRST" from a row's first two cells. False if they say no such thing. */
bool is_policy_line(const char *first, const char *second, slice *policy);

/* The name in "Table: Fees", or NULL. */
const char *table_name_in(const char *text);

/* CM_INVALID, naming it, unless it is UNIQUE, ANY or FIRST, or the initial of one. */
cm_status set_hit_policy(rule_table *table, slice name, uint32_t line);
