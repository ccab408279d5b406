/* The options of a job. api/options.c has their names, defaults and ranges. */
#pragma once

#include "base/arena.h"
#include "partition/shard.h"

/* Text that is not set is NULL. */
typedef struct settings {
  /* Reading */
  const char *from, *encoding;
  const char *value_separator, *alias_separator, *negative_prefix; /* a character each */
  const char *decision;
  bool case_sensitive;
  const char *set_by_test; /* names of a machine's counters, with commas between them */
  uint64_t diagram;        /* which of a file's state diagrams, from 1; 0 unless set */
  bool as_pict;            /* PICT's leniency, for its command line; it sets the next three too */

  /* Analyses */
  bool exact_strength; /* one that is too large is an error, unless it is LIMIT_PARAMETERS */
  bool count_tuples;   /* `count` gives the tuples of `tway` alone */
  bool name_all;       /* `generate` names every impossible value */

  /* Choosing tests */
  const char *strategy, *keep;
  uint64_t strength; /* 0 unless set */
  uint64_t limit;    /* UINT64_MAX unless set */
  uint64_t seed;
  double effort; /* a multiple of the default work */
  double time;   /* seconds to search for, in place of `effort`; 0 unless set */
  shard shard;
  bool joined;
  const char *start, *data_from;
  uint64_t max_length; /* 0 unless set */
  uint64_t max_repeat, extra_states;

  /* Writing */
  const char *format, *framework;
  bool all_rules, all_causes, explain, other_columns;
  uint64_t highlight; /* the id of the tour that a drawing shows, or 0 */

  /* Reducing and comparing */
  const char *matrix, *method, *strategies;
  uint64_t seeds;               /* 0 unless set */
  text_list suites, generators; /* every --suite, of which `run` takes the last; every --with */

  /* Running */
  const char *suite, *only, *junit, *html;
  uint64_t jobs;
  double timeout; /* 0 unless set */
  bool fail_fast, isolate;

  /* Resources */
  uint64_t threads, memory; /* 0 unless set */
  text_list allow;
  bool verbose;

  uint64_t changed; /* a bit for each row of the options that is not at its default */
} settings;
