/* A model of any kind, as it was read. */
#pragma once

#include "model/machine.h"
#include "model/params.h"
#include "model/spec.h"

/* A reader sets `kind` and that kind's member, all in `arena`; the caller adds the columns. */
typedef struct cm_model {
  arena *arena;
  const source *source;
  const char *format; /* the name of the one that it was read from */
  struct {
    const char *value_separator, *alias_separator, *negative_prefix;
  } syntax;         /* of PICT's language, as it was read */
  uint64_t diagram; /* the options of these names, as a machine was read */
  const char *set_by_test;
  const char *decision;              /* the one of a DMN file that is tested, or NULL for all */
  const source *document_with_tests; /* the XML document that held it, if that has a suite */
  cm_kind kind;
  spec spec;
  params params;
  machine machine;
  layout columns;
  const cm_column *public_columns; /* the same, as casemill.h shows them */
  size_t warnings;                 /* sent while it was read */
} model;
