/* Hand-written tests and --keep, for the strategies that list a decision table's rules. */
#pragma once

#include "model/batch.h"
#include "model/request.h"

/* Streams the sink's part of the rules, ignoring kept and hand-written tests. */
typedef cm_status rule_streamer(void *context, const request *request, const sink *out);

/* Streams the sink's part of the whole suite. Kept tests come first, each in place of a rule
   that it falls under. A hand-written test gives its name and its values to such a rule where that
   stands; if all are taken, it follows the kept ones.

   `merged` says that rules have `any`. Then `rules` may be called twice, and must not merge again.
 */
cm_status stream_listed(const request *request, bool merged, rule_streamer *rules, void *context,
                        const sink *out);
