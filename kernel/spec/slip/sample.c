/* Random valid tests, with values that owe nothing to the rules' thresholds: what `compare`
   measures a strategy against. */
#include "kernel/spec/slip/input_space.h"
#include "kernel/spec/slip/strategy.h"
#include "model/test_values.h"

cm_status flow_sample(const request *request, const suite *like, uint64_t seed, suite *tests) {
  const dataflow *flow = request->model->spec.flow;
  arena *scratch;
  slip_list list;
  input_space space;
  slip_simulator sim;
  rational *values;
  int64_t *steps;
  rng random = rng_stream(seed, 0);
  NEED(scratch = arena_child(request->job->arena));
  TRY(list_slips(request->job, scratch, flow, 0, &list));
  TRY(input_space_open(scratch, &list, &space));
  space.uniform = true;
  TRY(slip_simulator_open(scratch, &list, &sim));
  ALLOC(scratch, values, evaluation_size(flow));
  ALLOC(scratch, steps, space.width);
  TRY(start_random_walk(request->job, &space, &sim, &random));
  for (size_t i = 0; i < like->tests.count; i++) {
    if (i % WORD_BITS == 0)
      walk_randomly(&space, &sim, &random);
    lane_to_test(&sim.lanes, i % WORD_BITS, steps);
    TRY(suite_add_steps(tests, request, steps, values, NULL));
    TRY(job_poll(request->job));
  }
  arena_free(scratch);
  return CM_OK;
}
