/* PICT's command line: `pict MODEL [/o:3 ...]`. */
#pragma once

#include "casemill.h"

typedef struct pict_options {
  const char *model;
  const char *seed_rows; /* a file, or NULL */
  const char *negative_prefix;
  bool json, statistics, randomized;
  unsigned seed;
} pict_options;

/* Sets the job's options, and keeps those that concern the output. False, once it has said why, if
   the command line is wrong. */
bool pict_read_options(int count, char **arguments, cm_job *job, pict_options *options);
