/* What the kernels offer to api/: the strategies, and the analyses of each kind of model.
   The docs state each strategy's promise. */
#pragma once

#include "base/natural.h"
#include "model/batch.h"
#include "model/report.h"
#include "model/request.h"

/* Builds a whole suite, kept and hand-written tests first and then the most useful ones, and
   checks it by a second path. The caller numbers it, and applies --limit and --shard. */
typedef cm_status suite_builder(const request *request, suite *tests);

/* Streams the request's window of a suite that may be larger than memory. */
typedef cm_status suite_streamer(const request *request, const sink *out);

/* The exact size of the whole suite, in the job's arena, without making it. */
typedef cm_status suite_counter(const request *request, natural *size);

/* Judges any suite, by the promise of the request's strategy. Cells may be empty. */
typedef cm_status suite_judge(const request *request, const suite *tests, coverage *found);

/* Appends valid random tests, about as costly in all as `like`. */
typedef cm_status suite_sampler(const request *request, const suite *like, suite *tests);

/* Appends what `count` shows, for the request's shard, in the job's arena. */
typedef cm_status model_counter(const request *request, figure_list *figures);

/* Sends its findings as messages; CM_OK unless one is an error. */
typedef cm_status model_inspector(const request *request);

/* For each kind: `validate` runs before every command and finds what makes a model unusable,
   `remark` runs after `generate` and says what the constraints cost, and `check` is the command. */

suite_streamer spec_full, spec_bubble, spec_merge;
suite_counter spec_full_size;
suite_builder spec_mcdc, spec_mutation, spec_myers, spec_tway;
suite_judge spec_coverage;
suite_sampler spec_sample;
model_counter spec_count;
model_inspector spec_validate, spec_remark, spec_check;

suite_streamer params_full, params_fast;
suite_counter params_full_size;
suite_builder params_tway, params_each;
suite_judge params_coverage;
suite_sampler params_sample;
model_counter params_count;
model_inspector params_validate, params_remark, params_check;

suite_streamer machine_tours;
suite_counter machine_tours_size;
suite_builder machine_transitions, machine_states, machine_pairs, machine_prime, machine_random;
suite_builder machine_wp, machine_conformance;
suite_judge machine_coverage;
suite_sampler machine_sample;
model_counter machine_count;
model_inspector machine_validate, machine_remark, machine_check;
