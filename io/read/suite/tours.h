/* A machine's suite, read back from jsonl, csv or tsv. */
#pragma once

#include "io/read/grid.h"
#include "model/request.h"

/* Appends the tests of `rows`, or without them of the file's JSON objects. Their steps are always
   transitions of the machine. A test with a step or a value that the machine lacks ends before that
   step, has the validity RULE_EXCLUDED and says why in its `flaw`. A flaw in any other test is a
   wrong output. Guards are not judged here. */
cm_status read_tours(request *request, const source *file, const grid *rows, suite *tests);
