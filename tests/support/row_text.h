/* A parameter model's valid rows as text, for tests of its readers and writers. */
#pragma once

#include "tests/support/harness.h"

/* Those of the loaded model, by brute force: "a,1 a,2 b,~3". */
const char *row_text(harness *bench);

/* Loads a model, which must be accepted, and gives its rows. */
const char *rows_of(harness *bench, const char *name, const char *text);

/* Loads a model, which must be wrong, and gives the messages. */
const char *errors_of(harness *bench, const char *name, const char *text);
