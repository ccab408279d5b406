/* Test-suite reduction: the cheapest of some tests that cover as much as all of them. */
#pragma once

#include "kernel/logic/set_cover.h"
#include "kernel/suite/strategy.h"

/* By the request's --method, --seed and --effort, in the job's arena. The elements are goals, and
   the sets are tests. */
cm_status reduce_matrix(const request *request, cover_problem problem, set_cover *chosen);

/* Chooses tests in which `judge` finds no more missing than in all. `whole` is what it found in
   all of them, with its goal table. */
cm_status reduce_suite(const request *request, suite_judge *judge, const suite *tests,
                       const coverage *whole, set_cover *chosen);
