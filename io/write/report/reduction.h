/* Writing the chosen rows of a coverage matrix. */
#pragma once

#include "base/buffer.h"
#include "io/read/matrix.h"

typedef cm_status reduction_writer(const coverage_matrix *matrix, index_list chosen, buffer *out);

/* The table and JSON give each test's name and cost; CSV gives its whole row. */
reduction_writer write_reduction_table, write_reduction_csv, write_reduction_json;
