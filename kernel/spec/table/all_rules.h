/* The decision table in full, for --all-rules: each rule marked valid or excluded. */
#pragma once

#include "model/batch.h"
#include "model/request.h"

/* Whether a valid rule survives merging; if so, sets its free causes. Run by many workers. */
typedef bool rule_judge(const void *context, const bool *rule, bool *free_causes);

/* Streams the sink's part of all rules. Without `survives`, none is merged. */
cm_status stream_all_rules(const request *request, rule_judge *survives, const void *context,
                           const sink *out);

/* Refuses --shard for a suite that reaches UINT64_MAX tests, whose ids would not fit. */
cm_status require_shardable(job *job, suite_part part, uint64_t total);
