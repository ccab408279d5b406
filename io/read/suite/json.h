/* A suite whose tests are JSON objects: JSONL, and our XML document. */
#pragma once

#include "io/read/document.h"
#include "io/read/grid.h"

/* The cells for null and for "". They are empty, and told from a missing value by their address. */
extern const char NULL_CELL[1], EMPTY_TEXT_CELL[1];

bool holds_json_tests(const source *file);

cm_status visit_json_tests(job *job, const source *file, json_test_visitor *visit, void *context);

/* The tests as rows under a header, as CSV would have them; no rows at all without a test. */
cm_status read_json_grid(job *job, arena *arena, const source *file, grid *rows);
