/* The syntax of FEEL, as clause 10.3.1 of OMG's DMN 1.5 has it.

   In a tree, TERM_DECIMAL, TERM_TEXT and TERM_NAME are leaves, and TERM_SUBTRACT of one operand is
   a negation. Among infix operators TERM_CALL is `**` and TERM_SELECT is the dot of a path. All
   else has a form as its `index`. */
#pragma once

#include "io/read/spec/dmn/feel_names.h"
#include "io/syntax/expression.h"

typedef enum feel_form {
  FORM_NONE,
  FORM_NULL,
  FORM_FALSE,
  FORM_TRUE,
  FORM_TEMPORAL,   /* the text after an @ */
  FORM_IF,         /* pairs of a condition and a value, then the last `else` */
  FORM_CALL,       /* a name, then the arguments */
  FORM_ENTRY,      /* of a context or among arguments: a name, then its value */
  FORM_CONTEXT,    /* entries */
  FORM_LIST,       /* items */
  FORM_TESTS,      /* unary tests, of which one must hold; `in` and `between` are followed by it */
  FORM_COMPARISON, /* the right side of the comparison `op`, whose left side is what is tested */
  FORM_RANGE       /* two of those */
} feel_form;

typedef struct feel_syntax {
  job *job;
  arena *arena; /* for trees */
  feel_names *names;
  feel_name_filter *is_visible;
  void *context;
  const char *unsupported; /* set with CM_INVALID, in place of a message: "a loop with 'for'" */
} feel_syntax;

/* Each reads all of the text. */
cm_status feel_parse_expression(feel_syntax *syntax, scanner text, expression **tree);
cm_status feel_parse_tests(feel_syntax *syntax, scanner text, expression **tree);

/* Whether the text holds nothing but white space and comments. */
bool feel_is_empty(scanner text);
