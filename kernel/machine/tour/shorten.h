/* Shorter versions of a tour, for finding the shortest one that still fails. */
#pragma once

#include "model/request.h"

typedef struct shortener shortener;

/* It lives in the job's arena, and must not outlive the request. */
cm_status shortener_open(const request *request, shortener **opened);

/* Appends valid tests that are shorter than `failing` and keep its data, the shortest first: each
   lacks a stretch of its steps, or takes a short cut past them. Try them in turn, and ask again
   with the first that fails; when none does, `failing` is as short as this can make it. */
cm_status shorter_tours(shortener *cutter, const test *failing, suite *candidates);
