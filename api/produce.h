/* From a request to its suite, by whichever strategy. */
#pragma once

#include "io/formats.h"

/* Picks the strategy and reads --keep. Call it once, before the functions below. */
cm_status produce_prepare(request *request, suite_shape *shape);

/* Streams the suite, numbered and cut to --limit and --shard, and writes the summary. */
cm_status produce_stream(const request *request, const sink *out);

/* The same suite, in the job's arena. Past `most` tests it is refused as too many for `user`,
   such as "the xlsx format". */
cm_status produce_suite(const request *request, uint64_t most, const char *user, suite *tests);

/* Reads a suite's file, and points the request at the columns that it may have added to. */
cm_status produce_read(request *request, const char *path, suite *tests);
