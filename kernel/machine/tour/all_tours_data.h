/* The strategy `tours` where a tour is not just one test, but one for each row of its data. */
#pragma once

#include "base/natural.h"
#include "kernel/machine/tour_space.h"
#include "model/batch.h"

bool tours_are_plain(const reachability *reach);

/* Sets `taken` to the transitions of all tours, or to NULL if not all of them were listed. */
cm_status stream_with_data(reachability *reach, const tour_space *space, const sink *out,
                           bool **taken);

/* Turns the number of tours into that of tests, unless that would take long. */
cm_status count_with_data(reachability *reach, const tour_space *space, natural *size, bool *exact);
