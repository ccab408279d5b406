#include "kernel/spec/slip/verify.h"

#include "base/heap.h"
#include "base/phase.h"
#include "kernel/spec/slip/describe.h"

typedef struct slip_verifier {
  job *job;
  arena *arena;
  const slip_list *list;
  rational *inputs, *right, *faulty; /* the last equals `right` between faults */
  uint64_t *unconfirmed, *hinted;
  word_heap pending;
  index_list changed;
} slip_verifier;

static rational stored(const void *values, uint32_t node) {
  return ((const rational *)values)[node];
}

/* Of any node, also one that stands for a fault. */
static rational right_value(const void *context, uint32_t node) {
  const slip_verifier *check = context;
  return node < check->list->node_count
             ? check->right[node]
             : apply_operation(&check->list->flow, node, right_value, check);
}

static cm_status change(slip_verifier *check, uint32_t node, rational value, bool *revealed) {
  if (values_equal(value, check->faulty[node]))
    return CM_OK;
  check->faulty[node] = value;
  *revealed |= check->list->is_result[node] && !rational_overflowed(value);
  PUSH(check->arena, check->changed, node);
  for (size_t i = 0; i < check->list->users[node].count; i++)
    TRY(heap_push(check->arena, &check->pending, check->list->users[node].items[i]));
  return CM_OK;
}

static cm_status inject(slip_verifier *check, uint32_t site, rational wrong, bool *revealed) {
  index_list members = check->list->members.items[site];
  *revealed = false;
  for (size_t i = 0; i < members.count; i++)
    TRY(change(check, members.items[i], wrong, revealed));
  while (check->pending.count && !*revealed) {
    uint32_t node = (uint32_t)heap_pop(&check->pending);
    TRY(change(check, node, apply_operation(&check->list->flow, node, stored, check->faulty),
               revealed));
  }
  for (check->pending.count = 0; check->changed.count;) {
    uint32_t node = check->changed.items[--check->changed.count];
    check->faulty[node] = check->right[node];
  }
  return CM_OK;
}

static cm_status confirm_slip(slip_verifier *check, size_t fault) {
  slip listed = check->list->slips.items[fault];
  rational wrong = right_value(check, listed.wrong);
  bool revealed;
  if (is_boolean_site(check->list, listed.site))
    wrong = rational_of(value_holds(wrong));
  TRY(inject(check, listed.site, wrong, &revealed));
  if (revealed)
    bit_clear(check->unconfirmed, fault);
  return CM_OK;
}

/* All faults of a row that change its site at all change it in the same way. */
static cm_status confirm_row(slip_verifier *check, size_t row, const uint64_t *causes) {
  const slip_list *list = check->list;
  stand_in_row at = list->rows.items[row];
  bool holds = value_holds(check->right[at.site]), revealed;
  uint64_t *unconfirmed = check->unconfirmed + row_first_fault(list, row) / WORD_BITS;
  TRY(inject(check, at.site, rational_of(!holds), &revealed));
  for (size_t word = 0; revealed && word < list->row_words; word++)
    unconfirmed[word] &= ~stand_in_changes(list, at, holds ? ALL_LANES : 0, causes[word]);
  return CM_OK;
}

static cm_status confirm_test(slip_verifier *check, simulated_test test, uint64_t *causes) {
  const slip_list *list = check->list;
  dataflow model = list->flow;
  model.nodes.count = list->node_count;
  for (size_t input = 0; input < model.inputs.count; input++)
    check->inputs[input] = domain_value(input_domain(&model, input), test.steps[input]);
  dataflow_evaluate(&model, check->inputs, check->right);
  if (!value_holds(check->right[model.valid]))
    return fail(check->job, CM_INTERNAL, "the self-check found a test that breaks a constraint");
  memcpy(check->faulty, check->right, list->node_count * sizeof *check->right);
  memset(causes, 0, list->row_words * sizeof *causes);
  for (size_t cause = 0; cause < list->causes.count; cause++)
    if (value_holds(check->right[list->causes.items[cause]]))
      bit_set(causes, cause);
  signature_expand(list, test.signature, check->unconfirmed, check->hinted);
  for (size_t fault = 0; (fault = next_fault(list, check->hinted, fault)) != SIZE_MAX;) {
    bool in_row = is_stand_in(list, fault);
    TRY(in_row ? confirm_row(check, stand_in_row_of(list, fault), causes)
               : confirm_slip(check, fault));
    fault = in_row ? row_first_fault(list, stand_in_row_of(list, fault) + 1) : fault + 1;
  }
  return job_poll(check->job);
}

cm_status verify_slips(job *job, const slip_list *list, const uint64_t *claimed,
                       const simulated_suite *tests) {
  phase timed = phase_begin(job, "fault injection");
  slip_verifier check = {job, arena_child(job->arena), .list = list};
  uint64_t *causes;
  NEED(check.arena);
  ALLOC(check.arena, check.inputs, list->flow.inputs.count);
  ALLOC(check.arena, check.right, list->node_count);
  ALLOC(check.arena, check.faulty, list->node_count);
  ALLOC(check.arena, check.hinted, list->words);
  ALLOC(check.arena, causes, list->row_words);
  NEED(check.unconfirmed = arena_copy(check.arena, claimed, list->words, sizeof *claimed));
  for (size_t test = 0; test < tests->count; test++)
    TRY(confirm_test(&check, tests->items[test], causes));
  size_t missed = next_fault(list, check.unconfirmed, 0);
  if (missed != SIZE_MAX) {
    buffer words = {.arena = check.arena};
    describe_slip(&words, list, missed);
    NEED(buffer_string(&words));
    return fail(job, CM_INTERNAL, "the self-check found no test that reveals %s", words.bytes);
  }
  arena_free(check.arena);
  phase_end(&timed, 0, "each fault is revealed");
  return CM_OK;
}
