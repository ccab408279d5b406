#include "kernel/diff/stale_specs.h"

#include "kernel/spec/computed/formula.h"
#include "model/test_values.h"

enum { TESTS_PER_INQUIRY = 64 }; /* each leaves nodes behind, which slow the later ones */

typedef struct test_replay {
  const diff_task *task;
  const joint_flow *joint;
  uint32_t results_differ;
  rational *values, *inputs;
  bool *given;
  arena *inquiry_arena;
  inquiry ask;
  size_t asked;
} test_replay;

/* Returns whether the test gives every input. */
static bool take_inputs(test_replay *replay, const test *old) {
  const request *request = replay->task->of[OLD_VERSION];
  const joint_side *own = &replay->joint->sides[OLD_VERSION];
  const dataflow *flow = &replay->joint->flow;
  memset(replay->given, false, flow->inputs.count * sizeof *replay->given);
  for (size_t i = 0; i < own->own->inputs.count; i++) {
    rational value = test_get_value(request, old, i);
    if (input_domain(own->own, i)->type == TYPE_TEXT && !rational_failed(value)) {
      uint32_t symbol =
          map_find(&flow->symbol_of_text, slice_of(test_text(request->columns, old, i)));
      value = rational_of(symbol != NO_INDEX ? symbol : value.numerator + flow->symbols.count);
    }
    replay->inputs[own->input_at[i]] = value;
    replay->given[own->input_at[i]] = old->cells[i] != CELL_NONE;
  }
  return !memchr(replay->given, false, flow->inputs.count);
}

/* Appends nothing if the two versions agree on these values. */
static void put_changes(buffer *out, const joint_flow *joint, const rational *values) {
  const joint_side *new = &joint->sides[NEW_VERSION];
  if (!value_holds(values[joint->sides[OLD_VERSION].valid]))
    return;
  for (size_t i = 0; i < new->exclusions.count; i++)
    if (value_holds(values[new->exclusions.items[i].occurs])) {
      buffer_format(out, "it is no longer valid: it %s", new->exclusions.items[i].text);
      return;
    }
  for (size_t i = 0; i < joint->results.count; i++) {
    const result_pair *pair = &joint->results.items[i];
    uint32_t was = joint_result(joint, pair, OLD_VERSION),
             is = joint_result(joint, pair, NEW_VERSION);
    if (values_equal(values[was], values[is]))
      continue;
    buffer_format(out, "%s%s was ", out->size ? "; " : "", pair->name);
    put_node_value(out, &joint->flow, was, values);
    buffer_text(out, " and is ");
    put_node_value(out, &joint->flow, is, values);
  }
}

static cm_status ask_about_open_inputs(test_replay *replay, answer *found) {
  const joint_flow *joint = replay->joint;
  inquiry *ask = &replay->ask;
  claim_list claims = {0};
  if (replay->asked++ % TESTS_PER_INQUIRY == 0) {
    arena_clear(replay->inquiry_arena);
    TRY(inquiry_open(replay->task->job, replay->inquiry_arena, &joint->flow, 1, ask));
  }
  uint32_t ruled_out =
      dataflow_join(&ask->flow, TERM_NOT, joint->sides[NEW_VERSION].valid, NO_INDEX);
  PUSH(ask->arena, claims, claim_that(joint->sides[OLD_VERSION].valid));
  PUSH(ask->arena, claims,
       claim_that(dataflow_join(&ask->flow, TERM_OR, ruled_out, replay->results_differ)));
  *found = ANSWER_UNKNOWN;
  for (size_t i = 0; i < joint->flow.inputs.count; i++) {
    int64_t step;
    if (replay->given[i] && !domain_step(input_domain(&joint->flow, i), replay->inputs[i], &step))
      return CM_OK;
    if (replay->given[i])
      PUSH(ask->arena, claims, claim_that(node_of_step(&ask->flow, i, step)));
  }
  return inquire(ask, claims.items, claims.count, found);
}

static cm_status put_open_changes(buffer *out, test_replay *replay) {
  const dataflow *flow = &replay->joint->flow;
  answer found;
  TRY(ask_about_open_inputs(replay, &found));
  if (found == ANSWER_UNKNOWN)
    buffer_text(out, "it lacks an input, and may be affected");
  if (found != ANSWER_YES)
    return CM_OK;
  put_changes(out, replay->joint, replay->ask.values.items);
  for (size_t i = 0; i < flow->inputs.count; i++)
    replay->given[i] = !replay->given[i];
  buffer_text(out, ", if ");
  put_steps(out, flow, replay->ask.steps, replay->given);
  return CM_OK;
}

cm_status find_stale_spec_tests(const diff_task *task, const joint_flow *joint,
                                uint32_t results_differ) {
  const dataflow *flow = &joint->flow;
  arena *arena = task->found->arena;
  test_replay replay = {task, joint, .results_differ = results_differ};
  NEED(replay.inquiry_arena = arena_child(arena));
  ALLOC(arena, replay.values, flow->nodes.count);
  ALLOC(arena, replay.inputs, flow->inputs.count);
  ALLOC(arena, replay.given, flow->inputs.count);
  for (size_t i = 0; i < task->tests->tests.count; i++) {
    buffer reason = {.arena = arena};
    TRY(progress(task->job, "replaying tests", (double)i / (double)task->tests->tests.count));
    if (take_inputs(&replay, &task->tests->tests.items[i])) {
      dataflow_evaluate(flow, replay.inputs, replay.values);
      put_changes(&reason, joint, replay.values);
    } else {
      TRY(put_open_changes(&reason, &replay));
    }
    if (reason.size || reason.failed)
      TRY(add_stale_test(task, i, buffer_string(&reason)));
  }
  return CM_OK;
}
