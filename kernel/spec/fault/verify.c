#include "kernel/spec/fault/verify.h"

#include "kernel/spec/fault/frontier.h"

/* Up to 64 tests at a time. */
typedef struct fault_injector {
  const request *request;
  const spec *spec;
  const fault_list *list;
  const test *tests;
  size_t count;
  uint64_t *words; /* for each of the spec's gates */
  uint64_t *saved;
  uint64_t *others; /* for each operand's place, its gate's value without it */
  uint32_t
      *changed_at; /* for each gate, its only changed operand's place; 0 for none, or NO_INDEX */
  index_list touched;
  frontier ahead;
  bool *rule;
} fault_injector;

static uint64_t tests_with(const fault_injector *block, size_t column, cell value) {
  uint64_t lanes = 0;
  for (size_t lane = 0; lane < block->count; lane++) {
    cell shown = block->tests[lane].cells[column];
    lanes |= (uint64_t)(column_value(&block->request->columns->items[column], shown) == value)
             << lane;
  }
  return lanes;
}

static bool load_right_tests(fault_injector *block) {
  const spec *spec = block->spec;
  memset(block->words, 0, spec->logic.gates.count * sizeof *block->words);
  for (size_t lane = 0; lane < block->count; lane++) {
    spec_get_rule(spec, block->request->columns, block->tests[lane].cells, block->rule);
    for (size_t i = 0; i < spec->causes.count; i++)
      block->words[wire_gate(cause_wire(i))] |= (uint64_t)block->rule[i] << lane;
  }
  circuit_evaluate(&spec->logic, block->words);
  uint64_t wrong = ~wire_word(block->words, spec->valid);
  for (size_t i = 0; i < spec->effects.count; i++)
    wrong |= wire_word(block->words, spec->effects.items[i].value) ^
             tests_with(block, spec->first_effect + i, 1);
  return !(wrong & low_ones(block->count));
}

static uint64_t apply(gate_op op, uint64_t a, uint64_t b) {
  return op == GATE_AND ? a & b : op == GATE_OR ? a | b : a ^ b;
}

static gate_op operator_of(const fault_injector *block, size_t gate) {
  return block->spec->logic.gates.items[gate].op;
}

static uint64_t evaluate_as(const fault_injector *block, size_t index, gate_op op) {
  const gate *gate = &block->spec->logic.gates.items[index];
  uint64_t value = op == GATE_AND ? UINT64_MAX : 0;
  for (size_t i = 0; i < gate->count; i++)
    value = apply(op, value, wire_word(block->words, gate_operands(&block->spec->logic, gate)[i]));
  return value;
}

/* Joins the operands before each place, and then those after it. */
static void join_other_operands(fault_injector *block) {
  const fault_list *list = block->list;
  for (size_t gate = 1; gate < list->gate_count; gate++) {
    gate_op op = operator_of(block, gate);
    size_t first = list->first_place[gate] + 1, end = list->first_place[gate + 1];
    uint64_t before = op == GATE_AND ? UINT64_MAX : 0, after = before;
    for (size_t at = first; at < end; at++) {
      block->others[at] = before;
      before = apply(op, before, wire_word(block->words, list->places.items[at].right));
    }
    for (size_t at = end; at-- > first;) {
      block->others[at] = apply(op, block->others[at], after);
      after = apply(op, after, wire_word(block->words, list->places.items[at].right));
    }
  }
}

/* The value of a place's gate with this operand there. */
static uint64_t gate_with(const fault_injector *block, size_t at, wire operand) {
  return apply(operator_of(block, block->list->places.items[at].gate), block->others[at],
               wire_word(block->words, operand));
}

static uint64_t faulty_value(const fault_injector *block, size_t index) {
  const place *at = fault_place(block->list, index);
  fault injected = block->list->faults.items[index];
  if (injected.class == FAULT_OPERATOR)
    return evaluate_as(block, at->gate,
                       operator_of(block, at->gate) == GATE_AND ? GATE_OR : GATE_AND);
  if (injected.class == FAULT_THRESHOLD)
    return block->words[at->gate] ^ tests_with(block,
                                               block->spec->causes.items[at->gate - 1].column,
                                               threshold_sample(block->list, index));
  if (at->operand == NO_INDEX)
    return wire_word(block->words, injected.wrong);
  return gate_with(block, injected.place, injected.wrong);
}

static void change_gate(fault_injector *block, uint32_t gate, uint64_t value) {
  index_list uses = block->list->uses[gate];
  block->saved[gate] = block->words[gate];
  block->words[gate] = value;
  block->touched.items[block->touched.count++] = gate;
  for (size_t i = 0; i < uses.count; i++) {
    uint32_t *changed = &block->changed_at[block->list->places.items[uses.items[i]].gate];
    *changed = *changed ? NO_INDEX : uses.items[i];
  }
  frontier_spread(&block->ahead, block->list, gate);
}

/* The tests in which flipping a gate changes an effect. */
static uint64_t tests_that_notice(fault_injector *block, uint32_t gate) {
  uint64_t noticed = 0;
  change_gate(block, gate, ~block->words[gate]);
  while (block->ahead.count > 0) {
    gate = frontier_take(&block->ahead, gate);
    uint32_t at = block->changed_at[gate];
    uint64_t value = at == NO_INDEX ? evaluate_as(block, gate, operator_of(block, gate))
                                    : gate_with(block, at, block->list->places.items[at].right);
    block->changed_at[gate] = 0;
    if (value != block->words[gate])
      change_gate(block, gate, value);
  }
  while (block->touched.count > 0) {
    gate = block->touched.items[--block->touched.count];
    noticed |= block->list->is_effect[gate] ? block->words[gate] ^ block->saved[gate] : 0;
    block->words[gate] = block->saved[gate];
  }
  return noticed & low_ones(block->count);
}

static cm_status drop_noticed(fault_injector *block, index_list *open) {
  uint32_t gate = NO_INDEX;
  uint64_t noticed = 0;
  size_t left = 0;
  for (size_t i = 0; i < open->count; i++) {
    uint32_t index = open->items[i];
    if (fault_place(block->list, index)->gate != gate) {
      TRY(job_poll(block->request->job));
      gate = fault_place(block->list, index)->gate;
      noticed = tests_that_notice(block, gate);
    }
    if (!noticed || !(noticed & (faulty_value(block, index) ^ block->words[gate])))
      open->items[left++] = index;
  }
  open->count = left;
  return CM_OK;
}

cm_status verify_suite(const request *request, const fault_list *list, const index_list *revealable,
                       const suite *tests) {
  const spec *spec = list->space.spec;
  fault_injector block = {.request = request, .spec = spec, .list = list};
  index_list open;
  arena *scratch;
  NEED(scratch = arena_child(request->job->arena));
  TRY(copy_faults(scratch, revealable, &open));
  ALLOC(scratch, block.words, spec->logic.gates.count);
  ALLOC(scratch, block.saved, list->gate_count);
  ALLOC(scratch, block.others, place_count(list));
  ALLOC(scratch, block.changed_at, list->gate_count);
  ALLOC(scratch, block.touched.items, list->gate_count);
  ALLOC(scratch, block.ahead.pending, words_for(list->gate_count));
  ALLOC(scratch, block.rule, spec->causes.count);
  for (size_t first = 0; first < tests->tests.count; first += WORD_BITS) {
    block.tests = &tests->tests.items[first];
    block.count = MIN(tests->tests.count - first, WORD_BITS);
    if (!load_right_tests(&block))
      return fail(request->job, CM_INTERNAL, "self-check: a test is invalid or wrong");
    join_other_operands(&block);
    TRY(drop_noticed(&block, &open));
  }
  if (open.count > 0)
    return fail(request->job, CM_INTERNAL, "self-check: the suite misses %zu faults", open.count);
  arena_free(scratch);
  return CM_OK;
}
