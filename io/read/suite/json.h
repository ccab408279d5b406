/* A JSONL suite of a spec or a parameter model, as the table that its CSV would be. */
#pragma once

#include "io/read/grid.h"

cm_status read_json_grid(job *job, arena *arena, const source *file, grid *rows);
