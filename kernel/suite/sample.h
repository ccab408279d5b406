/* The random suite that a strategy's suite is compared with. */
#pragma once

#include "kernel/suite/strategy.h"

/* Appends valid random tests, no two alike, about as costly in all as `like`; fewer where the
   model has too few, or chance does not find the last of them. */
cm_status sample_distinct(const kind_row *kind, const request *request, const suite *like,
                          uint64_t seed, suite *tests);
