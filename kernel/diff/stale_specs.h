/* The tests of an old spec for which the new one expects something else, or which it rules out. */
#pragma once

#include "kernel/diff/joint_flow.h"

/* A test that leaves an input open, as it must one that is new, is stale if it is for some value.
 */
cm_status find_stale_spec_tests(const diff_task *task, const joint_flow *joint,
                                uint32_t results_differ);
