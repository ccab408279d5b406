/* Shorter versions of a tour, for finding the shortest one that still fails. */
#pragma once

#include "model/request.h"

typedef struct tour_minimizer tour_minimizer;

/* It lives in the job's arena, and must not outlive the request. */
cm_status minimizer_open(const request *request, tour_minimizer **opened);

/* Appends valid tests that are shorter than `failing` and keep its data, the shortest first: each
   lacks a stretch of its steps, or takes a short cut past them. Try them in turn, and ask again
   with the first that fails; when none does, `failing` is as short as this can make it. */
cm_status shorter_tours(tour_minimizer *minimizer, const test *failing, suite *candidates);
