/* The ids of the tests in a suite's file. */
#pragma once

#include "base/job.h"
#include "model/suite.h"

/* 0 unless the text is a whole number from 1, however a spreadsheet has spelt it. */
uint64_t read_id(const char *text);

typedef struct id_register {
  job *job;
  const source *file;
  uint64_t last; /* at first, the greatest in the file */
  map lines;     /* from each id so far to its line */
} id_register;

/* Gives the test a new id if it has none, or an earlier test's. */
cm_status settle_id(id_register *ids, test *test);

/* Sets the test's id, or 0, and its name. An id such as "TC-07" becomes the name, or its start. */
cm_status read_identity(arena *arena, const char *id, const char *name, test *test);
