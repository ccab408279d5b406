/* What `tway` does alike for parameter models and for specs. */
#pragma once

#include "kernel/params/criterion.h"

/* Extends `rows` to a checked covering array, with the request's strength and effort. */
cm_status extend_to_array(const request *request, const params *model, suite *rows);
