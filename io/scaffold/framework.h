/* The test frameworks that a scaffold can be written for. */
#pragma once

#include "io/scaffold/stubs.h"

/* The first line of each file that is written anew every time, after the mark of a comment. */
#define SCAFFOLD_BANNER "Written by casemill scaffold, which will overwrite it."

/* What the adapter begins with. */
#define ADAPTER_BANNER                                                                          \
  "Joins the generated tests to the system. Fill in the stubs: casemill never overwrites this " \
  "file."

typedef struct scaffold_file {
  const char *name;
  buffer text;
} scaffold_file;

typedef struct scaffold {
  const struct framework *framework;
  const stub_set *stubs;
  const suite *tests;
  const char *title;       /* an ASCII identifier, from the model's file name: "cash_machine" */
  const char *class_title; /* "CashMachine" */
  slice old_adapter;       /* the user's file, if there is one */
  arena *scratch;          /* cleared after each test */
  scaffold_file adapter;
  scaffold_file generated[2]; /* the tests; and what declares the stubs, unless its name is NULL */
} scaffold;

/* In a template, $1, $2 and $3 stand for the texts that its comment lists. */
typedef struct framework {
  const char *name;
  language language;
  cm_status (*write)(scaffold *s);
  const char *adapter_file, *generated_files[2]; /* the title, the class title */

  const char *stub_prefix;              /* before a stub's identifier, where it is defined */
  const char *signatures[RESULT_KINDS]; /* the identifier, the parameters */
  const char *self_parameter, *given_parameter, *text_type;

  const char *given_start, *given_end;
  const char *given_input; /* its name, its value */
  const char *null;
  /* Appends an input's value in its own type; NULL where all are strings. */
  void (*put_typed)(buffer *out, column_type type, const char *text);

  const char *calls[RESULT_KINDS]; /* the identifier, the arguments, the result to expect */
  const char *self_argument, *flags[2];
  const char *comment_lead;
  const char *no_calls; /* what stands in a test that has none */
} framework;

extern const framework pytest_framework, cmocka_framework, junit_framework;
