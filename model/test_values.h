/* Between a test's cells and the values of a spec's dataflow graph, which the request's model must
   have. Input i of the graph is column i, and result j is column `spec.first_effect` + j. */
#pragma once

#include "model/request.h"

/* Sets a step for each input, and whether the test gives one. It does not if the cell is empty or
   holds what the domain lacks; the step is then the lowest. `given` may be NULL. */
void test_get_steps(const request *request, const test *test, int64_t *steps, bool *given);

/* Sets a value for each input, null for an empty cell. A text that the graph does not know gets a
   symbol past its last. */
void test_get_values(const request *request, const test *test, rational *inputs);

/* The same for one column, which may be a result but no list. */
rational test_get_value(const request *request, const test *test, size_t column);

/* The functions below take memory from `arena`, which must last as long as the test. They leave
   alone a test of which this one is a shallow copy, if it has cells of its own. */

/* Sets the cell of each input. */
cm_status test_set_steps(arena *arena, const request *request, const int64_t *steps, test *test);

/* Sets the results, given the value of each node under the test's inputs. */
cm_status test_set_results(arena *arena, const request *request, const rational *values,
                           test *test);

/* Evaluates the graph on the test's inputs, and sets its results. `values` has room for each node
   and then each input; afterwards it holds the nodes' values. */
cm_status test_compute(arena *arena, const request *request, rational *values, test *test);

static inline size_t evaluation_size(const dataflow *flow) {
  return flow->nodes.count + flow->inputs.count;
}

/* Appends a test with these inputs and their results. `added` may be NULL. */
cm_status suite_add_steps(suite *tests, const request *request, const int64_t *steps,
                          rational *values, test **added);

/* Sets the results of tests whose inputs are set. This takes a spec without a graph too. */
cm_status compute_results(arena *arena, const request *request, test *tests, size_t count);

/* The first column in which `stated` expects something else than `computed` does, or NO_INDEX. */
uint32_t first_wrong_result(const layout *columns, const test *stated, const test *computed);

/* With the domain's decimal places, or more if it needs them. The domain may be NULL. */
decimal_text number_text(const value_domain *domain, rational number);

/* Appends a value for people to read, as in 12.50, 2027-03-01, refer, true or null. `domain` may be
   NULL. Of a list it knows only that it is one. */
void put_value(buffer *out, const dataflow *flow, term_type type, const value_domain *domain,
               rational value);

/* Appends "age = 18, plan = pro": the inputs that `shown` marks, or all if that is NULL. */
void put_steps(buffer *out, const dataflow *flow, const int64_t *steps, const bool *shown);
