/* The test frameworks that a scaffold can be written for. */
#pragma once

#include "io/scaffold/plan.h"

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
  const plan *plan;
  const suite *tests;
  slice old_adapter; /* the user's file, if there is one */
  arena *scratch;    /* cleared after each test */
  scaffold_file adapter;
  scaffold_file generated[2]; /* the tests; and what declares the stubs, unless its name is NULL */
} scaffold;

typedef struct framework {
  const char *name;
  language language;
  cm_status (*name_files)(scaffold *s);
  cm_status (*write)(scaffold *s);
  const char *stub_prefix; /* before a stub's identifier, where the adapter defines it */
  void (*put_signature)(buffer *out, const stub *stub);
} framework;

extern const framework pytest_framework, cmocka_framework, junit_framework;
