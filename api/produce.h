/* From a request to its suite, by whichever strategy. */
#pragma once

#include "io/formats.h"
#include "kernel/suite/strategy.h"

/* Readies the request for this strategy. */
cm_status produce_use(request *request, const strategy_row *strategy);

/* Picks the strategy and reads --keep. Call it once, before the functions below. */
cm_status produce_prepare(request *request, suite_shape *shape);

/* Only reads --keep, for a caller that names the strategies itself. NULL without that option. */
cm_status produce_read_old(request *request, suite **old);

/* Streams the suite, numbered and cut to --limit, --shard and --only, and writes the summary. */
cm_status produce_stream(const request *request, const sink *out);

/* The same for a suite that is at hand, in place of the strategy's. */
cm_status produce_from(const request *request, suite *tests, const sink *out);

/* The same suite, in the job's arena. Past `most` tests it is refused as too many for `user`,
   such as "the xlsx format". */
cm_status produce_suite(const request *request, uint64_t most, const char *user, suite *tests);

/* The size of the whole suite, where it can be counted without making it; else 0. */
cm_status produce_size(const request *request, natural *size);

/* Refuses a suite that is known to have more than `most` tests, without making it. */
cm_status produce_check_size(const request *request, uint64_t most, const char *user);

/* Reads a suite's file, and points the request at the columns that it may have added to. A test
   that does not fit the model is a finding in `found`; without it, an error. */
cm_status produce_read(request *request, const char *path, coverage *found, suite *tests);

/* The same for a file whose tests must all be whole and right. They get the expected results that
   it leaves out. */
cm_status produce_read_whole(request *request, const char *path, suite *tests);

/* The two last steps of that. Each invalid or wrong test among the findings is an error. */
cm_status report_flawed_tests(job *job, const char *path, const coverage *found);
cm_status produce_results(const request *request, suite *tests);
