/* Which kept tests stand for a spec's `test` lines, so that a suite kept twice does not grow. */
#pragma once

#include "model/report.h"
#include "model/request.h"

/* Whether kept test number `kept` meets line number `line`. It is asked test by test, twice over.
 */
typedef bool hand_test_check(void *context, size_t kept, size_t line);

typedef struct hand_test_owners {
  const char **names; /* for each kept test, its name from now on; or NULL */
  uint32_t *owners;   /* for each line, the kept test that stands for it; or NO_INDEX */
} hand_test_owners;

/* A test takes the lines that it names and meets; one without a name takes one that it meets. */
cm_status match_hand_tests(const request *request, arena *arena, hand_test_check *meets,
                           void *context, hand_test_owners *found);

/* A test that meets several lines lists their names. NULL when out of memory. */
const char *join_test_names(arena *arena, const char *names, const char *added);

/* Reports a test that adds nothing, unless a `test` line wants it for its own sake. */
cm_status report_needless_test(const spec *spec, const suite *tests, size_t index, const char *why,
                               coverage *found);
