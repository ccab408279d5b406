/* How tours are written: the machines' side of the formats that every kind of model has. */
#pragma once

#include "io/formats.h"

encoder_opener open_machine_jsonl, open_machine_table;

/* csv for ',' and tsv for '\t': a row for each step; or, slowly, for each test of another kind. */
cm_status open_separated_sheet(const request *request, const suite_shape *shape, char separator,
                               encoder *out);
